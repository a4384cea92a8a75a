{{ config(meta={'parameters': "
    max_ttft_ms := null, max_tpot_ms := null, p99 := false, server := null
"}) }}

with priced as (
    select
        runs.*,
        {{ hourly_price('runs', 'rents', 'runs.total_accelerators', 'price_source') }} as hourly
    from {{ ref('serving_runs') }} as runs
    {{ join_rents('runs.accelerator') }}
),

-- Rents are added here, and not in `serving_runs`, so that a new day's rebuild no GPU verdict.
runs as (
    select
        * exclude (hourly) replace (
            hourly.usd as price_usd_per_hour, coalesce(hourly.basis, 'unknown') as price_basis,
            hourly.source as price_source, hourly.dated as price_date, hourly.id as price_id,
            1e6 * hourly.usd / (3600 * output_tokens_per_second) as usd_per_million_tokens
        )
    from priced
),

points as (
    select
        *,
        case when p99 then p99_ttft_ms else median_ttft_ms end as limited_ttft_ms,
        case when p99 then p99_tpot_ms else median_tpot_ms end as limited_tpot_ms,
        {{ meets_latency_limits() }} as meets_limits,
        -- A burst meets no queue and no full cache, so it promises more than a server can keep up.
        not is_burst or bool_and(is_burst) over (
            partition by group_id, accelerator, total_accelerators
        ) as counts
    from runs
    where group_id is not null and (server is null or server_name = server)
),

curves as (
    select
        * exclude (counts),
        counts and meets_limits and row_number() over (
            curve order by meets_limits desc, output_tokens_per_second desc, run_id asc
        ) = 1 as is_best,
        counts and tokens_per_second_per_user is not null and output_tokens_per_second > coalesce(
            max(output_tokens_per_second) over (
                curve order by
                    tokens_per_second_per_user desc nulls last, output_tokens_per_second desc,
                    run_id asc
                rows between unbounded preceding and 1 preceding
            ),
            0
        ) as is_on_frontier
    from points
    window curve as (partition by group_id, accelerator, total_accelerators, counts)
)

select
    *,
    case when is_best and is_ranked then rank() over (
        partition by group_id, is_best
        order by is_burst asc, output_tokens_per_second_per_accelerator desc
    ) end as rank,
    format(
        '{}, {}, about {:,.0f} tokens in and {:,.0f} out',
        min(model) over comparable, coalesce(precision, 'precision not stated'),
        median(mean_input_tokens) over comparable, median(mean_output_tokens) over comparable
    ) as group_title
from curves
window comparable as (partition by group_id)
