{{ config(meta={'parameters': "
    names := null, for_order := null, allow_warn := false, expect_gpus := null,
    tested_since := null, doubt := null, each_order := false, as_of := null
"}) }}

-- A sheet goes to one vendor, so it never holds the terms of two orders.
with sheets as (
    select
        *,
        case when len(order_names) = 1 then order_names[1] end as order_name,
        row_number() over () as sheet
    from
        {{ ref('gate') }}(
            for_order := for_order, allow_warn := allow_warn, expect_gpus := expect_gpus,
            tested_since := tested_since, doubt := doubt, each_order := each_order,
            as_of := as_of
        )
    where
        (names is null or server_name in (select unnest(names::varchar[])))
        and not (each_order and shown_order is null and len(order_names) = 1)
),

lines as (
    select
        sheets.sheet,
        own.*,
        -- A test that never ran is traced to an order's table, which may be another order's.
        own.evidence_id in (
            select ordered.upload_id from {{ ref('order_servers') }} as ordered
        ) and own.order_name is null and own.outcome = 'missing' as is_of_an_order
    {{ of_sheets(ref('checklist_lines') ~ '()') }}
    -- A rule has not passed while any of its rows has not.
    qualify own.outcome <> 'pass' or bool_and(own.outcome = 'pass') over (
        partition by sheets.sheet, own.rule
    )
),

checklists as (
    select
        sheet,
        list(
            {
                'outcome': outcome, 'rule': rule, 'observed': observed, 'expected': expected,
                'gpus': nullif(gpus, ''), 'test': tool, 'is_headline': is_shown,
                'evidence_id': case when is_of_an_order is not true then evidence_id end
            }
            order by {{ badness('outcome') }} desc, position asc, order_name asc, waiver asc
        ) as checklist,
        bool_and(outcome in ('pass', 'waived')) as is_met
    from lines
    group by sheet
),

steps as (
    select
        sheet,
        min(position) as position,
        string_agg(distinct rule, ', ' order by rule) || ': ' || message as step
    from lines
    where outcome = 'missing'
    group by sheet, message
),

gaps as (
    select
        sheet,
        list(step order by position, step) as gaps
    from steps
    group by sheet
),

-- What several GPUs show in one test, with one remedy, is one finding.
faults as (
    select
        sheets.sheet,
        own.severity,
        own.rule,
        own.remedy,
        own.report_id,
        min(own.gpu_index) as first_index,
        list(
            {
                'gpu_id': own.gpu_id, 'gpu_index': own.gpu_index, 'observed': own.observed,
                'expected': own.expected, 'also': array_to_string(own.others, '; ')
            }
            order by own.gpu_index, own.gpu_id, own.observed
        ) as parts,
        arg_min(own, (own.gpu_index, own.gpu_id, own.observed)) as lead
    {{ of_sheets(ref('server_faults') ~ '()') }}
    group by sheets.sheet, own.severity, own.rule, own.remedy, own.report_id, own.gpu_id is null
),

findings as (
    select
        sheet,
        list(
            {
                'severity': severity, 'rule': rule, 'subject': {{ gpus_named('parts') }},
                {%- for name in ('gpu_uuid', 'bus_id', 'vbios', 'serial') %}
                '{{ name }}': case when len(parts) = 1 then lead['{{ name }}'] end,
                {%- endfor %}
                {%- for name in ('observed', 'expected', 'also') %}
                '{{ name }}': {{ said_by_gpu('parts', name) }},
                {%- endfor %}
                'cause': lead['message'], 'remedy': remedy, 'ends_with': lead['ended_by'],
                'evidence_id': report_id, 'evidence': {{ test_named('lead') }}
            }
            order by severity, first_index, rule, report_id, remedy
        ) as findings
    from faults
    group by sheet
),

waivers as (
    select
        sheets.sheet,
        list_sort(
            list(distinct format('{} is {} (waiver {})', own.rule, own.waiver, own.waiver_id))
        ) as waivers
    {{ of_sheets(ref('gpu_findings')) }}
    where own.is_current and own.waiver_id is not null
    group by sheets.sheet
),

repairs as (
    select
        sheets.sheet,
        list(
            {
                'rule': own.rule, 'subject': {{ gpus_named('[own]') }}, 'gpu_uuid': own.gpu_uuid,
                'before': own.observed, 'evidence_id': own.report_id,
                'evidence': {{ test_named('own') }}, 'after': own.outcome,
                'after_evidence_id': own.outcome_report_id
            }
            order by own.tested_at, own.gpu_index, own.rule, own.gpu_id
        ) as repairs
    {{ of_sheets(ref('server_repairs') ~ '()') }}
    group by sheets.sheet
),

promises as (
    select
        sheets.sheet,
        list(
            {
                'outcome': case when own.is_untested then 'untested' else own.severity end,
                'measured': own.observed, 'sold': own.expected, 'why': own.message,
                'evidence_id': own.evidence_id, 'sold_result_id': own.sold_result_id
            }
            order by own.rule, own.evidence_id
        ) as promises
    {{ of_sheets(ref('loadgen_judgements')) }}
    group by sheets.sheet
),

retracted as (
    select
        server_name,
        list(
            {
                'evidence_id': target_id, 'file': file_name,
                'on': strftime(retracted_at, '%Y-%m-%d %H:%M'), 'reason': reason
            }
            order by retracted_at, target_id
        ) as retracted
    from {{ ref('gpu_retractions') }}
    semi join sheets using (server_name)
    group by server_name
),

-- One figure for each test: its slowest GPU in one precision, and its hottest.
extremes as (
    select
        scores.report_id,
        min({ 'precision': rates.precision, 'tops': rates.tops }) filter (rates.tops is not null)
            as slowest,
        max(scores.steady_temp_c) as temp_c
    from {{ ref('gpu_scores') }} as scores
    left join {{ ref('gpu_rates') }} as rates using (report_id, gpu_uuid)
    where scores.server_name in (select sheets.server_name from sheets)
    group by scores.report_id
),

tests as (
    select
        own.server_name,
        list(
            {
                'evidence_id': reports.report_id, 'tool': reports.tool,
                'tested': {{ dated('reports') }}, 'load_s': format('{:.0f}', reports.load_s),
                'gpus': reports.gpu_count::varchar,
                'busbw_gb_per_s': format('{:.1f}', reports.busbw_gb_per_s),
                'tops': format('{:.1f}', extremes.slowest['tops']),
                'precision': upper(extremes.slowest['precision']),
                'temp_c': format('{:.0f}', extremes.temp_c)
            }
            order by reports.report_number desc
        ) as tests
    from {{ ref('gpu_reports') }} as reports
    left join extremes using (report_id)
    cross join unnest(reports.server_names) as own (server_name)
    where own.server_name in (select sheets.server_name from sheets)
    group by own.server_name
),

tripped as (
    select
        sheets.sheet,
        own.gpu_id,
        min(own.severity) as severity
    {{ of_sheets(ref('gpu_findings')) }}
    where own.is_current and own.waiver_id is null
    group by all
),

cards as (
    select
        sheets.sheet,
        list(
            {
                'gpu': gpu_index::varchar, 'verdict': coalesce(tripped.severity, 'pass'),
                'score': format('{:.1f}', composite_score),
                'peak_pct': format('{:.1f}', min_share_of_peak_pct),
                'temp_c': format('{:.1f}', steady_temp_c),
                'clock_mhz': format('{:.0f}', steady_clock_mhz),
                'power_w': concat(
                    format('{:.0f}', steady_power_w), format(' of {:.0f}', power_limit_w)
                ),
                'gpu_uuid': gpu_uuid, 'serial': serial
            }
            order by gpu_index, gpu_id
        ) as cards
    from sheets
    inner join {{ ref('gpu_states') }} using (server_name)
    left join tripped using (sheet, gpu_id)
    where is_installed
    group by sheets.sheet
)

select
    sheets.server_name,
    sheets.order_name,
    coalesce(sheets.hostname, sheets.server_name) as name,
    sheets.status,
    list_filter(
        [
            {%- for label, value in {
                'Order': "sheets.order_name || coalesce(', from ' || ordered.vendor, '')",
                'Ordered': "ordered.ordered_gpus || ' x ' || ordered.ordered_accelerator",
                'GPUs': "case when sheets.gpus = 0 then 'none tested' else concat(
                    sheets.gpus, ' x ', coalesce(sheets.accelerator, 'unknown model'),
                    case when len(sheets.order_names) < 2
                        then ', of ' || nullif(sheets.gpus_expected, sheets.gpus) || ' expected' end
                ) end",
                'Formerly': "nullif(array_to_string(sheets.former_names, ', '), '')",
                'Server': 'sheets.server_model',
                'Driver': 'sheets.driver_version',
                'Kernel': 'sheets.kernel_version',
                'Machine': 'sheets.machine_id',
                'All-reduce': "format('{:.1f} GB/s', sheets.busbw_gb_per_s)",
                'Last tested': 'coalesce(' ~ dated('sheets') ~ ", 'never')",
            }.items() %}
            { 'label': '{{ label }}', 'value': {{ value }} }{{ ',' if not loop.last }}
            {%- endfor %}
        ],
        lambda fact: fact['value'] is not null
    ) as facts,
    list_concat(
        [
            'It is not accepted: ' || rtrim(each['reason'], '.') || '.'
            for each in sheets.objections
            if each['rule'] in ('expect_gpus', 'max_age', 'unsure', 'retest_due', 'retired')
        ],
        case
            when not checklists.is_met and sheets.status = 'accepted'
                then ['The options given let it pass.']
            when checklists.is_met and sheets.verdict <> 'pass'
                then ['It meets the terms shown here, and is held for a reason outside them.']
        end,
        [each || '.' for each in sheets.notes],
        ['To watch: ' || each || '.' for each in sheets.to_watch],
        ['It has ' || each || '.' for each in ordered.differences]
    ) as notes,
    coalesce(checklists.checklist, []) as checklist,
    {%- for name in ('findings', 'gaps', 'waivers', 'promises', 'retracted', 'repairs', 'tests') %}
    coalesce({{ name }}.{{ name }}, []) as {{ name }},
    {%- endfor %}
    coalesce(cards.cards, []) as cards
from sheets
left join {{ ref('order_servers') }} as ordered using (server_name, order_name)
left join checklists using (sheet)
left join findings using (sheet)
left join gaps using (sheet)
left join waivers using (sheet)
left join promises using (sheet)
left join repairs using (sheet)
left join retracted using (server_name)
left join tests using (server_name)
left join cards using (sheet)
