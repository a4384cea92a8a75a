with recursive runs as (
    select * from {{ ref('stg_gpu_tests__runs') }}
),

given as (
    select
        report_id,
        unnest(given_hosts) as host,
        {{ short_host(host_key('host')) }} as short_name
    from runs
    where node_count > 1
),

-- A multi-node log may name pods, so it also counts for the tested server given with --host.
stated as (
    select
        runs.report_id,
        coalesce(namesakes.own_name, runs.stated_hostname) as hostname,
        runs.gpu_count as gpus
    from runs
    left join {{ ref('int_gpu__namesakes') }} as namesakes using (report_id)
    where runs.node_count = 1
    union all
    select
        coalesce(nodes.report_id, given.report_id) as report_id,
        coalesce(given.host, nodes.hostname) as hostname,
        nodes.gpus
    from {{ ref('stg_gpu_tests__nodes') }} as nodes
    full join given
        on nodes.report_id = given.report_id and lower(nodes.hostname) = given.short_name
    where nodes.hostname is not null or given.short_name in (
        select {{ short_host(host_key('stated_hostname')) }} from runs
    )
),

-- Some tools drop the domain, so short and full host names must be matched.
matched as (
    {{ matched_hosts('select hostname as host from stated', follows_renames=false) }}
),

named as (
    select
        stated.*,
        nullif(matched.server_name, '') as server_name,
        {{ short_host("nullif(matched.server_name, '')") }} as short_name,
        short_name is null or matched.is_ambiguous is true as is_unplaced
    from stated
    left join matched on stated.hostname = matched.host
),

sightings as (
    select
        named.report_id,
        named.short_name,
        named.is_unplaced,
        devices.real_uuid as gpu_uuid,
        runs.tested_at,
        min(devices.real_uuid) over (partition by named.report_id) as first_uuid,
        case
            when not named.is_unplaced
                then {
                    'server_name': named.server_name,
                    'hostname': named.hostname,
                    'tested_at': runs.tested_at
                }
        end as place
    from named
    inner join runs using (report_id)
    inner join {{ ref('stg_gpu_tests__devices') }} as devices using (report_id)
    where devices.real_uuid is not null
),

-- A log that names no host takes the one that most of its GPUs were seen in, nearest in time.
neighbours as (
    select
        *,
        last_value(place ignore nulls) over history as earlier,
        first_value(place ignore nulls) over (
            history rows between current row and unbounded following
        ) as later,
        first_value((tested_at, first_uuid)) over history as origin
    from sightings
    where
        gpu_uuid in (
            select nameless.gpu_uuid from sightings as nameless
            where nameless.is_unplaced
        )
    window history as (partition by gpu_uuid order by tested_at, report_id)
),

votes as (
    select
        report_id,
        case
            when earlier is null or later.tested_at - tested_at < tested_at - earlier.tested_at
                then later
            else earlier
        end as nearest,
        count(nearest) over (partition by report_id, nearest['server_name']) as gpus,
        short_name,
        origin
    from neighbours
    where is_unplaced
),

by_uuid as (
    select
        report_id,
        arg_max(nearest, (gpus, nearest)) filter (
            short_name is null or short_name = {{ short_host('nearest.server_name') }}
        ) as place,
        'unnamed-' || left(sha256(min(origin)[2]), 8) as made_up_name
    from votes
    group by report_id
),

placed as (
    select
        named.report_id,
        named.gpus,
        coalesce(named.hostname, by_uuid.place.hostname) as hostname,
        coalesce(by_uuid.place.server_name, named.server_name, by_uuid.made_up_name) as server_name
    from named
    left join by_uuid using (report_id)
),

serials as (
    select
        devices.serial,
        list(distinct placed.server_name) as servers,
        min(placed.hostname) as hostname
    from {{ ref('stg_gpu_tests__devices') }} as devices
    inner join placed using (report_id)
    where devices.serial is not null and placed.server_name is not null
    group by devices.serial
),

-- Serials repeat between cards, so they place a report only if they all point to one server.
by_serial as (
    select
        devices.report_id,
        min(serials.servers[1]) as server_name,
        min(serials.hostname) as hostname
    from {{ ref('stg_gpu_tests__devices') }} as devices
    inner join serials using (serial)
    group by devices.report_id
    having max(len(serials.servers)) = 1 and count(distinct serials.servers[1]) = 1
),

tested as (
    select
        placed.report_id,
        coalesce(placed.server_name, by_serial.server_name, 'unnamed-' || left(placed.report_id, 8))
            as tested_as,
        min(if(placed.server_name is null, by_serial.hostname, placed.hostname)) as hostname,
        max(placed.gpus) as gpus
    from placed
    left join by_serial using (report_id)
    group by all
),

{{ renamed_servers('tested') }}

select
    tested.report_id,
    coalesce(renames.server_name, tested.tested_as) as server_name,
    min(tested.hostname) as hostname,
    max(tested.gpus) as gpus,
    min(renames.former_name) as former_name
from tested
left join renames on tested.tested_as = renames.former_name
group by all
