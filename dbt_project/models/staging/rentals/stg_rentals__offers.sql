-- Upstream drops old snapshots and rewrites recent ones, so a day is looked for in every commit.
with last_files as (
    select * from {{ ref('stg_rentals__files') }}
    where not is_misdated
    qualify row_number() over (
        partition by listed_on order by last_sequence desc, role = 'summary' desc, path asc
    ) = 1
)

select
    offers.*,
    last_files.release,
    last_files.revision,
    last_files.last_sequence + 1 as revision_number,
    {{ source_link('last_files.tree_url', 'last_files.path') }} as file_url
from {{ source('rentals', 'offers') }} as offers
inner join last_files using (sha256)
