select
    report_id,
    if(coalesce(ramp_step, 1) < ramp_total, 'missing', 'pass') as outcome,
    format('step {} of {}', coalesce(ramp_step, 1), coalesce(ramp_total, 1)) as observed,
    'the last step' as expected,
    -- The last step loads every GPU, so only a test of all of them clears this.
    case when outcome = 'missing' then 1e9::bigint end as gpus
from {{ ref('int_gpu__reports') }}
qualify is_counted and count(ramp_total) over (partition by server_name, tool) > 0
