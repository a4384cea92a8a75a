with orders as (
    select
        lower(lines.order_name) as order_key,
        min(lines.order_name) as order_name,
        string_agg(distinct lines.vendor, ', ' order by lines.vendor) as vendor,
        count(*) as servers,
        {%- for status in ('accepted', 'refused', 'untested', 'retired') %}
        count(*) filter (servers.status = '{{ status }}') as {{ status }},
        {%- endfor %}
        count(*) filter (servers.rules_waived <> []) as with_waivers,
        arg_max(lines.upload_id, lines.ledger_position) as upload_id
    from {{ ref('int_orders__lines') }} as lines
    inner join {{ ref('gpu_servers') }} as servers using (server_name)
    group by order_key
),

problems as (
    select
        lower(order_name) as order_key,
        min(order_name) as order_name,
        arg_min(upload_id, ledger_position) as upload_id,
        arg_min(
            concat('upload ', upload_id, ', row ' || source_row, ': ', reason),
            (ledger_position, source_row, reason)
        ) || if(count(*) > 1, format(', and {} more', count(*) - 1), '') as problem
    from {{ ref('int_orders__rejections') }}
    where order_name is not null
    group by order_key
)

select
    coalesce(orders.order_name, problems.order_name) as order_name,
    orders.vendor,
    {%- for column in ('servers', 'accepted', 'refused', 'untested', 'with_waivers', 'retired') %}
    coalesce(orders.{{ column }}, 0) as {{ column }},
    {%- endfor %}
    coalesce(orders.upload_id, problems.upload_id) as upload_id,
    problems.problem,
    problems.problem is null and orders.accepted = orders.servers as is_accepted
from orders
full join problems using (order_key)
