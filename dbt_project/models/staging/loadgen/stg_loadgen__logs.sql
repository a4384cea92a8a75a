with logs as (
    {{ labelled_rows('loadgen', 'loadgen_logs') }}
)

select
    * replace (
        {%- for column in (
            'p99_latency_ns', 'p99_ttft_ns', 'p99_tpot_ns',
            'target_latency_ns', 'target_ttft_ns', 'target_tpot_ns',
        ) %}
        nullif({{ column }}, 0) as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    ),
    {{ stable_id('text_sha256') }} as sighting_id,
    sighting_id in ({{ retracted_ids('loadgen') }}) as is_id_retracted
from logs
