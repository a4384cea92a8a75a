with runs as (
    select
        result_id,
        revision,
        any_value(problem) as problem,
        count(*) as runs,
        count(failure) as failed_runs,
        avg(minutes order by place) filter (fate = 'kept') as mean_minutes,
        min(minutes) filter (failure is null) as fastest_run_minutes,
        max(minutes) filter (failure is null) as slowest_run_minutes,
        case
            when bool_and(energy_j is not null) filter (fate = 'kept')
                then avg(energy_j order by place) filter (fate = 'kept')
        end as mean_energy_j
    from {{ ref('int_training__runs') }}
    group by result_id, revision
)

select
    folders.* exclude (tree_url, has_unread_scaling, runs_required, chips_per_node),
    folders.chips_per_node as accelerators_per_node,
    runs.* exclude (result_id, revision, mean_minutes, mean_energy_j),
    runs.mean_minutes * coalesce(folders.scaling_factor, 1) as minutes,
    runs.mean_energy_j * coalesce(folders.scaling_factor, 1) as energy_j,
    100 * (runs.slowest_run_minutes - runs.fastest_run_minutes) / runs.mean_minutes as spread_pct
from {{ ref('int_training__folders') }} as folders
inner join runs using (result_id, revision)
