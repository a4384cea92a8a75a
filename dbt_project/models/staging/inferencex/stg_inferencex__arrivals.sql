with fetched as (
    select
        revision as sha256,
        release,
        repo || '?model=' || release as origin,
        fetched_at as received_at,
        sequence as position
    from {{ source('inferencex', 'revisions') }}
),

sizes as (
    select
        fetched.release as series,
        fetched.position,
        count(*) as size
    from fetched
    inner join {{ ref('stg_inferencex__points') }} using (sha256)
    group by all
)

select
    fetched.*,
    case
        when 2 * sizes.size < sizes.usual_size
            then format(
                'it has lost most of its rows: {} where {} are usual', sizes.size, sizes.usual_size
            )
    end as skipped_as
from fetched
left join ({{ with_usual_size('sizes') }}) as sizes
    on (fetched.release, fetched.position) = (sizes.series, sizes.position)
union all by name
select
    sha256,
    upload_id,
    file_name as origin,
    received_at,
    ledger_position as position
from ({{ staged_uploads('inferencex_saved') }})
where not is_retracted
