{{ config(materialized='quick_view') }}

with findings as (
    select * replace (if(waiver_id is null, outcome, 'waived') as outcome)
    from {{ ref('int_gpu__findings') }}
    where is_current
),

servers as (
    select server_name from {{ ref('int_gpu__hosts') }}
    union
    select server_name from findings
),

-- Show one pass per rule: prefer single-node tests, then the most GPUs, then the latest.
latest_passes as (
    select
        judgements.rule,
        coalesce(roster.server_name, timeline.server_name, judgements.server_name) as server_name,
        judgements.gpu_id,
        roster.gpu_index,
        judgements.order_name,
        arg_max(
            {
                'observed': judgements.observed,
                'expected': judgements.expected,
                'evidence_id': judgements.evidence_id
            },
            (
                timeline.nodes = 1, coalesce(judgements.gpus, 0), timeline.report_number,
                judgements.observed, judgements.evidence_id
            )
        ) as shown
    from {{ ref('int_gpu__judgements') }} as judgements
    left join {{ ref('int_gpu__timeline') }} as timeline using (report_id)
    left join {{ ref('int_gpu__roster') }} as roster using (gpu_id)
    where
        judgements.outcome = 'pass'
        and coalesce(roster.is_installed, not timeline.shows_other_chip, true)
    group by all
),

passes as (
    select
        * exclude (shown),
        'pass' as outcome,
        unnest(shown)  -- a column for each member -- noqa: AL03
    from latest_passes
)

select * from findings
union all by name
{{ for_each_server('passes') }}
