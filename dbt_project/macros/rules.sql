{# `outcome` if `is_broken`, else 'pass'. Null without a reading: the row is then `missing` if its
   tool must answer the rule, and is otherwise dropped. #}
{% macro outcome_if(is_broken, outcome) -%}
    case ({{ is_broken }}) when true then '{{ outcome }}' when false then 'pass' end
{%- endmacro %}

{# The rules whose rows for a test follow from that test's own rows in the tables that
   int_gpu__test_digests reads. Their answers are kept from one build to the next. #}
{% macro rules_of_one_test() -%}
    behind_siblings below_peak configuration corrected_ecc degraded ecc_off fabric_health
    hardware_slowdown implausible_reading incomplete_report narrow_link no_work remap_failure
    repair_pending retired_pages sram_threshold tool_failed uncorrected_ecc
{%- endmacro %}

{# The rows that have an outcome, of the models of `rules`. docs/extending.md describes the columns. #}
{% macro answers_of(rules) -%}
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
    {%- for rule in rules %}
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
{%- endmacro %}

{# The rows of `judged`, where one without an outcome passes if there is a `reason` why the rule does
   not apply to it. Such a pass is a series of its own, so that it ends no finding. #}
{% macro unless_inapplicable(judged, reason) -%}
select
    * exclude (outcome, observed),
    coalesce(judged.outcome, case when {{ reason }} is not null then 'pass' end) as outcome,
    if(judged.outcome is null, 'does not apply: ' || {{ reason }}, observed) as observed,
    case when judged.outcome is null then 'inapplicable' end as series
from {{ judged }} as judged
{%- endmacro %}

{# Each tested GPU's precision that is furthest below `yardstick`, a column of its rates. #}
{% macro slowest_rates(yardstick) -%}
with shares as (
    select *, tops / {{ yardstick }} as share
    from {{ ref('int_gpu__compared_rates') }}
    where tops > 0 and {{ yardstick }} > 0
),

gpus as (
    select
        report_id,
        gpu_id,
        arg_min(precision, (share, precision)) as precision,
        case when count(*) > 1 then round(100 * (1 - median(share)), 6) end as typical_shortfall_pct,
        list(precision) filter (precision <> 'unknown') as judged_precisions
    from shares
    group by report_id, gpu_id
)

select *, round(100 * (1 - share), 6) as shortfall_pct, list_sort(judged_precisions) as precisions
from shares
inner join gpus using (report_id, gpu_id, precision)
{%- endmacro %}

{# The rows of a speed rule. `judged` is slowest_rates plus `outcome`, `expected` and `comparison`.
   The GPU's temperature and power decide which cause and remedy are shown. #}
{% macro speed_rows(judged, remedy_of_failure) -%}
select
    report_id,
    gpu_id,
    judged.outcome,
    format('{:.1f} TOPS in {}', judged.tops, upper(judged.precision)) as observed,
    judged.expected,
    judged.precisions,
    case
    when judged.outcome = 'missing'
        then 'The log does not show its precision. Add all of it, with the command that started it.'
    when judged.outcome <> 'pass' then concat(
        upper(judged.precision), ' is ', judged.comparison, '. ',
        'It ran at ' || nullif(concat_ws(
            ' at ',
            format('{:.0f}', gpus.steady_power_w)
            || coalesce(format(' of {:.0f}', gpus.power_limit_w), '') || ' W',
            format('{:.0f} °C', gpus.steady_temp_c)
        ), '') || if(gpus.limited_by is null, '. ', ', so '),
        case
            when gpus.limited_by is not null then 'it is limited by ' || gpus.limited_by || '.'
            when gpus.steady_power_w + gpus.steady_temp_c is null
                then 'The report does not show what slows it.'
            else 'Neither heat nor power slows it: suspect its clocks, the driver or the GPU.'
        end
    ) end as message,
    case
        when gpus.limited_by = 'heat' then 'fix the cooling'
        when gpus.limited_by = 'a lowered power limit' then 'reset'
        when judged.outcome = 'fail' then '{{ remedy_of_failure }}'
    end as remedy
from {{ judged }} as judged
inner join {{ ref('int_gpu__readings') }} as gpus using (report_id, gpu_id)
{%- endmacro %}

{# The outcome of `shortfall_pct` against a comparable GPU. In a brief test a small gap is noise. #}
{% macro outcome_of_shortfall() -%}
    case
        when shortfall_pct >= thresholds.behind_fail_pct then 'fail'
        when shortfall_pct >= thresholds.behind_warn_pct and is_brief is not true then 'warn'
        else 'pass'
    end
{%- endmacro %}

{# One rule's rows from `model`, a table of serving or LoadGen judgements. #}
{% macro benchmark_rows(model, rule) -%}
select
    server_name,
    evidence_id,
    order_name,
    if(is_untested, 'missing', severity) as outcome,
    observed,
    expected,
    message,
    tool,
    tested_at
from {{ ref(model) }}
where rule = '{{ rule }}'
{%- endmacro %}

{# The worst of `checks` for each value of `grain`. A flag such as --allow-warn lets it pass only if
   that flag covers every check in the group. #}
{% macro worst_checks(checks, grain) -%}
with worst as (
    select
        * replace (
            case
                when bool_and(waived_by is not null or outcome in ('pass', 'waived')) over alike
                    then waived_by
            end as waived_by
        )
    from {{ checks }}
    window alike as (partition by {{ grain }})
    qualify row_number() over (
        alike order by {{ badness('outcome') }} desc, order_name nulls first, evidence_id, observed
    ) = 1
)

select
    server_name, gpu_index, rule, outcome, observed, expected, evidence_id, rules.topic, gpu_id,
    order_name, message, worst.remedy, waived_by, waiver
from worst
left join {{ ref('seed_gpu_rules') }} as rules using (rule)
order by server_name
{%- endmacro %}

{# The rows of the known `servers`. A row that names no server is repeated for each of them. #}
{% macro for_each_server(rows) -%}
select * from {{ rows }} semi join servers using (server_name)
union all by name
select {{ rows }}.* replace (servers.server_name as server_name) from {{ rows }}, servers
where {{ rows }}.server_name is null
{%- endmacro %}

{# True if a term is as it was, or has only lower numbers. `|` parts its numbers: `8|400`. #}
{% macro asks_no_more(term, earlier) -%}
    list_bool_and(list_transform(
        list_zip(split({{ term }}, '|'), split({{ earlier }}, '|')),
        lambda pair: coalesce(try_cast(pair[1] as double) <= try_cast(pair[2] as double), pair[1] = pair[2])
    ))
{%- endmacro %}
