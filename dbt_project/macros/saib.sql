{# What LLM and vision rows share: their upload, and the device that ran them. #}
{% macro saib_rows(table) -%}
select
    rows.* replace (lower(rows.payload_hash) as payload_hash),
    uploads.upload_id,
    uploads.ledger_position,
    uploads.is_retracted,
    -- "Apple MPS" and "CPU" name no chip, so take it from the CPU column.
    if(lower(rows.accelerator) in ('apple mps', 'mps', 'cpu'), rows.cpu, rows.accelerator) as device
from {{ source('saib', table) }} as rows
inner join {{ ref('stg_saib__uploads') }} as uploads using (sha256)
{%- endmacro %}

{# A published body beats its result file, as users correct names while publishing, and both beat
   the rounded table. Of two in one form, the later is a correction. #}
{% macro best_sighting_first() -%}
    order by
        payload_hash is null, duration_s is null, saib_version is null,
        if(payload_hash is null, 0, ledger_position) desc, sha256, source_row
{%- endmacro %}

{# One row per run. Each form lacks something that another has, so each column takes its best value,
   but only from sightings that agree with the best one on the comparable group. #}
{% macro merged_sightings(sightings) -%}
select
    run_id,
    any_value(columns(* exclude (run_id)) {{ best_sighting_first() }})
from (
    select
        *,
        count(*) over (partition by run_id) as sightings
    from {{ sightings }}
    where not is_retracted
    qualify group_id = first_value(group_id) over (partition by run_id {{ best_sighting_first() }})
)
group by run_id
{%- endmacro %}

{# Ranks the accelerators of each comparable group by the median of `rate`. #}
{% macro saib_leaderboard(runs, group_columns, rate, unit, extra_columns=[]) -%}
select
    group_id,
    {{ group_columns | join(', ') }},
    accelerator,
    count(*) as runs,
    count(*) = 1 as is_single_run,
    median({{ rate }}) as median_{{ unit }},
    min({{ rate }}) as min_{{ unit }},
    max({{ rate }}) as max_{{ unit }},
    {%- for column in extra_columns %}
    {{ column }},
    {%- endfor %}
    list(distinct cpu order by cpu) filter (cpu is not null) as cpus,
    max(benchmark_date) as benchmark_date,
    'C' as confidence,
    -- Runs that name no accelerator may be of different ones, so they get no rank.
    case when accelerator is not null then rank() over (
        partition by group_id order by accelerator is null, median({{ rate }}) desc
    ) end as rank,
    count(*) filter (renames <> []) as renamed_results
from {{ runs }}
group by group_id, {{ group_columns | join(', ') }}, accelerator
{%- endmacro %}
