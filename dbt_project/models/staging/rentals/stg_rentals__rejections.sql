with problems as (
    select * from {{ source('rentals', 'rejections') }}
    union all by name
    select distinct
        sha256,
        'its date, ' || listed_on || ', is after the day when it was fetched' as reason
    from {{ ref('stg_rentals__files') }}
    where is_latest and is_misdated
)

{{ fetched_rejections('rentals', 'problems') }}
