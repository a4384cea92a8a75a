with reports as (
    select
        server_name,
        arg_max(hostname, report_number) as hostname,
        arg_max(server_model, report_number) as server_model,
        arg_max(accelerator, report_number) as accelerator,
        arg_max(gpu_count, report_number) filter (tool <> 'nccl-tests') as gpus_in_latest_report,
        arg_max(busbw_gb_per_s, report_number) as busbw_gb_per_s,
        list(distinct tool order by tool) as tools,
        count(*) as reports,
        max(tested_at) as tested_at
    from {{ ref('gpu_reports') }}
    where is_counted
    group by server_name
),

gpus as (
    select
        server_name,
        {{ worst('verdict') }} as verdict,
        count(*) as gpus,
        count(*) filter (verdict = 'fail') as failing_gpus,
        count(*) filter (verdict = 'warn') as warning_gpus,
        flatten(list(rules_tripped)) as tripped,
        list_distinct(flatten(list(rules_not_judged))) as not_judged,
        min(tested_at) as oldest_gpu_test_at
    from {{ ref('gpu_states') }}
    where is_installed
    group by server_name
),

server as (
    select
        server_name,
        {{ worst('severity') }} as verdict,
        list(rule) filter (severity <> 'pass') as tripped,
        bool_or(rule = 'slow_interconnect') as is_interconnect_judged
    from {{ ref('int_gpu__server_judgements') }}
    group by server_name
)

select
    reports.*,
    case
        when 'fail' in (gpus.verdict, server.verdict) then 'fail'
        when 'warn' in (gpus.verdict, server.verdict) then 'warn'
        when coalesce(gpus.verdict, server.verdict) = 'pass' then 'pass'
        else 'warn'
    end as verdict,
    coalesce(gpus.gpus, 0) as gpus,
    coalesce(gpus.failing_gpus, 0) as failing_gpus,
    coalesce(gpus.warning_gpus, 0) as warning_gpus,
    list_sort(list_distinct(list_concat([], gpus.tripped, server.tripped))) as rules_tripped,
    list_sort(list_concat(
        coalesce(gpus.not_judged, {{ gpu_rules() }}),
        if(server.is_interconnect_judged, [], ['slow_interconnect'])
    )) as rules_not_judged,
    {{ gpu_rules() | length + 1 }} - len(rules_not_judged) as rules_judged,
    gpus.oldest_gpu_test_at
from reports
left join gpus using (server_name)
left join server using (server_name)
