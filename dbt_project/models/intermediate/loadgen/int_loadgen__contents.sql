{{ config(materialized='quick_view') }}

select
    sighting_id as evidence_id,
    run_id as current_id,
    'loadgen_runs' as mart,
    upload_id,
    source_row,
    is_retracted
from {{ ref('int_loadgen__sightings') }}
