with judgements as not materialized (
    select * from {{ ref('int_gpu__judgements') }}
    where report_id is not null and gpu_id is not null and order_name is null
),

patterns as (
    select
        report_id,
        gpu_id,
        sum(hash(hash(rule, outcome))) as pattern
    from judgements
    group by all
),

-- Most GPUs have the same outcomes, so each pattern of them is summed up once.
examples as (
    select distinct on (pattern) * from patterns
),

verdicts as (
    select
        examples.pattern,
        {{ summary_of_checks() }}
    from judgements
    inner join examples using (report_id, gpu_id)
    group by examples.pattern
),

peaks as (
    select
        report_id,
        gpu_uuid,
        min(share_of_peak_pct) as min_share_of_peak_pct
    from {{ ref('gpu_rates') }}
    group by all
)

select
    devices.report_id,
    reports.hostname,
    reports.server_name,
    devices.gpu_index,
    devices.gpu_uuid,
    devices.accelerator,
    reports.tool,
    reports.tested_at,
    reports.report_number,
    reports.is_counted,
    scores.* exclude (report_id, gpu_uuid, slowdown_share, unchecked_reason),
    devices.reported_composite_score,
    case
        when scores.unchecked_reason is not null
            then 'cannot be checked: ' || scores.unchecked_reason
        when list_contains(verdicts.rules_tripped, 'score_mismatch') then 'differs'
        else 'agrees'
    end as score_check,
    devices.steady_temp_c,
    devices.steady_power_w,
    devices.power_limit_w,
    devices.steady_clock_mhz,
    peaks.min_share_of_peak_pct,
    -- A GPU that no rule could judge has not passed anything.
    coalesce(verdicts.verdict, 'warn') as verdict,
    coalesce(verdicts.rules_tripped, []) as rules_tripped,
    coalesce(verdicts.rules_judged, 0) as rules_judged,
    coalesce(verdicts.rules_not_judged, []) as rules_not_judged,
    devices.gpu_id,
    devices.is_tested,
    coalesce(verdicts.judged_rules, []) as judged_rules
from {{ ref('int_gpu__readings') }} as devices
inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
inner join {{ ref('int_gpu__scores') }} as scores using (report_id, gpu_uuid)
left join patterns using (report_id, gpu_id)
left join verdicts using (pattern)
left join peaks using (report_id, gpu_uuid)
