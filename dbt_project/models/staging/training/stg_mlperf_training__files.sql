{{ config(materialized='quick_table') }}

{%- set tables = ['run_logs', 'power_logs', 'scalings', 'systems'] %}

with files as (
    {{ fetched_files('mlperf_training') }}
)

select
    files.*,
    {%- for name in tables %}
    {{ name }}.* exclude (sha256),
    {%- endfor %}
    files.sha256 in (
        select rejections.sha256 from {{ source('mlperf_training', 'rejections') }} as rejections
    ) as is_rejected
from files
{% for name in tables -%}
left join {{ source('mlperf_training', name) }} as {{ name }} using (sha256)
{% endfor %}
