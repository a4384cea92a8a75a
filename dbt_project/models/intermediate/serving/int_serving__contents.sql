{{ config(materialized='quick_view') }}

select
    sighting_id as evidence_id,
    run_id as current_id,
    'serving_runs' as mart,
    upload_id,
    source_row,
    is_retracted
from {{ ref('int_serving__sightings') }}
