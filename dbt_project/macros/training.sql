{# A count from a system file, which may be text. Null unless it is a whole number above 0. #}
{% macro whole_count(text) -%}
    nullif(try_cast(regexp_extract({{ text }}, '^(\d{1,7})(\.0+)?$', 1) as bigint), 0)
{%- endmacro %}

{# The fastest closed result of each benchmark, chip and count, within the columns `among`. #}
{% macro best_training_results(among) -%}
select * from {{ ref('training_result_history') }}
where
    is_current and division = 'closed' and minutes is not null
    and accelerator is not null and total_accelerators is not null
qualify row_number() over (
    partition by {{ among }}, benchmark, accelerator, total_accelerators order by minutes, result_id
) = 1
{%- endmacro %}
