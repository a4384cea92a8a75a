select
    reports.* replace (nullif(trim(reports.hostname), '') as hostname),
    uploads.upload_id,
    uploads.received_at,
    uploads.ledger_position,
    uploads.host,
    uploads.host_ledger_position,
    uploads.is_retracted or retractions.target_id is not null as is_retracted
from {{ source('burnin', 'gpu_reports') }} as reports
inner join {{ ref('uploads') }} as uploads using (sha256)
left join {{ ref('retractions') }} as retractions
    on reports.report_id = retractions.target_id and retractions.is_in_force
