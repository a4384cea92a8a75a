{{ config(materialized='quick_view') }}

select
    report_id as evidence_id,
    report_id as current_id,
    'gpu_reports' as mart,
    upload_id,
    null as source_row,
    bool_and(is_retracted) as is_retracted
from {{ ref('stg_gpu_tests__sightings') }}
group by report_id, upload_id
