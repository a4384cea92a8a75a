{#- Each table, with the columns that other servers' tests change. No kept rule reads those. #}
{%- set inputs = {
    'int_gpu__reports': 'report_number',
    'int_gpu__compared_rates': 'report_number, fleet_median_tops, fleet_hosts',
    'int_gpu__readings': '',
    'int_gpu__mixed_results': '',
    'stg_gpu_tests__nodes': '',
    'stg_gpu_tests__allreduce_sizes': '',
} %}

with row_hashes as (
    {%- for table, ignored in inputs.items() %}
    select
        report_id,
        hash(hash(each_row)) as row_hash  -- twice, so that swapped values do not cancel in a sum
    from (select * {{ 'exclude (' ~ ignored ~ ')' if ignored }} from {{ ref(table) }}) as each_row
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select
    report_id,
    hash(
        report_id,
        sum(row_hash),
        (select sum(hash(thresholds)) from {{ thresholds() }} as thresholds),  -- noqa: AL05
        (select sum(hash(hash(specs))) from {{ ref('accelerators') }} as specs)  -- noqa: AL05
    ) as digest
from row_hashes
group by report_id
