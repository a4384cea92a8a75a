{{ config(materialized='quick_view') }}

select
    price_id as evidence_id,
    price_id as current_id,
    'prices' as mart,
    upload_id,
    source_row,
    is_retracted
from {{ ref('stg_reference__prices') }}
