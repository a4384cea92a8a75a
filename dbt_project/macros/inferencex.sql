{# InferenceX began in 2025. #}
{% macro is_credible_inferencex_day(day, received_at) -%}
    {{ is_credible_date(day, received_at, 2025) }}
{%- endmacro %}

{# One side of a deployment, `prefill` or `decode`, such as `tp8 ep8 dpa`. #}
{% macro inferencex_worker(side) -%}
    concat_ws(
        ' ',
        'tp' || {{ side }}_tp,
        'ep' || nullif({{ side }}_ep, 1),
        if({{ side }}_dp_attention, 'dpa', null),
        if({{ side }}_num_workers > 1, 'x' || {{ side }}_num_workers, null)
    )
{%- endmacro %}
