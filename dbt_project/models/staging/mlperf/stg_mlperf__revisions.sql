select * from {{ source('mlperf', 'revisions') }}
