{%- set implausible_share_pct = 125 -%}

with lines as (
    select * from {{ ref('int_orders__lines') }}
    where sold_on_result_id is not null
),

matches as (
    select
        typed.sold_on_result_id,
        count(*) as results,
        if(count(*) = 1, min(results.result_id), null) as result_id
    from (select distinct sold_on_result_id from lines) as typed
    inner join {{ ref('mlperf_results') }} as results
        on
            left(typed.sold_on_result_id, 6) = left(results.result_id, 6)
            and starts_with(results.result_id, typed.sold_on_result_id)
    group by typed.sold_on_result_id
),

-- The open division has no limits.
limits as (
    select
        sold.result_id,
        limits.metric,
        limits.limit_ns
    from {{ ref('mlperf_results') }} as sold
    semi join matches using (result_id)
    inner join {{ ref('latency_limits') }} as limits
        on
            sold.round = limits.release
            and lower(sold.model) = lower(limits.model)
            and lower(sold.scenario) = lower(limits.scenario)
    where sold.division <> 'open'
),

promises as (
    select
        lines.order_name,
        lines.server_name,
        lines.upload_id,
        lines.sold_on_result_id,
        lines.accelerator as ordered_accelerator,
        sold.result_id,
        sold.model,
        sold.scenario,
        sold.result_value,
        sold.unit,
        sold.is_lower_better,
        sold.accelerator,
        sold.total_accelerators,
        concat(
            {{ figure('sold.result_value') }}, ' ', sold.unit, ', ',
            if(sold.is_official, '', 'unofficial '), 'MLPerf Inference ', sold.release, ' ',
            sold.division, ', ', sold.model, ' ', sold.scenario, ', on ', sold.organization, ' ',
            coalesce(sold.system_name, sold.platform), ' (result ', sold.result_id, ', ',
            sold.source_url, ' )', ' [' || nullif(array_to_string(sold.renames, ', '), '') || ']'
        ) as citation,
        case
            when matches.results is null
                then 'no result in the warehouse has that id. Follow its release, or fix the order'
            when matches.results > 1 then 'several results start with that id. Give all of it'
            when sold.result_value is null then 'that result states power only'
            when coalesce(sold.total_accelerators, 0) <> lines.gpus
                then format(
                    'that result ran on {} accelerators, not {}. Name one of the ordered count',
                    coalesce(sold.total_accelerators::varchar, 'an unknown number of'), lines.gpus
                )
            when
                sold.scenario in ('Server', 'Interactive') and sold.division <> 'open'
                and sold.result_id not in (select limits.result_id from limits)
                then 'its latency limits are unknown. Upload them (`template latency_limits`)'
        end as obstacle
    from lines
    left join matches using (sold_on_result_id)
    left join {{ ref('mlperf_results') }} as sold on matches.result_id = sold.result_id
),

missed_limits as (
    select
        promises.order_name,
        runs.run_id,
        min(format(
            'its p99 {} is {}, and the limit {:,g} ms',
            if(limits.metric = 'latency', limits.metric, upper(limits.metric)),
            coalesce(format('{:,.1f} ms', {{ limited_latency_ns('p99') }} / 1e6), 'not in its log'),
            limits.limit_ns / 1e6
        )) as problem
    from promises
    inner join limits using (result_id)
    inner join {{ ref('loadgen_runs') }} as runs using (server_name)
    where
        {{ meets_limit('limits.metric', limited_latency_ns('p99'), 'limits.limit_ns') }} is not true
    group by all
),

attempts as (
    select
        promises.order_name,
        runs.*,
        case
            when runs.model is null then 'it names no model. Add it again with --model'
            -- A run for a stricter accuracy tier also proves the looser one.
            when
                {{ network('runs.model') }} <> {{ network('promises.model') }}
                or (runs.is_tier_stated and runs.model < promises.model)
                then format('it is of {}', runs.model)
            -- A log without targets says Server for an Interactive run; the limits then decide.
            when runs.scenario not in (
                promises.scenario, replace(promises.scenario, 'Interactive', 'Server')
            ) then format('it is of the {} scenario', runs.scenario)
            when runs.total_accelerators <> promises.total_accelerators
                then format('it ran on {} accelerators', runs.total_accelerators)
            when not (
                {{ is_ordered_chip('runs.accelerator', 'promises.ordered_accelerator') }}
                or {{ is_ordered_chip('promises.ordered_accelerator', 'runs.accelerator') }}
            ) then format('it ran on {}', runs.accelerator)
            when (runs.unit = 'Tokens/s') <> (promises.unit = 'Tokens/s')
                then format('its figure is in {}', runs.unit)
        end as difference,
        coalesce(
            difference,
            'its log is a copy of the published one of result ' || runs.copied_result_id,
            runs.problem,
            if(runs.is_length_stated, null, 'its log does not say how long it was to run'),
            missed_limits.problem
        ) as flaw,
        runs.scenario = promises.scenario as is_same_scenario,
        case
            when flaw is not null then null
            when promises.is_lower_better then 100 * promises.result_value / runs.result_value
            else 100 * runs.result_value / promises.result_value
        end as share_pct
    from promises
    inner join {{ ref('loadgen_runs') }} as runs using (server_name)
    left join missed_limits
        on (promises.order_name, runs.run_id) = (missed_limits.order_name, missed_limits.run_id)
    where promises.obstacle is null
),

histories as (
    select
        *,
        {{ has_later_run('alike') }} as has_later_run,
        count(*) over alike as alike_runs,
        arg_max({ 'run_id': run_id, 'share_pct': share_pct }, (share_pct, run_order)) over alike
            as best
    from attempts
    window alike as (partition by order_name, server_name, flaw is null)
),

-- The latest run that counts or, without one, the one that came closest.
standing as (
    select * from histories
    qualify row_number() over (
        partition by order_name, server_name
        order by
            difference is not null, flaw is not null, flaw is null and has_later_run,
            share_pct asc, run_order desc
    ) = 1
),

-- A server that has slowed down no longer gives a valid run at the load that it once carried.
-- Failing at a higher load is how people find the limit, but such a run still gets as much done.
relapses as (
    select
        standing.order_name,
        standing.server_name,
        arg_max(later, later.run_order) as run
    from standing
    inner join attempts as later using (order_name, server_name)
    cross join {{ thresholds() }} as thresholds
    where
        standing.flaw is null and later.flaw is not null and later.difference is null
        and later.copied_result_id is null and later.is_same_scenario
        -- A local date can be ahead of the upload of a run that came after it.
        and (
            later.run_order > standing.run_order
            or (later.dated_by = 'upload' and later.batch > standing.batch)
        )
        and (
            later.scheduled_samples_per_s > 1.01 * standing.scheduled_samples_per_s
            and 100 * (1 - later.result_value / standing.result_value) < thresholds.behind_fail_pct
        ) is not true
    group by all
),

judged as (
    select
        promises.*,
        standing as run,
        relapses.run as relapse,
        standing.run_id is null or standing.flaw is not null as is_untested,
        standing.share_pct as share_of_sold_pct,
        list_filter(
            list_concat(
                list_transform(standing.caveats, lambda caveat: format('LoadGen run: {}.', caveat)),
                [
                    case
                        when
                            not {{ is_ordered_chip('promises.accelerator', 'ordered_accelerator') }}
                            then format(
                                'The sold result ran on {}, not {}.',
                                promises.accelerator, promises.ordered_accelerator
                            )
                    end,
                    case
                        when share_of_sold_pct > {{ implausible_share_pct }}
                            then 'LoadGen run: far above the sold figure; check its labels.'
                    end
                ]
            ),
            lambda caveat: caveat is not null
        ) as doubts,
        case
            when round(100 - share_of_sold_pct, 6) >= thresholds.behind_fail_pct then 'fail'
            when round(100 - share_of_sold_pct, 6) >= thresholds.behind_warn_pct then 'warn'
            when is_untested or relapses.run is not null or doubts <> [] then 'warn'
            else 'pass'
        end as severity
    from promises
    cross join {{ thresholds() }} as thresholds
    left join standing using (order_name, server_name)
    left join relapses using (order_name, server_name)
)

select
    server_name,
    'sold_performance' as rule,
    severity,
    case
        when obstacle is not null then 'not compared'
        when is_untested then 'no run that counts'
        else concat(
            {{ figure('run.result_value') }}, ' ', unit, ', unverified LoadGen run ', run.run_id,
            ' (', run.file_name, ')'
        )
    end as observed,
    if(result_value is null, 'the figure of result ' || sold_on_result_id, citation) as expected,
    concat_ws(
        ' ',
        case
            when obstacle is not null
                then format('It was sold on result {}, but {}.', sold_on_result_id, obstacle)
            when is_untested
                then format(
                    'The sold figure is untested: add a valid LoadGen log of {} {}, with --host and'
                    || ' --model.',
                    model, scenario
                )
            else format('It reaches {:.1f}% of the figure that it was sold on.', share_of_sold_pct)
        end,
        format('Run {} does not count: {}.', run.run_id, run.flaw),
        format('The later run {} did not hold up: {}.', relapse.run_id, relapse.flaw),
        case
            when share_of_sold_pct < 100 and severity <> 'pass' and run.scheduled_samples_per_s > 0
                then 'A run can be no faster than its target_qps.'
        end,
        case
            when severity <> 'pass' and run.best.share_pct > share_of_sold_pct
                then format('Run {} reached {:.1f}%.', run.best.run_id, run.best.share_pct)
        end,
        case
            when not is_untested and run.alike_runs > 1 and run.dated_by = 'upload'
                then 'It has no date, and is the latest by the order of upload.'
        end,
        case when not is_untested then nullif(array_to_string(doubts, ' '), '') end
    ) as message,
    're-test' as remedy,
    coalesce(run.run_id, upload_id) as evidence_id,
    'loadgen' as tool,
    run.tested_at,
    order_name,
    is_untested,
    run.dated_by,
    result_id as sold_result_id,
    result_value as sold_value,
    case when not is_untested then run.result_value end as measured_value,
    unit,
    share_of_sold_pct,
    doubts as caveats
from judged
