{{ config(meta={'parameters': 'typed_host'}) }}

with names as (
    select
        server_name,
        unnest(list_append(former_names, server_name)) as name,
        {{ host_key('typed_host') }} as host_key
    from {{ ref('gpu_servers') }}
)

select distinct server_name
from names
where {{ is_same_host('name', 'host_key') }}
qualify rank() over (order by name = server_name desc, name = host_key desc) = 1
