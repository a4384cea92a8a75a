{# The filters of the table macros that size on curves, as their parameters or passed on. #}
{% macro curve_filters(passed=false) -%}
    {%- for name, default in {'precision_name': 'null', 'software_name': 'null', 'any_setup': 'false'}.items() -%}
        {{ name }} := {{ name if passed else default }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{# A need on curves has lengths, such as 8192/1024, where one on MLPerf has a scenario. #}
{% macro is_lengths(scenario) -%}
    regexp_full_match({{ scenario }}, '[1-9]\d*/[1-9]\d*')
{%- endmacro %}

{# For a macro with the filter `chips`. #}
{% macro is_chosen_chip(accelerator) -%}
    (coalesce(len(chips::varchar[]), 0) = 0 or list_contains(chips::varchar[], {{ accelerator }}))
{%- endmacro %}

{# Whether a curve's length is near enough to a wanted one. #}
{% macro is_near_length(length, wanted) -%}
    100 * abs({{ length }} - {{ wanted }}) <= 15 * {{ wanted }}
{%- endmacro %}

{# A point that makes its users wait longer is not planned on, unless the user allows it. #}
{% macro longest_wait_ms(allowed='max_ttft_ms') -%}
    coalesce({{ allowed }}, 10000)
{%- endmacro %}

{# For a macro with `p99` and both limits. A latency that was not measured meets no limit. #}
{% macro meets_latency_limits() -%}
    (
        {%- for kind in ('ttft', 'tpot') %}
        {{ 'and ' if not loop.first }}(
            max_{{ kind }}_ms is null
            or case when p99 then p99_{{ kind }}_ms else median_{{ kind }}_ms end <= max_{{ kind }}_ms
        )
        {%- endfor %}
    ) is true
{%- endmacro %}

{# The key of a model that a user typed, which may be InferenceX's short name for it. #}
{% macro typed_model_key(name) -%}
    coalesce(
        (
            select any_value(known.model_key) from {{ ref('curve_points') }} as known
            where known.model_alias = lower({{ name }})
        ),
        {{ served_model_key(name) }}
    )
{%- endmacro %}
