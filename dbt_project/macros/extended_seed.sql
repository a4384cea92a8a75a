{# A seed with the rows that users uploaded for it. For one key, the latest upload wins. #}
{% macro extended_seed(name, key) -%}
with uploaded as (
    select
        rows.* exclude (sha256),
        uploads.upload_id as defined_by,
        uploads.ledger_position
    from {{ source('reference', name) }} as rows
    inner join {{ ref('uploads') }} as uploads using (sha256)
    where not uploads.is_retracted
)

select * exclude (ledger_position, source_row)
from (
    select *, 'seed' as defined_by from {{ ref('seed_' ~ name) }}
    union all by name
    select * from uploaded
)
qualify row_number() over (
    partition by {{ key }} order by ledger_position desc nulls last, source_row desc
) = 1
{%- endmacro %}
