with best as (
    {{ best_training_results('release') }}
)

select
    release,
    benchmark,
    accelerator,
    total_accelerators,
    minutes,
    result_id,
    first_value(total_accelerators) over smallest_first as baseline_accelerators,
    first_value(result_id) over smallest_first as baseline_result_id,
    first_value(minutes) over smallest_first / minutes as speedup,
    100 * speedup * baseline_accelerators / total_accelerators as efficiency_pct
from best
window smallest_first as (partition by release, benchmark, accelerator order by total_accelerators)
