select * from {{ source('inferencex', 'points') }}
union all
select * from {{ source('inferencex_saved', 'points') }}
anti join {{ source('inferencex', 'revisions') }} as fetched on sha256 = fetched.revision
