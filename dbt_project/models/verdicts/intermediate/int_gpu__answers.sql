-- Every model in models/rules. docs/extending.md describes the columns.
with judgements as (
    select
        {%- for column in (
            'rule', 'report_id', 'server_name', 'gpu_id', 'outcome', 'observed', 'expected',
            'evidence_id', 'order_name', 'series', 'message', 'remedy', 'waived_by', 'tool',
            'term', 'model_rule'
        ) %}
        null::varchar as {{ column }},
        {%- endfor %}
        null::boolean as is_lasting,
        null::boolean as is_of_host,
        null::bigint as gpus,
        null::varchar[] as precisions,
        null::varchar[] as only_hostnames,
        null::timestamp as tested_at,
        null::timestamp as received_at
    where false
    {%- for rule in listed(env_var('BENCHLEDGER_RULES', '')).split() %}
    union all by name
    select
        *,
        '{{ rule }}' as model_rule
    from {{ ref('rule_' ~ rule) }}
    {%- endfor %}
)

select
    coalesce(rule, model_rule) as rule,
    report_id,
    case when report_id is null then server_name end as server_name,
    gpu_id,
    outcome,
    observed,
    expected,
    case when report_id is null then evidence_id end as evidence_id,
    order_name,
    term,
    series,
    case when outcome <> 'pass' then message end as message,
    remedy,
    waived_by,
    is_lasting,
    is_of_host,
    gpus,
    precisions,
    only_hostnames,
    tool,
    tested_at,
    received_at
from judgements
where outcome is not null
