-- The latest run of each tool counts, and the worst of them wins.
with latest as (
    select
        scores.gpu_uuid,
        arg_max(scores, scores.report_number) as last_run,
        {{ worst('scores.verdict') }} as verdict,
        list(scores.tool order by scores.tool) as tools,
        list(scores.report_id order by scores.tool) as report_ids,
        list_sort(list_distinct(flatten(list(scores.rules_tripped)))) as rules_tripped,
        list(scores.rules_not_judged) as not_judged_by_tool,
        max(scores.composite_score) as composite_score
    from {{ ref('gpu_scores') }} as scores
    inner join {{ ref('gpu_history') }} as history using (report_id, gpu_uuid)
    where history.is_latest
    group by scores.gpu_uuid
),

occupants as (
    select
        server_name,
        gpu_index,
        arg_max(gpu_uuid, report_number) as gpu_uuid
    from {{ ref('gpu_scores') }}
    where is_counted
    group by all
)

select
    latest.gpu_uuid,
    latest.last_run.server_name,
    latest.last_run.hostname,
    latest.last_run.gpu_index,
    latest.last_run.accelerator,
    latest.gpu_uuid = occupants.gpu_uuid as is_installed,
    latest.verdict,
    latest.rules_tripped,
    list_sort(list_filter(
        {{ gpu_rules() }},
        lambda rule: list_bool_and([rule in rules for rules in latest.not_judged_by_tool])
    )) as rules_not_judged,
    {{ gpu_rules() | length }} - len(rules_not_judged) as rules_judged,
    latest.composite_score,
    latest.last_run.steady_temp_c,
    latest.last_run.steady_clock_mhz,
    latest.last_run.min_share_of_peak_pct,
    latest.tools,
    latest.report_ids,
    latest.last_run.tested_at
from latest
inner join occupants
    on
        latest.last_run.server_name = occupants.server_name
        and latest.last_run.gpu_index = occupants.gpu_index
