select
    revision as sha256,
    release,
    repo || '?model=' || release as origin,
    fetched_at as received_at,
    sequence as position
from {{ source('inferencex', 'revisions') }}
union all by name
select
    sha256,
    upload_id,
    file_name as origin,
    received_at,
    ledger_position as position
from ({{ staged_uploads('inferencex_saved') }})
where not is_retracted
