with retractions as (
    select * from {{ ref('retractions') }}
    where is_in_force
),

files as (
    select distinct
        upload_id,
        unnest([upload_id, evidence_id]) as target_id
    from {{ ref('uploads') }}
    left join {{ ref('upload_contents') }} using (upload_id)
    -- Leave out orders: they are not tests, and may belong to another vendor.
    anti join {{ ref('stg_orders__uploads') }} using (upload_id)
),

-- One test of a file may be withdrawn for its own host alone.
hosts as (
    select
        retractions.* exclude (host),
        uploads.sha256,
        uploads.file_name,
        unnest(coalesce(
            nullif(list_distinct([coalesce(retractions.host, tests.host, tests.hostname)]), []),
            nullif(uploads.hosts, []),
            [null]
        )) as host
    from retractions
    inner join files using (target_id)
    inner join {{ ref('uploads') }} as uploads using (upload_id)
    left join {{ ref('stg_gpu_tests__sightings') }} as tests
        on retractions.target_id = tests.report_id
),

matched as (
    {{ matched_hosts('select host from hosts', ref('gpu_servers')) }}
)

-- A log without a host belongs to the server that has its GPUs.
select
    coalesce(matched.server_name, roster.server_name) as server_name,
    hosts.target_id,
    min(hosts.file_name) as file_name,
    min(hosts.reason) as reason,
    hosts.retracted_at
from hosts
left join matched using (host)
left join {{ ref('stg_gpu_tests__listed_gpus') }} as gpus using (sha256)
left join {{ ref('int_gpu__roster') }} as roster on gpus.real_uuid = roster.gpu_id
where coalesce(matched.server_name, roster.server_name) is not null
group by all
