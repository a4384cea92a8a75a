with retirements as (
    select * from {{ ref('stg_gpu_tests__retirements') }}
    where not is_retracted
),

hosts as (
    {{ matched_hosts('select host from retirements', ref('int_gpu__placements')) }}
),

-- A name that only an order still has is a server of its own.
named as (
    select
        retirements.*,
        if(
            hosts.own_name in (
                select lines.server_name from {{ ref('int_orders__lines') }} as lines
            ),
            hosts.own_name, hosts.server_name
        ) as server_name
    from retirements
    inner join hosts using (host)
)

-- An old log that is handed in late does not put a server back into service.
select
    named.server_name,
    named.retirement_id,
    named.retired_at,
    named.reason
from named
anti join {{ ref('int_gpu__timeline') }} as tests
    on
        named.server_name = tests.server_name
        and least(tests.tested_at, tests.received_at) > named.retired_at
qualify row_number() over (
    partition by named.server_name order by named.retired_at desc, named.retirement_id asc
) = 1
