with best_of_count as (
    select
        *,
        count(*) over same_count as results
    from {{ ref('platform_rankings') }}
    where division = 'closed' and perf_per_accelerator is not null
    window same_count as (partition by release, group_id, accelerator, total_accelerators)
    qualify row_number() over (same_count order by perf desc, result_id asc) = 1
)

select
    result_id,
    release,
    group_id,
    model,
    scenario,
    unit,
    accelerator,
    total_accelerators,
    nodes,
    perf,
    perf_per_accelerator,
    results,
    first_value(result_id) over by_count as baseline_result_id,
    first_value(total_accelerators) over by_count as baseline_accelerators,
    first_value(results) over by_count as baseline_results,
    100 * perf_per_accelerator / first_value(perf_per_accelerator) over by_count as efficiency_pct,
    list_sort(list_distinct(failed_checks || first_value(failed_checks) over by_count))
        as failed_checks
from best_of_count
window by_count as (partition by release, group_id, accelerator order by total_accelerators)
qualify total_accelerators > baseline_accelerators
