{{ config(meta={'parameters': "
    benchmark_name := null, accelerator_count := null, release_name := null, chips := null,
    division_name := 'closed', availability_name := 'available', unofficial := false
"}) }}

with chosen as (
    select
        *,
        -- The open division may change the model and the target.
        case when division = 'closed' then rank() over (alike order by minutes) end as rank,
        count(*) over alike as results_in_group,
        list(distinct rule_changes) over alike as rule_sets
    from {{ ref('training_results') }}
    where
        minutes is not null and total_accelerators is not null and is_official <> unofficial
        and (benchmark_name is null or lower(benchmark) = lower(benchmark_name))
        and (accelerator_count is null or total_accelerators = accelerator_count)
        and (release_name is null or release = release_name)
        and (chips is null or list_contains(chips, accelerator))
        and (division_name is null or division = division_name)
        and (availability_name is null or availability = availability_name)
    window alike as (partition by benchmark, total_accelerators, division)
)

select
    * exclude (rule_sets),
    {{ changes_between('rule_sets') }} as caveats
from chosen
order by benchmark, total_accelerators, division, minutes, round_order, result_id
