with best as (
    {{ best_training_results('is_official, round_order') }}
),

reused as (
    select result_id from {{ ref('training_doubts') }}
    where kind = 'reused_runs'
)

select
    later.release,
    later.benchmark,
    later.accelerator,
    later.total_accelerators,
    later.organization,
    later.minutes,
    later.result_id,
    earlier.release as from_release,
    earlier.organization as from_organization,
    earlier.availability as from_availability,
    earlier.minutes as from_minutes,
    earlier.result_id as from_result_id,
    reused.result_id is not null as is_reused,
    case when not is_reused then 100 * (earlier.minutes / later.minutes - 1) end as gain_pct,
    {{ changes_between('[earlier.rule_changes, later.rule_changes]') }} as caveats
from best as later
inner join best as earlier using (is_official, benchmark, accelerator, total_accelerators)
left join reused on later.result_id = reused.result_id
where earlier.round_order < later.round_order
qualify earlier.round_order = max(earlier.round_order) over (partition by later.result_id)
