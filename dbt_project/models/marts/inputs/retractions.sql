select
    ledger_position,
    target_id,
    reason,
    undo as is_undo,
    retracted_at,
    not undo and ledger_position = max(ledger_position) over (partition by target_id) as is_in_force
from {{ source('uploads', 'retractions') }}
