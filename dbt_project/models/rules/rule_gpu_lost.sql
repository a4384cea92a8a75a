select
    report_id,
    gpu_id,
    {{ outcome_if('is_lost', 'fail') }} as outcome,
    coalesce('"' || lost_reading || '"', 'it answers') as observed,
    'a GPU that answers' as expected
from {{ ref('int_gpu__readings') }}
union all by name
-- A GPU that is lost altogether has no section, only an error. That fails the server, until an
-- inventory lists every attached GPU again.
select
    reports.report_id,
    {{ outcome_if('reports.tool_error is not null', 'fail') }} as outcome,
    coalesce('"' || reports.tool_error || '"', 'all GPUs answer') as observed,
    'GPUs that answer' as expected
from {{ ref('int_gpu__reports') }} as reports
inner join {{ ref('seed_gpu_tools') }} as tools using (tool)
where tools.takes_inventory and (reports.tool_error is not null or reports.report_id in (
    select gpus.report_id from {{ ref('int_gpu__readings') }} as gpus
    where gpus.gpu_index is not null
))
