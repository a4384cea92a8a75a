{% macro host_key(host) -%}
    rtrim(lower(trim({{ host }})), '.')
{%- endmacro %}

{# A host name without its domain. An IP address has none. #}
{% macro short_host(key) -%}
    case
        when regexp_full_match({{ key }}, '[\d.]+') then {{ key }}
        else split_part({{ key }}, '.', 1)
    end
{%- endmacro %}

{# True if two host keys can name one server: node1.a.org matches node1, but not node1.b.org. #}
{% macro is_same_host(one, other) -%}
    ({{ one }} in ({{ other }}, {{ short_host(other) }}) or {{ other }} = {{ short_host(one) }})
{%- endmacro %}

{# Each distinct `host` of the query `hosts`, with the server that it names among `servers`.
   A name with a domain and one without are the same server, unless two domains share the name.
   A former name stands for the renamed server; `own_name` is the match before that. #}
{% macro matched_hosts(
    hosts, servers='(select null::varchar as server_name limit 0)', follows_renames=true
) -%}
with typed as (
    select distinct
        host,
        {{ host_key('host') }} as host_key,
        {{ short_host('host_key') }} as short_name
    from ({{ hosts }})
    where host is not null
),

known as (
    select distinct server_name from {{ servers }}
    {%- if follows_renames %}
    union
    select former_name from {{ former_names() }}
    {%- endif %}
),

domains as (
    select
        {{ short_host('host_key') }} as short_name,
        case when count(*) = 1 then min(host_key) end as only_name,
        case
            when count(*) filter (is_known) = 1 then min(host_key) filter (is_known)
        end as only_known_name
    from (
        select host_key, bool_or(is_known) as is_known
        from (
            select server_name as host_key, true as is_known from known
            union all
            select host_key, false as is_known from typed
        )
        group by host_key
    )
    where host_key <> {{ short_host('host_key') }}
    group by all
)

select
    typed.host,
    coalesce(
        exact.server_name,
        case when domains.only_name is not null then bare.server_name end,
        case
            when typed.host_key = typed.short_name
                then coalesce(domains.only_known_name, domains.only_name)
        end,
        typed.host_key
    ) as own_name,
    {%- if follows_renames %}
    coalesce(
        (select min(former.server_name) from {{ former_names() }} as former where former_name = own_name),
        own_name
    ) as server_name,
    {%- else %}
    own_name as server_name,
    {%- endif %}
    typed.host_key = domains.short_name and domains.only_name is null as is_ambiguous
from typed
left join known as exact on typed.host_key = exact.server_name
left join known as bare on typed.short_name = bare.server_name
left join domains using (short_name)
{%- endmacro %}

{# `matched_hosts` against the tested servers, with each one's chip and GPU count. #}
{% macro resolved_hosts(hosts) -%}
select
    matched.host,
    matched.server_name,
    servers.accelerator,
    nullif(servers.gpus, 0) as gpus
from ({{ matched_hosts(hosts, ref('int_gpu__hosts')) }}) as matched
left join {{ ref('int_gpu__hosts') }} as servers using (server_name)
{%- endmacro %}

{# True for a name that installers give to any machine. #}
{% macro is_default_name(key) -%}
    regexp_full_match(
        {{ short_host(key) }},
        'localhost\d?|127\.0\.0\.1|\(?none\)?|unknown|host(name)?|server|linux|live(cd|usb)?'
        || '|(ubuntu|debian|centos|rocky|alma|rhel|fedora|arch|suse)(linux|-server|-desktop|-live)?'
    )
{%- endmacro %}

{# Common table expressions of a recursive query that end in `renames`: each name of `tested` whose
   last cards all turn up later under another, with the machine's name now. A server that had other
   cards before has only been given these. #}
{% macro renamed_servers(tested) -%}
cards as (
    select
        tested.tested_as as name,
        tested.report_id,
        coalesce(
            devices.real_uuid, case when devices.is_known_by_serial then devices.serial end
        ) as card
    from {{ tested }} as tested
    inner join {{ ref('stg_gpu_tests__devices') }} as devices using (report_id)
    where card is not null and not {{ is_default_name('name') }}
),

sharing_names as (
    select distinct unnest(list(distinct name)) as name from cards
    group by card
    having min(name) <> max(name)
),

listings as (
    select
        tested.tested_as as name,
        any_value(runs.batch) as batch,
        any_value(runs.dated_by not in ('upload', 'doubtful')) as is_dated,
        any_value(runs.tested_at) as tested_at,
        any_value(runs.last_arrival.received_at) as received_at,
        list(cards.card) filter (cards.card is not null) as shown,
        -- A test of up to half of the GPUs does not say which the server has.
        2 * len(shown) > max(len(shown)) over (partition by tested.tested_as) as is_full
    from {{ tested }} as tested
    semi join sharing_names on tested.tested_as = sharing_names.name
    inner join {{ ref('stg_gpu_tests__runs') }} as runs using (report_id)
    left join cards on tested.report_id = cards.report_id and tested.tested_as = cards.name
    group by tested.tested_as, tested.report_id
),

timed as (
    select
        *,
        bool_or(is_dated and is_full) over (partition by name) as has_dates,
        case when not has_dates then received_at when is_dated then tested_at end as seen_at,
        arg_min(shown, (tested_at, shown)) filter (is_full) over (partition by name) as first_cards
    from listings
),

lives as (
    select
        name,
        bool_or(has_dates) as has_dates,
        max(seen_at) as last_seen_at,
        max(batch) as last_batch,
        max(batch) filter (not is_dated) as last_undated_batch,
        arg_max(shown, (tested_at, shown)) filter (is_full) as last_cards,
        list_distinct(flatten(list(shown))) as all_cards
    from timed
    group by name
),

finds as (
    select
        old.name as former_name,
        new.name as server_name,
        max(new.seen_at) as seen_at
    from (select *, unnest(last_cards) as card from lives) as old
    inner join (select *, unnest(shown) as card from timed) as new using (card)
    where
        new.seen_at > old.last_seen_at and list_has_any(new.first_cards, old.all_cards)
        -- Files without dates have an order only between batches.
        and ((new.has_dates and old.has_dates) or new.batch > old.last_batch)
    group by old.name, new.name
    having
        count(distinct card) = any_value(len(old.last_cards))
        and (max(old.last_undated_batch) > max(new.batch)) is not true
),

heirs as (
    select former_name, arg_max(server_name, (seen_at, server_name)) as server_name
    from finds
    group by former_name
),

chains (former_name, server_name) as (
    select * from heirs
    union all
    select chains.former_name, heirs.server_name
    from chains inner join heirs on chains.server_name = heirs.former_name
),

renames as (
    select * from chains
    where server_name not in (select heirs.former_name from heirs)
)
{%- endmacro %}

{# One row per former name of a server. #}
{% macro former_names() -%}
    (
        select distinct former_name, server_name from {{ ref('int_gpu__placements') }}
        where former_name is not null
    )
{%- endmacro %}

{% macro former_names_by_server() -%}
    select server_name, list(former_name order by former_name) as former_names
    from {{ former_names() }}
    group by server_name
{%- endmacro %}

{# Whether a server counts in the yardstick for others. #}
{% macro is_in_service(server_name) -%}
    {{ server_name }} not in (
        select retired.server_name from {{ ref('int_gpu__retirements') }} as retired
    )
{%- endmacro %}
