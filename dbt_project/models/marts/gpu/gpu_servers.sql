with reports as (
    select
        timeline.server_name,
        arg_max(reports.server_model, timeline.report_number) as server_model,
        arg_max(timeline.gpus, timeline.report_number)
        filter (timeline.tool in ('burnin', 'gpu-burn')) as gpus_in_latest_report,
        arg_max(
            reports.busbw_gb_per_s,
            (least(reports.interconnect_gpus, hosts.gpus), timeline.report_number)
        ) filter (timeline.nodes = 1) as busbw_gb_per_s,
        list(distinct timeline.tool order by timeline.tool) as tools,
        count(*) as reports,
        -- The date is that of the GPUs' load test, where they had one.
        arg_max(
            { 'tested_at': timeline.tested_at, 'dated_by': timeline.dated_by },
            (reports.is_load_test and timeline.listed_gpus is not null, timeline.report_number)
        ) as last_test,
        arg_max(reports.driver_version, timeline.report_number) as driver_version
    from {{ ref('int_gpu__timeline') }} as timeline
    inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
    inner join {{ ref('int_gpu__hosts') }} as hosts on timeline.server_name = hosts.server_name
    where timeline.is_counted and not timeline.is_foreign
    group by timeline.server_name
),

gpus as (
    select
        server_name,
        count(*) filter (verdict = 'fail') as failing_gpus,
        count(*) filter (verdict = 'warn') as warning_gpus,
        count(*) filter (proof_report_id is null or 'untested' in rules_tripped) as untested_gpus,
        list_distinct(flatten(list(judged_rules))) as judged,
        list_distinct(flatten(list(rules_not_judged))) as not_judged,
        case when count(proven_at) = count(*) then min(proven_at) end as oldest_gpu_test_at,
        count(*) filter (proof_report_id is not null and proven_at is null) as misdated_gpus,
        count(*) filter (
            proof_report_id is not null
            and not list_has_any(judged_rules, ['below_peak', 'behind_fleet'])
        ) as unmeasured_gpus,
        bool_and(list_has_any(
            judged_rules, ['below_peak', 'behind_fleet', 'behind_siblings', 'degraded']
        )) as are_all_compared
    from {{ ref('gpu_states') }}
    where is_installed
    group by server_name
),

server_rules as (
    select
        timeline.server_name,
        list(distinct judgements.rule) filter (judgements.is_judged) as judged,
        bool_or(timeline.nodes > 1 and not judgements.is_judged) as has_unjudged_network
    from {{ ref('int_gpu__judgements') }} as judgements
    inner join {{ ref('int_gpu__timeline') }} as timeline using (report_id)
    where
        judgements.gpu_uuid is null and not timeline.is_foreign
        and (judgements.severity <> 'pass' or judgements.rule <> 'below_peak')
    group by timeline.server_name
),

rules as (
    select
        server_name,
        rule,
        waived_by,
        {{ worst('severity') }} as severity,
        bool_and(is_untested) as is_untested,
        arg_min(observed || '; expected ' || expected, (severity, observed, expected)) as example,
        count(distinct gpu_id) as gpus
    from {{ ref('gpu_findings') }}
    where is_current
    group by all
    {%- for model in ['int_gpu__findings'] + other_judgements() %}
    union all by name
    select distinct
        server_name,
        rule,
        severity
    from {{ ref(model) }}
    semi join {{ ref('int_gpu__hosts') }} using (server_name)
    where severity = 'pass'
    {%- endfor %}
),

findings as (
    select
        server_name,
        {{ worst('severity') }} as verdict,
        list(distinct rule) as judged,
        list(distinct rule order by rule) filter (severity <> 'pass') as tripped,
        bool_or(severity <> 'pass' and not is_untested) as has_fault,
        list(
            {
                'rule': rule,
                'reason': concat(
                    rule, ' (', severity, ')',
                    case when gpus > 1 then format(' on {} GPUs', gpus) end, ': ', example
                ),
                'waived_by': waived_by
            }
            order by severity, rule, waived_by
        ) filter (severity <> 'pass') as objections
    from rules
    group by server_name
),

orders as (
    select
        server_name,
        list(order_name order by order_name) as order_names,
        arg_max(hostname, (ledger_position, order_name)) as hostname,
        arg_max(gpus, (ledger_position, order_name)) as gpus
    from {{ ref('int_orders__lines') }}
    group by server_name
),

-- A broken serving run is more often the client's fault than the server's, so it is no finding.
benchmark_caveats as (
    select
        server_name,
        unnest(caveats) as caveat
    from {{ ref('loadgen_judgements') }}
    where not is_untested
    union all
    select
        server_name,
        'Its latest serving run at one load is broken: `benchledger serving` says why.' as caveat
    from {{ ref('serving_runs') }}
    window
        same_load as (
            partition by
                server_name, lower({{ short_model('model') }}), concurrency, request_rate_per_s
        )
    qualify not is_valid and not {{ has_later_run('same_load') }}
),

benchmarks as (
    select
        server_name,
        list(distinct caveat order by caveat) as caveats
    from benchmark_caveats
    group by server_name
),

servers as (
    select
        server_name,
        coalesce(findings.tripped, []) as rules_tripped,
        list_sort(list_filter(
            list_concat(
                coalesce(gpus.not_judged, {{ gpu_rules() }}),
                list_filter(
                    {{ server_rules() }}, lambda rule: (rule in server_rules.judged) is not true
                )
            ),
            lambda rule: rule not in rules_tripped
        )) as rules_not_judged,
        list_filter(
            list_distinct(list_concat([], gpus.judged, server_rules.judged, findings.judged)),
            lambda rule: rule not in rules_not_judged
        ) as judged,
        server_rules.has_unjudged_network
    from {{ ref('int_gpu__hosts') }}
    full join findings using (server_name)
    left join gpus using (server_name)
    left join server_rules using (server_name)
)

select
    server_name,
    coalesce(hosts.hostname, orders.hostname, if(hosts.report_id is null, server_name, null))
        as hostname,
    reports.server_model,
    hosts.accelerator,
    reports.gpus_in_latest_report,
    reports.busbw_gb_per_s,
    coalesce(reports.tools, []) as tools,
    coalesce(reports.reports, 0) as reports,
    reports.last_test.tested_at,
    coalesce(findings.verdict, 'pass') as verdict,
    coalesce(hosts.gpus, 0) as gpus,
    coalesce(gpus.failing_gpus, 0) as failing_gpus,
    coalesce(gpus.warning_gpus, 0) as warning_gpus,
    servers.rules_tripped,
    servers.rules_not_judged,
    len(servers.judged) as rules_judged,
    gpus.oldest_gpu_test_at,
    case
        when findings.has_fault then 'refused'
        when findings.objections is not null then 'untested'
        else 'accepted'
    end as status,
    coalesce(findings.objections, []) as objections,
    list_filter(
        [
            case
                when gpus.unmeasured_gpus > 0 and gpus.are_all_compared
                    then
                        'Speed has no yardstick outside this server: there is no peak for this chip'
                        || ' and test, and no fleet to compare with.'
                when gpus.unmeasured_gpus > 0
                    then 'Speed has no yardstick: the GPUs did work, but how fast was not judged.'
            end,
            case
                when hosts.gpus > 1 and 'slow_interconnect' in servers.rules_not_judged
                    then if(
                        reports.busbw_gb_per_s is null,
                        'No all-reduce was run, so the links between the GPUs were not judged.',
                        'All-reduce was not judged: its messages are too small, or there is no'
                        || ' pass mark and no fleet for it.'
                    )
            end,
            case
                when servers.has_unjudged_network
                    then 'An all-reduce between nodes was not judged: too few runs have its size.'
            end,
            case
                when gpus.misdated_gpus > 0
                    then 'The date of its test is doubtful: set the server''s clock.'
            end
        ],
        lambda caveat: caveat is not null
    ) || coalesce(benchmarks.caveats, []) as caveats,
    coalesce(orders.order_names, []) as order_names,
    coalesce(orders.gpus, hosts.most_gpus) as gpus_expected,
    coalesce(gpus.untested_gpus, 0) as untested_gpus,
    reports.last_test.dated_by,
    reports.driver_version
from servers
left join {{ ref('int_gpu__hosts') }} as hosts using (server_name)
left join reports using (server_name)
left join gpus using (server_name)
left join findings using (server_name)
left join orders using (server_name)
left join benchmarks using (server_name)
