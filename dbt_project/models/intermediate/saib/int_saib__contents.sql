{{ config(materialized='quick_view') }}

select
    sighting_id as evidence_id,
    run_id as current_id,
    'saib_runs' as mart,
    upload_id,
    source_row,
    is_retracted
from {{ ref('int_saib__llm_sightings') }}
union all
select
    run_id as evidence_id,
    run_id as current_id,
    'saib_vision_runs' as mart,
    upload_id,
    source_row,
    is_retracted
from {{ ref('stg_saib__vision_rows') }}
