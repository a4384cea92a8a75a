with latest as (
    select
        scores.gpu_id,
        list(scores.tool order by scores.tool) as tools,
        list(scores.report_id order by scores.tool) as report_ids,
        max(scores.composite_score) as composite_score,
        -- An inventory has no telemetry under load, and says nothing of when the GPU last worked.
        arg_max(
            {
                'tested_at': scores.tested_at,
                'temp_c': scores.steady_temp_c,
                'clock_mhz': scores.steady_clock_mhz,
                'power_w': scores.steady_power_w,
                'power_limit_w': scores.power_limit_w,
                'share_of_peak_pct': scores.min_share_of_peak_pct
            },
            (scores.is_tested, scores.steady_temp_c is not null, scores.report_number)
        ) as last_run
    from {{ ref('gpu_scores') }} as scores
    inner join {{ ref('gpu_history') }} as history using (report_id, gpu_id)
    where history.is_latest
    group by scores.gpu_id
),

-- A removed card keeps the findings that were open when it was removed.
outcomes as (
    select * from {{ ref('gpu_checks') }}
    where gpu_id is not null and rule <> 'gpu_missing'
    union all by name
    select * from {{ ref('int_gpu__findings') }}
    where is_standing and not is_current
),

checks as (
    select
        gpu_id,
        {{ summary_of_checks() }}
    from outcomes
    group by gpu_id
)

select
    roster.* exclude (
        report_id, report_number, shows_other_chip, is_identified, first_report_number,
        first_report_id, replaced_by
    ),
    reports.hostname,
    coalesce(checks.verdict, if(loads.proof_report_id is null, 'warn', 'pass')) as verdict,
    {%- for column in ('rules_tripped', 'rules_not_judged', 'rules_waived', 'judged_rules') %}
    coalesce(checks.{{ column }}, []) as {{ column }},
    {%- endfor %}
    coalesce(checks.rules_judged, 0) as rules_judged,
    latest.composite_score,
    latest.last_run.temp_c as steady_temp_c,
    latest.last_run.clock_mhz as steady_clock_mhz,
    latest.last_run.share_of_peak_pct as min_share_of_peak_pct,
    coalesce(latest.tools, [reports.tool]) as tools,
    coalesce(latest.report_ids, [roster.report_id]) as report_ids,
    coalesce(proofs.tested_at, latest.last_run.tested_at, reports.tested_at) as tested_at,
    latest.last_run.power_w as steady_power_w,
    latest.last_run.power_limit_w,
    loads.proof_report_id,
    loads.proven_at
from {{ ref('int_gpu__roster') }} as roster
inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
inner join {{ ref('int_gpu__loads') }} as loads using (gpu_id)
left join latest using (gpu_id)
left join checks using (gpu_id)
left join {{ ref('int_gpu__reports') }} as proofs on loads.proof_report_id = proofs.report_id
