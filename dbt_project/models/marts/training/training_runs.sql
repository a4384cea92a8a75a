select
    result_id,
    run_name,
    fate,
    failure,
    minutes,
    init_minutes,
    energy_j,
    epoch_ms(run_start_ms::bigint) as started_at,
    stated_status,
    source_url,
    sha256
from {{ ref('int_training__runs') }}
where is_current
