with runs as (
    select
        * replace (
            min(model) over (partition by group_id) as model,
            lower(backend) as backend,
            lower(precision) as precision,
            lower(coalesce(nullif(quantization, '-'), 'none')) as quantization,
            min(engine) over (partition by group_id) as engine
        )
    from {{ ref('saib_runs') }}
)

{{ saib_leaderboard(
    'runs',
    [
        'model', 'backend', 'engine', 'precision', 'quantization', 'prompt_tokens',
        'generated_tokens', 'context_length', 'concurrency', 'spec_version',
    ],
    rate='generated_tokens_per_second',
    unit='tokens_per_second',
    extra_columns=['median(ttft_s) as median_ttft_s'],
) }}
