with reports as (
    select
        timeline.server_name,
        arg_max(reports.server_model, timeline.report_number) as server_model,
        arg_max(timeline.gpus, timeline.report_number)
        filter (tools.proves_speed) as gpus_in_latest_report,
        arg_max(
            reports.busbw_gb_per_s,
            (least(reports.interconnect_gpus, hosts.gpus), timeline.report_number)
        ) filter (timeline.nodes = 1) as busbw_gb_per_s,
        list(distinct timeline.tool order by timeline.tool) as tools,
        count(*) as reports,
        -- The date is that of the GPUs' load test, where they had one.
        arg_max(
            { 'tested_at': timeline.tested_at, 'dated_by': timeline.dated_by },
            (reports.is_load_test and timeline.listed_gpus is not null, timeline.report_number)
        ) as last_test,
        arg_max(reports.driver_version, timeline.report_number) as driver_version,
        arg_max(runs.kernel_version, timeline.report_number) as kernel_version,
        arg_max(runs.machine_id, timeline.report_number) as machine_id
    from {{ ref('int_gpu__timeline') }} as timeline
    inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
    inner join {{ ref('stg_gpu_tests__runs') }} as runs using (report_id)
    inner join {{ ref('int_gpu__hosts') }} as hosts on timeline.server_name = hosts.server_name
    left join {{ ref('seed_gpu_tools') }} as tools on timeline.tool = tools.tool
    where timeline.is_counted and not timeline.shows_other_chip
    group by timeline.server_name
),

gpus as (
    select
        server_name,
        count(*) filter (verdict = 'fail') as failing_gpus,
        count(*) filter (verdict = 'warn') as warning_gpus,
        count(*) filter (rules_not_judged <> []) as untested_gpus,
        case when count(proven_at) = count(*) then min(proven_at) end as oldest_gpu_test_at
    from {{ ref('gpu_states') }}
    where is_installed
    group by server_name
),

checks as (
    {{ standing(ref('gpu_checks'), 'server_name') }}
),

notes as (
    select
        server_name,
        list(note order by note) as notes
    from {{ ref('int_gpu__notes') }}
    group by server_name
),

renamed as (
    {{ former_names_by_server() }}
),

-- Half of what a rule warns of is worth watching, if it has come steadily.
drifts as (
    select
        trends.server_name,
        trends.gpu_index,
        trends.tests,
        unnest(['slower, by up to {:.1f}%', 'hotter, by up to {:.0f} °C']) as drift,
        unnest([trends.steady_loss_pct, trends.steady_rise_c]) as amount,
        unnest([thresholds.behind_warn_pct, thresholds.hotter_warn_c]) / 2 as least_amount
    from {{ ref('int_gpu__trends') }} as trends
    cross join {{ thresholds() }} as thresholds
),

watched as (
    select
        server_name,
        list_sort(list(distinct gpu_index)) as indices,
        concat(
            if(len(indices) > 1, 'GPUs ', 'GPU '), array_to_string(indices, ', '),
            if(len(indices) > 1, ' have', ' has'), ' become steadily ', format(drift, max(amount)),
            ' in ', max(tests), ' tests'
        ) as remark
    from drifts
    where amount >= least_amount
    group by server_name, drift
),

watch as (
    select
        server_name,
        list(remark order by remark) as remarks
    from watched
    group by server_name
),

orders as (
    select
        server_name,
        list(order_name order by order_name) as order_names,
        arg_max(hostname, (ledger_position, order_name)) as hostname,
        arg_max(gpus, (ledger_position, order_name)) as gpus
    from {{ ref('int_orders__lines') }}
    group by server_name
)

select
    checks.* exclude (judged_rules) replace (
        if(retired.retired_at is null, checks.status, 'retired') as status,
        list_concat(
            case
                when retired.retired_at is not null
                    then [{{ objection('retired', "format(
                        'it was retired on {} (id {}): {}',
                        retired.retired_at::date, retired.retirement_id, retired.reason
                    )") }}]
            end,
            checks.objections
        ) as objections
    ),
    coalesce(hosts.hostname, orders.hostname, if(hosts.report_id is null, checks.server_name, null))
        as hostname,
    reports.server_model,
    hosts.accelerator,
    reports.gpus_in_latest_report,
    reports.busbw_gb_per_s,
    coalesce(reports.tools, []) as tools,
    coalesce(reports.reports, 0) as reports,
    reports.last_test.tested_at,
    coalesce(hosts.gpus, 0) as gpus,
    coalesce(gpus.failing_gpus, 0) as failing_gpus,
    coalesce(gpus.warning_gpus, 0) as warning_gpus,
    gpus.oldest_gpu_test_at,
    coalesce(orders.order_names, []) as order_names,
    coalesce(orders.gpus, hosts.most_gpus) as gpus_expected,
    coalesce(gpus.untested_gpus, 0) as untested_gpus,
    reports.last_test.dated_by,
    reports.driver_version,
    reports.kernel_version,
    reports.machine_id,
    coalesce(notes.notes, []) as notes,
    coalesce(renamed.former_names, []) as former_names,
    retired.retired_at,
    -- Where a load test was waived, the latest test of any kind is all that can age.
    coalesce(gpus.oldest_gpu_test_at, reports.last_test.tested_at)
    + to_seconds(86400 * thresholds.retest_after_days) as expires_at,
    coalesce(watch.remarks, []) as to_watch
from checks
cross join {{ thresholds() }} as thresholds
left join {{ ref('int_gpu__retirements') }} as retired using (server_name)
left join renamed using (server_name)
left join watch using (server_name)
left join {{ ref('int_gpu__hosts') }} as hosts using (server_name)
left join reports using (server_name)
left join gpus using (server_name)
left join notes using (server_name)
left join orders using (server_name)
