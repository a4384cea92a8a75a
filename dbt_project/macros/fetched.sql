{# One row per release and commit of a fetched source, readable or not. #}
{% macro fetched_commits(name) -%}
select
    * exclude (sequence, fetched_at),
    sequence as last_sequence,
    min(fetched_at) over (partition by release, revision) as retrieved_at,
    sequence = max(sequence) over (partition by release) as is_latest
from {{ source(name, 'revisions') }}
-- A commit is recorded again when its logs arrive, so its last entry is the fullest.
qualify row_number() over (partition by release, revision order by sequence desc) = 1
{%- endmacro %}

{# One row per file of each of those commits, its summary included. #}
{% macro fetched_files(name) -%}
with commits as ({{ fetched_commits(name) }})

select
    commits.*,
    files.path,
    files.role,
    files.owner_path,
    files.file_sha256 as sha256
from commits
inner join {{ source(name, 'tree_files') }} as files on commits.manifest_sha256 = files.sha256
union all by name
select
    *,
    summary_name as path,
    'summary' as role,
    summary_sha256 as sha256
from commits
where summary_sha256 is not null
{%- endmacro %}

{# Adds `usual_size` to `sizes`, which has a `series`, a `position` in it and a `size`. What is under
   half of that has lost most of its rows. It is null where the series is too small to tell, or stays
   that small. #}
{% macro with_usual_size(sizes) -%}
{%- set lasting_positions = 4 %}
{%- set few_rows = 5 %}
select
    *,
    greatest(
        size,
        quantile_disc(size, 0.5) over earlier,
        -- In a young series, a loss or two would already be the median.
        case when count(*) over earlier < 2 * {{ lasting_positions }} then max(size) over recent end
    ) as earlier_size,
    count(*) over onward = {{ lasting_positions }}
    and 2 * max(size) over onward < earlier_size as has_shrunk,
    case when earlier_size > {{ few_rows }} and not has_shrunk then earlier_size end as usual_size
from {{ sizes }}
window
    in_order as (partition by series order by position),
    earlier as (in_order rows between 14 preceding and 1 preceding),
    recent as (in_order rows between {{ lasting_positions - 1 }} preceding and 1 preceding),
    onward as (in_order rows between current row and {{ lasting_positions - 1 }} following)
{%- endmacro %}

{# Rows for `rejected_inputs`: what could not be read of the files of each release's latest commit
   and, with `skips_files`, each one's `skipped_as`. #}
{% macro fetched_rejections(name, skips_files=false) -%}
with files as (
    select * from {{ ref('stg_' ~ name ~ '__files') }}
    where is_latest
),

problems as (
    select * from files
    inner join {{ source(name, 'rejections') }} using (sha256)
    {%- if skips_files %}
    union all by name
    select *, skipped_as as reason from files
    where skipped_as is not null
    {%- endif %}
)

select
    '{{ name }} ' || release || '@' || left(revision, 8) as input_id,
    '{{ name }}' as source,
    path as file_name,
    source_row,
    column_name,
    reason,
    retrieved_at as received_at
from problems
{%- endmacro %}

{# One row per result that a step between `revisions` added or removed, and per field of the JSON
   `published` in `history` that it changed. #}
{% macro result_changes(revisions, history) -%}
with steps as (
    select
        release,
        revision_number,
        previous_revision as from_revision,
        revision as to_revision
    from {{ revisions }}
    where previous_revision is not null
),

compared as (
    select
        steps.*,
        history.result_id,
        history.result_path,
        any_value(history.published) filter (history.revision = steps.from_revision) as old_row,
        any_value(history.published) filter (history.revision = steps.to_revision) as new_row
    from steps
    inner join {{ history }} as history
        on
            steps.release = history.release
            and history.revision in (steps.from_revision, steps.to_revision)
    group by all
    having old_row::varchar is distinct from new_row::varchar
),

fields as (
    select
        *,
        case
            when old_row is null then 'added'
            when new_row is null then 'removed'
            else 'changed'
        end as change,
        unnest(if(change = 'changed', json_keys(new_row), [null])) as field
    from compared
)

select
    * exclude (old_row, new_row),
    old_row ->> field as old_value,
    new_row ->> field as new_value
from fields
-- A change of Location is only a change of link: its path already identifies the result.
where field is null or (field <> 'Location' and old_value is distinct from new_value)
{%- endmacro %}
