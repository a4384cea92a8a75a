with runs as (
    select
        * replace (
            min(model) over (partition by group_id) as model,
            lower(precision) as precision
        )
    from {{ ref('saib_vision_runs') }}
)

{{ saib_leaderboard(
    'runs',
    [
        'model', 'workload', 'framework_family', 'precision', 'batch_size', 'input_shape',
        'classes', 'spec_version',
    ],
    rate='iterations_per_second',
    unit='iterations_per_second',
) }}
