{{ config(materialized='quick_table') }}

select
    release,
    revision,
    repo,
    tree_url,
    is_official,
    is_excerpt,
    summary_name,
    summary_sha256,
    manifest_sha256,
    sequence as last_sequence,
    min(fetched_at) over (partition by release, revision) as retrieved_at
from {{ source('mlperf', 'revisions') }}
-- A commit is recorded again when its logs arrive, so its last entry is the fullest.
qualify row_number() over (partition by release, revision order by sequence desc) = 1
