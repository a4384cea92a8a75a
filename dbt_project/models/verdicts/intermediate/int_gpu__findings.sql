{%- set remedies = "['re-test', 'reconfigure', 'reset', 'replace', 'fix the cooling']" -%}

with roster as (
    select * from {{ ref('int_gpu__roster') }}
),

-- An open finding follows its GPU to another server.
of_tests as (
    select
        findings.* exclude (server_name, is_lasting),
        coalesce(roster.is_installed, not findings.shows_other_chip) as is_present,
        findings.is_standing and is_present as is_current,
        coalesce(roster.server_name, findings.server_name) as present_server_name,
        if(is_current, present_server_name, findings.server_name) as server_name,
        findings.outcome = 'fail' and coalesce(findings.is_lasting, rules.is_lasting) as is_lasting
    from {{ ref('int_gpu__test_findings') }} as findings
    left join roster using (gpu_id)
    left join {{ ref('seed_gpu_rules') }} as rules using (rule)
),

-- Data corruption is hard to reproduce, so a clean re-test leaves a warning. If the faulty card is
-- unknown, removing any card clears it.
lasting as (
    select
        'earlier_failure' as rule,
        rule as first_rule,
        present_server_name as server_name,
        gpu_id,
        evidence_id,
        'warn' as outcome,
        observed || ' (' || rule || ')' as observed,
        'no such fault, in any run' as expected
    from of_tests
    anti join roster as departed
        on
            of_tests.gpu_id is null and of_tests.server_name = departed.server_name
            and not departed.is_installed and not departed.shows_other_chip
            and departed.report_number >= coalesce(of_tests.last_census_number, 0)
    where is_lasting and is_present
    window subject as (partition by subject)
    qualify
        not bool_or(is_current) over subject
        and row_number() over (subject order by report_number desc, of_tests.rule asc) = 1
),

of_servers as (
    select * from {{ ref('int_gpu__judgements') }}
    where report_id is null and outcome <> 'pass'
),

servers as (
    select server_name from {{ ref('int_gpu__hosts') }}
    union
    select server_name from {{ ref('int_orders__lines') }}
    union
    select server_name from of_servers
    where server_name is not null
),

judged as (
    select
        judgements.rule,
        coalesce(judgements.gpu_id, timeline.server_name, judgements.server_name, '') as subject
    from {{ ref('int_gpu__judgements') }} as judgements
    semi join {{ ref('seed_gpu_rules') }} as rules
        on judgements.rule = rules.rule and rules.is_required
    left join {{ ref('int_gpu__timeline') }} as timeline using (report_id)
    where timeline.shows_other_chip is not true
),

-- A required rule with no row for a server or one of its GPUs is `missing`, not a pass.
unjudged as (
    select
        rules.rule,
        servers.server_name,
        roster.gpu_id,
        coalesce(roster.first_report_id, hosts.first_report_id, (
            select arg_min(lines.upload_id, lines.ledger_position)
            from {{ ref('int_orders__lines') }} as lines
            where lines.server_name = servers.server_name
        )) as evidence_id,
        'missing' as outcome,
        if(hosts.server_name is null, 'no report', 'no test covers its GPUs') as observed,
        'a test' as expected
    from servers
    inner join {{ ref('seed_gpu_rules') }} as rules on rules.is_required
    left join {{ ref('int_gpu__hosts') }} as hosts using (server_name)
    left join roster
        on servers.server_name = roster.server_name and roster.is_installed and rules.scope = 'gpu'
    anti join judged
        on
            rules.rule = judged.rule
            and coalesce(roster.gpu_id, servers.server_name) = judged.subject
    anti join judged as of_all on rules.rule = of_all.rule and of_all.subject = ''
),

findings as (
    select * from of_tests
    union all by name
    select * from lasting
    union all by name
    select * from unjudged
    union all by name
    {{ for_each_server('of_servers') }}
),

described as (
    select
        findings.* replace (
            findings.is_standing is not false as is_standing,
            findings.is_current is not false as is_current,
            coalesce(findings.message, rules.advice) as message,
            coalesce(findings.remedy, if(findings.outcome = 'missing', 're-test', rules.remedy))
                as remedy,
            coalesce(
                findings.waived_by,
                case when findings.outcome = 'warn' and rules.may_allow_warn then 'allow_warn' end
            ) as waived_by,
            coalesce(findings.received_at, timeline.received_at) as received_at
        ),
        rules.topic,
        roster.gpu_index
    from findings
    left join {{ ref('seed_gpu_rules') }} as rules using (rule)
    left join roster using (gpu_id)
    left join {{ ref('int_gpu__timeline') }} as timeline
        on findings.evidence_id = timeline.report_id and findings.server_name = timeline.server_name
),

-- A waiver covers the findings that were open when it was given, not worse or later ones.
waived as (
    select
        described.*,
        (
            select arg_max(waivers, (waivers.waived_at, waivers.waiver_id))
            from {{ ref('stg_gpu_tests__waivers') }} as waivers
            where
                not waivers.is_retracted and described.is_current
                and {{ is_same_host('waivers.host', 'server_name') }}
                and waivers.rule in (described.rule, described.first_rule)
                {%- for column in ('gpu_index', 'evidence_id', 'order_name') %}
                and waivers.{{ column }} is not distinct from described.{{ column }}
                {%- endfor %}
                and {{ badness('waivers.outcome') }} >= {{ badness('described.outcome') }}
                and (described.received_at > waivers.waived_at) is not true
        ) as waiver
    from described
)

select
    * exclude (remedy, waiver, timing),
    -- One fault trips several rules. They share the remedy that best addresses its root cause.
    if(
        is_current,
        arg_max(remedy, (is_lasting is true, list_position({{ remedies }}, remedy)))
            over (partition by server_name, gpu_id, topic, is_current, waiver is null),
        remedy
    ) as remedy,
    waiver.waiver_id,
    'waived by ' || waiver.waived_by || strftime(waiver.waived_at, ' on %Y-%m-%d: ')
    || waiver.reason as waiver,
    is_standing and not is_current and not shows_other_chip as has_left,
    case
        when is_current and report_id is not null
            then concat(
                'a later run of ', tool, ' on ' || tested_gpus || ' GPUs',
                ' on several nodes' || if(nodes > 1, '', null),
                format(' for {:.0f} s', needed_load_s),
                format(' with messages of {:g} MiB', message_bytes / 1024 / 1024)
            )
    end as ended_by
from waived
