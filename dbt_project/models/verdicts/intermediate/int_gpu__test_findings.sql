{{ config(materialized='quick_view') }}

{#- Lengths are read from progress marks, which fall a little short. #}
{%- set length_tolerance = 0.95 %}

-- A finding stays open until the same tool judges the same rule again, in a test that is known to
-- be later and covers at least the same GPU count, message size, duration and precisions.
with judgements as (
    select
        judgements.* exclude (server_name, tool),
        timeline.server_name,
        coalesce(judgements.tool, timeline.tool) as tool,
        coalesce(judgements.gpu_id, timeline.server_name) as subject,
        concat_ws(
            ' ', coalesce(judgements.tool, timeline.tool), timeline.nodes > 1,
            judgements.order_name, judgements.series
        ) as test_kind,
        timeline.nodes,
        timeline.timing,
        timeline.given_at,
        timeline.known_by,
        timeline.report_number,
        timeline.last_census_number,
        timeline.shows_other_chip
    from {{ ref('int_gpu__judgements') }} as judgements
    inner join {{ ref('int_gpu__timeline') }} as timeline using (report_id)
    where (judgements.rule, coalesce(judgements.gpu_id, '')) in (
        select (tripped.rule, coalesce(tripped.gpu_id, ''))
        from {{ ref('int_gpu__judgements') }} as tripped
        where tripped.outcome <> 'pass' and tripped.report_id is not null
    ) and (
        -- A server given only with --host could be any of the log's nodes, so it is included.
        judgements.only_hostnames is null or not timeline.is_named_node
        or lower(timeline.hostname) in judgements.only_hostnames
    )
),

tests as (
    select
        judgements.*,
        case when judgements.nodes = 1 then hosts.gpus end as installed_gpus,
        least(coalesce(judgements.gpus, reports.gpus_under_load), nullif(installed_gpus, 0))
            as tested_gpus,
        reports.largest_message_bytes as message_bytes,
        round(reports.load_s) as load_s,
        -- A test that does not show its length may have been a full one.
        case
            when tools.proves_load and tools.assumed_load_s is null
                then coalesce(round(reports.load_s), thresholds.min_load_s)
        end as needed_load_s
    from judgements
    inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
    cross join {{ thresholds() }} as thresholds
    left join {{ ref('int_gpu__hosts') }} as hosts on judgements.server_name = hosts.server_name
    left join {{ ref('seed_gpu_tools') }} as tools on reports.tool = tools.tool
    where (judgements.subject, judgements.rule) in (
        select (tripped.subject, tripped.rule) from judgements as tripped
        where tripped.outcome <> 'pass'
    )
),

-- Only the last re-test of each size matters. Dropping the rest keeps the self-join below small.
retests as (
    select * from tests
    where timing.is_credible
    qualify report_number = max(report_number) over (
        partition by
            subject, rule, test_kind, tested_gpus, message_bytes, load_s, precisions,
            outcome = 'missing', timing.date is null, known_by
    )
)

select
    tests.*,
    retests.report_id is null as is_standing,
    case when retests.outcome = 'pass' then retests.report_id end as retest_report_id,
    retests.observed as retest_observed,
    {{ came_late('tests', 'retests') }} is true as came_after_retest
from tests
left join retests
    on
        tests.subject = retests.subject
        and tests.rule = retests.rule
        and tests.test_kind = retests.test_kind
        and {{ is_later('retests.timing', 'tests.timing') }}
        and (tests.known_by is null or list_has_any(tests.known_by, retests.known_by))
        and (retests.outcome <> 'missing' or tests.outcome = 'missing')
        and coalesce(retests.tested_gpus, 0)
        >= coalesce(least(tests.tested_gpus, nullif(retests.installed_gpus, 0)), 0)
        and coalesce(retests.message_bytes, {{ large_message_bytes() }})
        >= coalesce(tests.message_bytes, {{ large_message_bytes() }})
        and coalesce(retests.load_s, 0) >= {{ length_tolerance }} * coalesce(tests.needed_load_s, 0)
        and list_has_all(coalesce(retests.precisions, []), coalesce(tests.precisions, []))
where tests.outcome <> 'pass'
qualify row_number() over (
    partition by
        tests.report_id, tests.server_name, tests.subject, tests.rule, tests.test_kind,
        tests.observed, tests.expected
    order by retests.report_number desc, retests.outcome asc, retests.observed asc
) = 1
