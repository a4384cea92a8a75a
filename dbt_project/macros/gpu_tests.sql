{# A staged table's rows for each test that is not retracted. Two tests can share one file. #}
{% macro rows_of_runs(relation) -%}
select staged.* replace (runs.report_id as report_id)
from {{ relation }} as staged
inner join {{ ref('stg_gpu_tests__runs') }} as runs
    on staged.sha256 = runs.sha256 and staged.report_id = runs.content_id
{%- endmacro %}

{% macro is_one_character_repeated(text) -%}
(length({{ text }}) >= 8 and trim({{ text }}, '-' || left({{ text }}, 1)) = '')
{%- endmacro %}
