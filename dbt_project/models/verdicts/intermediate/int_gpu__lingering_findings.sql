{{ config(materialized='quick_view') }}

{%- set passes_to_trust = 6 %}

with findings as (
    select * from {{ ref('int_gpu__followed_findings') }}
),

timeline as (
    select * from {{ ref('int_gpu__timeline') }}
),

-- Data corruption is hard to reproduce, so a clean re-test leaves a warning. If the faulty card is
-- unknown, removing any card clears it. No log shows that a part of the host was replaced.
recurring as (
    select
        'earlier_failure' as rule,
        rule as first_rule,
        present_server_name as server_name,
        gpu_id,
        evidence_id,
        observed || ' (' || rule || ')' as observed,
        'no such fault, in any run' as expected,
        case
            when is_of_host
                then 'A later log was clean, as after any reboot. Waive this once it is repaired.'
        end as message
    from findings
    anti join {{ ref('int_gpu__roster') }} as departed
        on
            findings.gpu_id is null and findings.is_of_host is not true
            and findings.server_name = departed.server_name
            and not departed.is_installed and not departed.shows_other_chip
            and departed.report_number >= coalesce(findings.last_census_number, 0)
    where is_lasting and is_present
    window fault as (partition by subject, case when is_of_host then findings.rule end)
    qualify
        not bool_or(is_current) over fault
        and row_number() over (fault order by report_number desc, findings.rule asc) = 1
),

-- Each run of a rule that a GPU has failed more than once, among the runs of the same kind.
rounds as (
    select
        findings.gpu_id,
        findings.rule,
        findings.test_kind,
        findings.present_server_name,
        judgements.report_id,
        timeline.report_number,
        timeline.tested_at,
        judgements.outcome = 'fail' as has_failed,
        has_failed and lag(judgements.outcome, 1, 'pass') over runs <> 'fail' as is_relapse,
        count(*) over (runs rows between 1 following and unbounded following) as later_runs
    from (
        select
            gpu_id,
            rule,
            test_kind,
            present_server_name,
            tool,
            series
        from findings
        where
            gpu_id is not null and outcome = 'fail' and is_present and is_lasting is not true
            and order_name is null
        group by all
        having count(*) > 1
    ) as findings
    inner join {{ ref('int_gpu__judgements') }} as judgements using (gpu_id, rule)
    inner join timeline on judgements.report_id = timeline.report_id
    where
        coalesce(judgements.tool, timeline.tool) = findings.tool and timeline.is_counted
        and judgements.series is not distinct from findings.series
        and judgements.outcome in ('pass', 'fail') and judgements.order_name is null
    window runs as (
        partition by findings.gpu_id, findings.rule, findings.test_kind
        order by timeline.report_number
    )
),

intermittent as (
    select
        'intermittent' as rule,
        present_server_name as server_name,
        gpu_id,
        arg_max(report_id, report_number) filter (has_failed) as evidence_id,
        format(
            '{} failures of {} in {} tests, with passes between: {}', count_if(has_failed),
            rounds.rule, count(*),
            string_agg(strftime(tested_at, '%Y-%m-%d'), ', ' order by report_number)
            filter (has_failed)
        ) as observed,
        'no failure that returns after a pass' as expected
    from rounds
    group by gpu_id, present_server_name, rounds.rule, test_kind
    having
        count_if(is_relapse) > 1 and min(later_runs) filter (has_failed) < {{ passes_to_trust }}
    qualify row_number() over (
        partition by gpu_id order by count_if(has_failed) desc, rounds.rule asc, test_kind asc
    ) = 1
),

-- Reports that came after the server's last census, though they are dated before it.
backdated as (
    select
        tests.report_id,
        tests.server_name,
        min(tests.listed_gpus) filter (tests.is_census) as counted_gpus
    from timeline as tests
    inner join timeline as censuses
        on tests.server_name = censuses.server_name and censuses.is_census
    where {{ is_later('censuses.timing', 'tests.timing') }}
    group by all
    having bool_and({{ came_late('tests', 'censuses') }})
),

late as (
    select
        findings.server_name,
        case when findings.is_present then findings.gpu_id end as gpu_id,
        findings.evidence_id,
        findings.observed || ' (' || findings.rule || ')' as observed
    from findings
    left join backdated using (report_id, server_name)
    where
        findings.outcome <> 'missing' and not findings.shows_other_chip
        and if(findings.is_present, findings.came_after_retest, backdated.report_id is not null)
    union all by name
    select
        backdated.server_name,
        backdated.report_id as evidence_id,
        format('{} GPUs (gpu_missing)', backdated.counted_gpus) as observed
    from backdated
    inner join {{ ref('int_gpu__hosts') }} as hosts using (server_name)
    where backdated.counted_gpus < hosts.gpus
)

select
    *,
    'warn' as outcome
from recurring
union all by name
select
    *,
    'warn' as outcome
from intermittent
union all by name
select
    'late_failure' as rule,
    server_name,
    gpu_id,
    evidence_id,
    'warn' as outcome,
    min(observed) || ', in a test that came after the pass that would end it' as observed,
    'a pass that came after it' as expected
from late
group by all
