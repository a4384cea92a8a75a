{{ config(meta={'parameters': 'typed_host'}) }}

select server_name
from (
    select
        server_name,
        {{ host_key('typed_host') }} as host_key,
        server_name = host_key as is_exact
    from {{ ref('gpu_servers') }}
)
where {{ is_same_host('server_name', 'host_key') }}
qualify is_exact or not bool_or(is_exact) over ()
