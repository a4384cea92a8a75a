with found as (
    select
        findings.*,
        devices.server_name as found_in,
        devices.gpu_index as found_at_index
    from {{ ref('int_gpu__findings') }} as findings
    left join {{ ref('int_gpu__devices') }} as devices using (report_id, gpu_id)
),

-- An open finding follows its card to another server. The one that it left keeps it as history.
told as (
    select * from found
    union all
    select
        * replace (
            found_in as server_name, false as is_current, null as waiver_id, null as waiver,
            null as ended_by
        )
    from found
    where found_in <> server_name
),

findings as (
    select
        (not told.is_current and roster.server_name <> told.server_name) is true as has_moved,
        told.* replace (if(has_moved, told.found_at_index, told.gpu_index) as gpu_index),
        roster.gpu_uuid,
        roster.bus_id,
        roster.vbios,
        roster.serial,
        roster.replaced_by
    from told
    left join {{ ref('int_gpu__roster') }} as roster using (gpu_id)
),

slots as (
    select
        server_name,
        gpu_index,
        min(gpu_id) as gpu_id
    from {{ ref('int_gpu__roster') }}
    where is_installed
    group by all
)

select
    findings.* exclude (
        report_id, evidence_id, outcome, tool, tested_at, first_rule, is_lasting, shows_other_chip,
        retest_report_id, retest_observed, is_standing, received_at, has_left, found_in,
        found_at_index, replaced_by, has_moved
    ) replace (case when not findings.has_moved then findings.bus_id end as bus_id),
    findings.evidence_id as report_id,
    {{ verdict('findings.outcome') }} as severity,
    coalesce(reports.hostname, hosts.hostname) as hostname,
    coalesce(reports.tool, findings.tool) as tool,
    coalesce(reports.tested_at, findings.tested_at) as tested_at,
    findings.outcome = 'missing' as is_untested,
    reports.dated_by,
    case
        when successor.gpu_id is not null
            then concat('replaced by ', successor.gpu_uuid, ': ' || afterwards.observed)
        when findings.has_left or findings.has_moved then 'the GPU was removed'
        when findings.retest_report_id is not null
            then 'passed a re-test: ' || findings.retest_observed
    end as outcome,
    case
        when findings.has_left or findings.has_moved then afterwards.evidence_id
        else findings.retest_report_id
    end as outcome_report_id
from findings
left join slots
    on
        findings.has_moved and findings.server_name = slots.server_name
        and findings.gpu_index = slots.gpu_index
left join {{ ref('int_gpu__roster') }} as successor
    on successor.gpu_id = case
        when findings.has_moved then slots.gpu_id
        when findings.has_left then findings.replaced_by
    end
left join {{ ref('gpu_checks') }} as afterwards
    on
        successor.gpu_id = afterwards.gpu_id and findings.rule = afterwards.rule
        and findings.server_name = afterwards.server_name
left join {{ ref('int_gpu__reports') }} as reports on findings.evidence_id = reports.report_id
left join {{ ref('int_gpu__hosts') }} as hosts on findings.server_name = hosts.server_name
