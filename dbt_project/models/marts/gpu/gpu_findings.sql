select
    findings.report_id,
    findings.gpu_uuid,
    findings.rule,
    findings.severity,
    findings.observed,
    findings.expected,
    findings.message,
    reports.hostname,
    devices.gpu_index,
    reports.tool,
    reports.tested_at,
    if(
        findings.gpu_uuid is null,
        standing.rule is not null,
        coalesce(states.is_installed and findings.report_id in states.report_ids, false)
    ) as is_current,
    -- A standing finding moves with its GPU.
    coalesce(case when is_current then states.server_name end, reports.server_name) as server_name
from {{ ref('int_gpu__judgements') }} as findings
inner join {{ ref('gpu_reports') }} as reports using (report_id)
left join {{ ref('gpu_devices') }} as devices using (report_id, gpu_uuid)
left join {{ ref('gpu_states') }} as states using (gpu_uuid)
left join {{ ref('int_gpu__server_judgements') }} as standing using (report_id, rule)
where findings.severity <> 'pass'
