with settings as (
    select
        run_id,
        pacing,
        time_limit_s
    from {{ ref('int_serving__runs') }}
),

runs as (
    select
        *,
        -- Once each slot is refilled five times, more requests no longer change the rate.
        case
            -- In a set time, a slow server completes fewer.
            when time_limit_s is not null then null
            when concurrency is null or completed_requests < 5 * concurrency
                then completed_requests + coalesce(failed_requests, 0)
        end as sent_requests,
        -- vLLM's JSON does not name the dataset, and must still match its console logs.
        if(tool = 'vllm', null, dataset) as compared_dataset,
        {{ stable_id(
            'group_id, accelerator, total_accelerators, tool, server_version, parallelism,
            coalesce(accept_length > 1, false), concurrency, request_rate_per_s,
            coalesce(burstiness, 1), sent_requests, server_quantization, compared_dataset, pacing,
            time_limit_s'
        ) }} as setup_id
    from {{ ref('serving_runs') }}
    inner join settings using (run_id)
    where
        group_id is not null
        and server_name is not null
        and not is_ramped
        and not replays_trace
        and (concurrency is not null or is_rate_unlimited is not null)
),

-- At a fixed request rate a slow server keeps up, and shows in each user's speed instead.
speeds as (
    select
        *,
        'output tokens/s' as unit,
        output_tokens_per_second as speed
    from runs
    union all
    select
        *,
        'tokens/s per user' as unit,
        tokens_per_second_per_user as speed
    from runs
    where request_rate_per_s is not null and tokens_per_second_per_user is not null
),

-- Against the best earlier run, so that repeating a slow run does not clear it.
histories as (
    select
        *,
        {{ has_later_run('own') }} as has_later_run,
        max(speed) over earlier as earlier_speed,
        arg_max(run_id, (speed, run_order)) over earlier as earlier_run_id
    from speeds
    window
        own as (partition by setup_id, unit, server_name),
        earlier as (own order by run_order rows between unbounded preceding and 1 preceding)
),

latest as (
    select
        *,
        {{ is_in_service('server_name') }} as is_in_service
    from histories
    where not has_later_run
    qualify row_number() over (
        partition by setup_id, unit, server_name order by speed asc, run_order desc
    ) = 1
),

comparisons as (
    select
        *,
        'serving_degraded' as rule,
        earlier_speed as expected_speed,
        format('its own earlier run {}', earlier_run_id) as basis
    from latest
    union all
    select
        *,
        'serving_behind_fleet' as rule,
        median(speed) filter (is_in_service) over other_servers as expected_speed,
        case count_if(is_in_service) over other_servers
            when 1
                then format(
                    'run {} of another server',
                    min(run_id) filter (is_in_service) over other_servers
                )
            else
                format('the median of {} other servers', count_if(is_in_service) over other_servers)
        end as basis
    from latest
    window other_servers as (
        partition by setup_id, unit order by speed
        rows between unbounded preceding and unbounded following exclude current row
    )
),

judged as (
    select
        comparisons.*,
        round(100 * (1 - comparisons.speed / comparisons.expected_speed), 6) as shortfall_pct,
        -- Serving varies more than a burn-in, so it warns where that fails. Only the throughput
        -- of a steady, fully labelled run can fail a server.
        case
            when shortfall_pct < thresholds.behind_fail_pct then 'pass'
            when
                shortfall_pct >= 2 * thresholds.behind_fail_pct and comparisons.is_ranked
                and not comparisons.is_burst and comparisons.unit = 'output tokens/s'
                then 'fail'
            else 'warn'
        end as severity
    from comparisons
    cross join {{ thresholds() }} as thresholds
    where comparisons.expected_speed is not null
)

select
    server_name,
    rule,
    severity,
    concat({{ figure('speed') }}, ' ', unit) as observed,
    concat({{ figure('expected_speed') }}, ' ', unit, ', ', basis) as expected,
    format(
        'Serving {} at {} is {:.0f}% {} {}.{}{}',
        model,
        concat_ws(
            ' and ',
            'concurrency ' || concurrency,
            format('{:g} requests/s', request_rate_per_s),
            case
                when concurrency is null and is_rate_unlimited
                    then sent_requests || ' requests at once'
            end
        ),
        abs(shortfall_pct), if(shortfall_pct < 0, 'above', 'below'), basis,
        if(severity = 'pass', '', ' Check that the engine and its flags were the same.'),
        if(
            rule = 'serving_degraded' and dated_by in ('upload', 'doubtful'),
            ' The run has no sure date, and is the later by the order of upload.', ''
        )
    ) as message,
    're-test' as remedy,
    run_id as evidence_id,
    tool,
    tested_at,
    null::varchar as order_name,
    false as is_untested,
    dated_by,
    shortfall_pct
from judged
qualify row_number() over (
    partition by server_name, rule
    order by severity = 'fail' desc, shortfall_pct desc, run_id asc, unit asc
) = 1
