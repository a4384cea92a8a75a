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

{# Rows for `rejected_inputs`: the `rejections` of the files of each release's latest commit. #}
{% macro fetched_rejections(name, rejections) -%}
select
    '{{ name }} ' || files.release || '@' || left(files.revision, 8) as input_id,
    '{{ name }}' as source,
    files.path as file_name,
    rejections.source_row,
    rejections.column_name,
    rejections.reason,
    files.retrieved_at as received_at
from {{ ref('stg_' ~ name ~ '__files') }} as files
inner join {{ rejections }} as rejections using (sha256)
where files.is_latest
{%- endmacro %}
