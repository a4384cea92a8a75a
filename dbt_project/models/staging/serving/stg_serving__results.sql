-- An unmeasured latency is written as 0 or less, or as microseconds if nothing was streamed.
{%- set shortest_ms = 0.05 %}
{%- set median_by_latency = {
    'mean_ttft_ms': 'ttft', 'median_ttft_ms': 'ttft', 'p99_ttft_ms': 'ttft',
    'mean_tpot_ms': 'tpot', 'median_tpot_ms': 'tpot', 'p99_tpot_ms': 'tpot',
    'median_itl_ms': 'itl', 'median_e2e_ms': 'e2e',
} %}

with results as (
    {{ labelled_rows('serving', 'serving_results') }}
)

select
    * replace (
        {%- for latency, kind in median_by_latency.items() %}
        case
            when least({{ latency }}, median_{{ kind }}_ms) >= {{ shortest_ms }}
                then {{ latency }}
        end as {{ latency }},
        {%- endfor %}
        nullif(concurrency, 0) as concurrency,
        -- One label cannot be right for a file of several models.
        case
            when file_model is null or count(distinct file_model) over upload = 1
                then label_model
        end as label_model
    ),
    -- The figures as the console prints them, which the run's JSON gives too.
    {{ stable_id(
        "completed, input_tokens, output_tokens, format('{:.2f}', duration_s),
        format('{:.2f}', output_tokens_per_second), format('{:.2f}', median_ttft_ms)"
    ) }} as printed_id,
    case
        when form = 'console' then printed_id
        when shared_id is not null then {{ stable_id('tool, shared_id') }}
        else {{ stable_id(
            'printed_id, duration_s, median_tpot_ms, coalesce(local_time, utc_time), file_model,
            concurrency, request_rate_per_s, requests'
        ) }}
    end as sighting_id,
    sighting_id in ({{ retracted_ids('serving') }}) as is_id_retracted
from results
window upload as (partition by upload_id)
