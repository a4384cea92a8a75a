with history as (
    select
        *,
        to_json(struct_pack(
            minutes := round(minutes, 9), energy_j := round(energy_j, 3),
            problem, runs, failed_runs, scaling_factor, division,
            published_status, system_name, published_accelerator, nodes, accelerators_per_node,
            host_processor, framework
        )) as published
    from {{ ref('training_result_history') }}
),

revisions as (
    select
        release,
        revision,
        revision_number,
        lag(revision) over (partition by release order by revision_number) as previous_revision
    from history
    group by release, revision, revision_number
)

select * from ({{ result_changes('revisions', 'history') }})
