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
),

compared as (
    {{ with_usual_size('sizes') }}
)

select
    fetched.*,
    case
        when 2 * compared.size < compared.usual_size
            then format(
                'it has lost most of its rows: {} where {} are usual',
                compared.size, compared.usual_size
            )
    end as skipped_as
from fetched
left join compared on (fetched.release, fetched.position) = (compared.series, compared.position)
union all by name
select
    sha256,
    upload_id,
    file_name as origin,
    received_at,
    ledger_position as position
from ({{ staged_uploads('inferencex_saved') }})
where not is_retracted
