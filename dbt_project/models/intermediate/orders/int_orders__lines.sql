with names as (
    {{ accelerator_names([('stg_orders__lines', 'accelerator')]) }}
),

-- A host whose row was rejected is in its order all the same.
mentions as (
    select
        *,
        false as is_unread
    from {{ ref('stg_orders__lines') }}
    union all by name
    select
        upload_id,
        ledger_position,
        order_name,
        host,
        true as is_unread
    from {{ ref('int_orders__rejections') }}
    where order_name is not null and host is not null
),

hosts as (
    {{ matched_hosts('select host from mentions', ref('int_gpu__placements')) }}
),

-- A renamed machine meets the rows of one of its names alone: its present one, if that has any.
matched as (
    select
        host,
        if(
            own_name = arg_max(own_name, (own_name = hosts.server_name, own_name))
                over (partition by hosts.server_name),
            hosts.server_name, own_name
        ) as server_name
    from hosts
)

-- A later upload amends an order, server by server.
select
    arg_min(mentions.order_name, (mentions.ledger_position, mentions.order_name))
        over (partition by lower(mentions.order_name)) as order_name,
    matched.server_name,
    mentions.host as hostname,
    coalesce(names.accelerator, mentions.accelerator) as accelerator,
    lower(mentions.sold_on_result_id) as sold_on_result_id,
    mentions.* exclude (sha256, order_name, host, accelerator, sold_on_result_id)
from mentions
inner join matched using (host)
left join names on mentions.accelerator = names.name
qualify row_number() over (
    partition by lower(mentions.order_name), matched.server_name
    order by
        (not mentions.is_unread, mentions.ledger_position, mentions.source_row, mentions.host) desc
) = 1
