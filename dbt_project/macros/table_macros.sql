{# Stored in the warehouse. They name tables as main.t: a ref() would pin the catalog's name. #}
{% macro create_table_macros() %}
{% set built = results | selectattr('status', '==', 'success') | map(attribute='node.name') | list %}
{% if ['platform_rankings', 'gpu_findings', 'mlperf_source_files'] | reject('in', built) | list == [] %}
create or replace macro main.leaders(model_name, scenario_name, accelerator_count := null) as table
select
    rank() over (partition by group_id order by merit desc) as rank,
    release, organization, platform, accelerator, total_accelerators, nodes,
    perf, unit, perf_per_accelerator, failed_checks, result_id, group_id
from main.platform_rankings
where
    lower(model) = lower(model_name) and lower(scenario) = lower(scenario_name)
    and (accelerator_count is null or total_accelerators = accelerator_count)
    and division = 'closed' and availability = 'available' and is_official and not is_superseded
order by group_id, rank, result_id;
comment on macro table main.leaders is
'Official, closed, available results for one model and scenario, best first in each comparable group.';

create or replace macro main.server_findings(host) as table
select gpu_index, gpu_uuid, severity, rule, observed, expected, message, report_id
from main.gpu_findings
where server_name = lower(host) and is_current
order by severity, gpu_index, rule;
comment on macro table main.server_findings is 'The findings that stand against one server.';

create or replace macro main.result_files(id) as table
select results.release, results.revision, results.source_row, files.role, files.path, files.sha256
from main.mlperf_results as results
inner join main.mlperf_source_files as files using (release, revision)
where
    results.result_id = id
    and (files.role = 'summary' or files.owner_path in (results.result_path, results.system_path))
order by files.role, files.path;
comment on macro table main.result_files is 'The stored files behind one MLPerf result.';
{% endif %}
{% endmacro %}
