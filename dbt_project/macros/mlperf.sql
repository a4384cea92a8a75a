{# A whole number as a JSON number, anything else as text. #}
{% macro loose_json(column) -%}
    case
        when try_cast({{ column }} as double) % 1 = 0 then to_json(try_cast({{ column }} as bigint))
        else to_json({{ column }})
    end
{%- endmacro %}

{% macro fails_log_check(log_status) -%}
    {{ log_status }} in ('differs', 'invalid')
{%- endmacro %}
