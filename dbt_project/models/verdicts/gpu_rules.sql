select
    *,
    rowid + 1 as position,
    rule in (
        'thermal_limit', 'hardware_slowdown', 'uncorrected_ecc', 'corrected_ecc', 'retired_pages',
        'earlier_failure', 'tool_failed', 'runs_hotter'
    ) as is_high_bad
from {{ ref('seed_gpu_rules') }}
