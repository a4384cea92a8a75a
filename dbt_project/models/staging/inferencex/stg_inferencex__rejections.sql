select
    'inferencex ' || release || '@' || left(revision, 8) as input_id,
    'inferencex' as source,
    'InferenceX ' || release as file_name,
    source_row,
    column_name,
    reason,
    retrieved_at as received_at
from ({{ fetched_commits('inferencex') }}) as responses
inner join {{ source('inferencex', 'rejections') }} on responses.revision = sha256
where is_latest
