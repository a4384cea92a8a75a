with uploads as (
    select * from {{ ref('stg_uploads__uploads') }}
    where not (is_retracted or is_attached or is_mended)
),

-- What is wrong with a revision stops mattering once a later one is current.
commits as (
    select
        commits.*,
        commits.release || '@' || left(commits.revision, 8) as label
    from {{ ref('stg_mlperf__commits') }} as commits
    left join {{ ref('mlperf_revisions') }} as revisions
        on commits.release = revisions.release and revisions.is_current
    left join {{ ref('stg_mlperf__commits') }} as good
        on (revisions.release, revisions.revision) = (good.release, good.revision)
    where commits.last_sequence >= coalesce(good.last_sequence, 0)
),

mlperf_problems as (
    select
        files.release,
        files.revision,
        files.path,
        rejections.* exclude (sha256)
    from {{ ref('stg_mlperf__files') }} as files
    inner join {{ ref('stg_mlperf__rejections') }} as rejections using (sha256)
    union all by name
    select
        release,
        revision,
        result_path as path,
        'the logs in this folder give no result for its scenario' as reason
    from {{ ref('stg_mlperf__tree_rows') }}
    anti join {{ ref('int_mlperf__completed_rows') }} using (release, revision, result_path)
)

-- A refused order table has its rejection once for each order in it.
select distinct
    uploads.upload_id as input_id,
    uploads.route as source,
    uploads.file_name,
    rejections.source_row,
    rejections.column_name,
    coalesce(rejections.reason, uploads.refusal) as reason,
    uploads.received_at
from uploads
left join {{ ref('stg_uploads__rejections') }} as rejections using (sha256)
where coalesce(rejections.reason, uploads.refusal) is not null
union all
select
    commits.label as input_id,
    'mlperf' as source,
    mlperf_problems.path as file_name,
    mlperf_problems.source_row,
    mlperf_problems.column_name,
    mlperf_problems.reason,
    commits.retrieved_at as received_at
from mlperf_problems
inner join commits using (release, revision)
union all
select * from {{ ref('stg_mlperf_training__rejections') }}
union all
select * from {{ ref('stg_rentals__rejections') }}
union all
select * from {{ ref('stg_inferencex__rejections') }}
