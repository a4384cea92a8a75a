with revisions as (
    select * from {{ ref('mlperf_revisions') }}
),

files as (
    select * from {{ ref('stg_mlperf__files') }}
    union all by name
    select
        release,
        revision,
        summary_name as path,
        'summary' as role,
        summary_sha256 as sha256
    from {{ ref('stg_mlperf__commits') }}
    where summary_sha256 is not null
)

select files.*
from files
semi join revisions using (release, revision)
