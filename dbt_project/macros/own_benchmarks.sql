{# A table's rows, each with its upload and the host and labels that were given with it. #}
{% macro labelled_rows(name, table) -%}
select
    rows.*,
    {%- for column in (
        'upload_id', 'file_name', 'route', 'received_at', 'ledger_position', 'valid_rows', 'host',
        'host_ledger_position', 'label_chip', 'label_accelerators', 'label_model',
        'label_precision', 'labels_ledger_position', 'batch',
    ) %}
    uploads.{{ column }},
    {%- endfor %}
    uploads.is_retracted as is_upload_retracted
from {{ source(name, table) }} as rows
inner join {{ ref('stg_' ~ name ~ '__uploads') }} as uploads using (sha256)
{%- endmacro %}

{# Retracting a run by any id that it has had withdraws it in every form. #}
{% macro is_sighting_retracted() -%}
    is_upload_retracted or bool_or(is_id_retracted) over (partition by run_id)
{%- endmacro %}

{# A run's first arrival and its labels, over all uploads that hold it. The latest label wins, but
   the shortest file comes first, so that appending to a file does not relabel its older runs. #}
{% macro arrival_and_labels() -%}
    min(received_at) as received_at,
    min(batch) as batch,
    min({'upload': ledger_position, 'run': source_row}) as arrival,
    arg_max(host, (-valid_rows, host_ledger_position)) as hostname,
    {%- for label in ('chip', 'accelerators', 'model', 'precision') %}
    arg_max(label_{{ label }}, (-valid_rows, labels_ledger_position)) as label_{{ label }}
    {{- ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# Replace an implausible date by the upload time, or the run would stay newest or oldest. #}
{% macro run_date(stated_at, clock) -%}
    case
        when {{ stated_at }} is null then 'upload'
        when {{ is_credible_date(stated_at, 'received_at', 2019) }} then '{{ clock }}'
        else 'doubtful'
    end as dated_by,
    if(dated_by = '{{ clock }}', {{ stated_at }}, received_at) as tested_at
{%- endmacro %}

{# True if the window has a run that is known to be later: by its date, by a later upload batch, or
   by its place in the same file. Most dates are local time, and can be hours ahead of upload times, so a
   date is compared only with another date. #}
{% macro has_later_run(window) -%}
    (len(list_filter(
        list({'place': run_order, 'is_dated': dated_by <> 'upload', 'batch': batch, 'file': upload_id})
        filter (dated_by <> 'doubtful') over {{ window }},
        lambda other: other['place'] > run_order
        and (
            (other['is_dated'] and dated_by not in ('upload', 'doubtful'))
            or other['batch'] > batch or other['file'] = upload_id
        )
    )) > 0) is true
{%- endmacro %}

{# The chip of a row of `runs`: its label, unless that only names the family of its host's chip. #}
{% macro run_chip() -%}
    case
        when {{ is_ordered_chip('hosts.accelerator', 'runs.stated_chip') }} then hosts.accelerator
        else coalesce(runs.stated_chip, hosts.accelerator)
    end
{%- endmacro %}

{# The name at the end of a model's path or hub id, also as a download cache spells it. #}
{% macro short_model(name) -%}
    regexp_extract(
        regexp_replace({{ name }}, '([/\\]snapshots[/\\]\w+)?[/\\]*$', ''), '(?s)^(?:.*(?:[/\\]|--))?(.*)$', 1
    )
{%- endmacro %}

{# An MLPerf model without its accuracy tier. #}
{% macro network(model) -%}
    regexp_replace({{ model }}, '-9\d(\.\d+)?$', '')
{%- endmacro %}

{# The measured or target latency, in a row of `runs`, that a row of `limits` applies to. #}
{% macro limited_latency_ns(prefix) -%}
    case limits.metric
        {%- for metric in ('ttft', 'tpot', 'latency') %}
        when '{{ metric }}' then runs.{{ prefix }}_{{ metric }}_ns
        {%- endfor %}
    end
{%- endmacro %}

{# What a served model is known by, in any tuning or precision. A distilled one is another. #}
{% macro served_model_key(name) -%}
    regexp_replace(
        regexp_replace(
            lower({{ short_model(name) }}),
            '^meta|([-_. ]?(chat|instruct|hf|v0\.?1|0528|(nv|mx)?(fp|bf|int)\d+|w\d+a\d+|awq|gptq|kv|dynamic|quantized))+$',
            '', 'g'
        ),
        '[^\pL\pN]', '', 'g'
    )
{%- endmacro %}

{# A precision as a label spells it, without its vendor's number format: nvfp4 is fp4. #}
{% macro plain_precision(name) -%}
    regexp_replace(replace(replace(lower({{ name }}), 'bfloat', 'bf'), 'float', 'fp'), '^(nv|mx)fp', 'fp')
{%- endmacro %}
