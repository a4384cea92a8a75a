-- A rule that could not be judged has no row.
{% for rule in gpu_rules() + server_rules() %}
select
    '{{ rule }}' as rule,
    report_id,
    gpu_uuid,
    severity,
    case when severity <> 'pass' then observed end as observed,
    case when severity <> 'pass' then expected end as expected,
    case when severity <> 'pass' then message end as message
from {{ ref('int_rule__' ~ rule) }}
{{ 'union all' if not loop.last }}
{% endfor %}
