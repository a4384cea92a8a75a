{# A whole number as a JSON number, anything else as text. #}
{% macro loose_json(column) -%}
    case
        when try_cast({{ column }} as double) % 1 = 0 then to_json(try_cast({{ column }} as bigint))
        else to_json({{ column }})
    end
{%- endmacro %}

{% macro fails_log_check(log_status) -%}
    {{ log_status }} in ('differs', 'invalid')
{%- endmacro %}

{# 601 for v6.1. #}
{% macro round_order(round) -%}
    try_cast(regexp_extract({{ round }}, '^v(\d{1,3})\.', 1) as integer) * 100
    + try_cast(regexp_extract({{ round }}, '\.(\d{1,2})$', 1) as integer)
{%- endmacro %}

{# The comparable group of a row of `results`, were it filed for this model and version. #}
{% macro comparable_group(model, version) -%}
    {{ stable_id(
        model ~ ", results.scenario, results.unit, results.division, results.is_official,
        case when results.division = 'open' then results.submitted_model end, " ~ version
    ) }}
{%- endmacro %}

{# True if a later round among the query's rows has the same system. A later preview result does
   not replace an available one. #}
{% macro is_superseded(rows) -%}
    coalesce({{ rows }}.round_order < greatest(
        max({{ rows }}.round_order) filter ({{ rows }}.availability = 'available')
            over (partition by {{ rows }}.system_id, {{ rows }}.group_id),
        max({{ rows }}.round_order)
            over (partition by {{ rows }}.system_id, {{ rows }}.group_id, {{ rows }}.availability)
    ), false)
{%- endmacro %}

{# True for the results that represent a chip and count: those of its newest round, as software
   improves. Failed results are excluded, and doubted ones unless there is no other. #}
{% macro is_typical() -%}
    failed_checks = [] and 1 = rank() over (
        partition by group_id, accelerator, total_accelerators
        order by failed_checks <> [], doubts <> [], round_order desc nulls last
    )
{%- endmacro %}

{# The changes of rules that lie between results, given each result's `rule_changes`. #}
{% macro changes_between(lists) -%}
    list_sort(list_filter(
        list_distinct(flatten({{ lists }})),
        lambda change: len(list_filter({{ lists }}, lambda own: change not in own)) > 0
    ))
{%- endmacro %}

{# A figure for a message: thousands marked, and about four digits. #}
{% macro figure(value) -%}
    if({{ value }} >= 1000, format('{:,.0f}', {{ value }}), format('{:.4g}', {{ value }}))
{%- endmacro %}

{# The filters that a plan takes, as a macro's parameters or, with `passed`, as its arguments. #}
{% macro plan_filters(passed=false) -%}
    {%- for name, default in {
        'release_name': 'null', 'availability_name': "'available'", 'chips': 'null',
        'accelerator_count': 'null', 'max_ttft_ms': 'null', 'max_tpot_ms': 'null',
    }.items() -%}
        {{ name }} := {{ name if passed else default }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{# The counts of MLPerf results that an option of a plan carries. #}
{% macro plan_counts() -%}
    {{ return([
        'results', 'results_with_logs', 'flagged_results', 'doubted_results',
        'stricter_tier_results', 'unavailable_results', 'renamed_results', 'doubted_left_out',
    ]) }}
{%- endmacro %}

{# The median of a group's figures for whole systems, else of those for chips only. Of two middle
   values it takes the higher, not their mean, so that the figure can be traced to a source. #}
{% macro middle_quote(amount, basis, source) -%}
    {%- set quote -%}
        case when {{ amount }} is not null
            then {'amount': {{ amount }}, 'basis': {{ basis }}, 'source': {{ source }}}
        end
    {%- endset -%}
    coalesce(
        quantile_disc(case when {{ basis }} not like '%chips only' then {{ quote }} end, -0.5),
        quantile_disc({{ quote }}, -0.5)
    )
{%- endmacro %}

{# A table macro's short form of `ranked_results`, after the `first` columns. #}
{% macro ranked_briefly(first='') -%}
select
    {{ first }}
    release, organization, platform, accelerator, total_accelerators, nodes, perf, unit,
    perf_per_accelerator, failed_checks, result_id, group_id, filed_model, is_stricter_tier,
    log_status, doubts, renames
from
    {{ ref('ranked_results') }}(
        model_name := model_name, scenario_name := scenario_name,
        accelerator_count := accelerator_count
    )
{%- endmacro %}
