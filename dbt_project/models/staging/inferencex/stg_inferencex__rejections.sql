with responses as (
    select * from {{ ref('stg_inferencex__arrivals') }}
    where release is not null
    qualify position = max(position) over (partition by release)
),

problems as (
    select * from responses
    inner join {{ source('inferencex', 'rejections') }} using (sha256)
    union all by name
    select
        *,
        skipped_as as reason
    from responses
    where skipped_as is not null
)

select
    'inferencex ' || release || '@' || left(sha256, 8) as input_id,
    'inferencex' as source,
    'InferenceX ' || release as file_name,
    source_row,
    column_name,
    reason,
    received_at
from problems
