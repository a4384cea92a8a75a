with days as (
    select distinct
        sha256,
        listed_on
    from {{ source('rentals', 'offers') }}
)

select
    files.*,
    days.listed_on,
    -- Such a file would stay the newest, whatever came after it.
    days.listed_on > files.retrieved_at::date + 1 as is_misdated
from ({{ fetched_files('rentals') }}) as files
left join days using (sha256)
