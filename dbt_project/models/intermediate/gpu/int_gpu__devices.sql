{%- set following = 'rows between current row and unbounded following' -%}
{%- set limits = ('power_limit_w', 'default_power_limit_w', 'max_graphics_clock_mhz',
    'max_memory_clock_mhz', 'locked_graphics_clock_mhz', 'locked_memory_clock_mhz') -%}
{%- set scores = ('synthetic', 'mixed', 'compute', 'stability', 'thermal_sustain', 'power_sustain',
    'interconnect', 'composite') -%}

with sightings as (
    select
        devices.report_id,
        devices.index,
        devices.gpu_index,
        devices.stated_uuid,
        devices.real_uuid,
        devices.serial,
        case when devices.is_known_by_serial then devices.serial end as serial_id,
        timeline.server_name,
        timeline.report_number,
        timeline.tested_at,
        timeline.timing.batch,
        -- A report with another chip is from another machine, so keep its slots separate.
        timeline.server_name || if(timeline.shows_other_chip, '/' || devices.report_id, '')
            as machine,
        -- A card is known by its UUID or, on a machine whose serials name one card each, by its
        -- serial.
        count(serial_id) over (partition by machine) > 0 as goes_by_serial,
        if(goes_by_serial, serial_id, devices.real_uuid) as card_id
    from {{ ref('stg_gpu_tests__devices') }} as devices
    inner join {{ ref('int_gpu__timeline') }} as timeline using (report_id)
),

cards as (
    select
        machine,
        card_id,
        max(serial) as serial
    from sightings
    where card_id is not null and serial is not null
    group by all
),

serials as (
    select
        machine,
        serial,
        min(card_id) as card_id
    from cards
    group by all
    having count(*) = 1
),

slots as (
    select
        *,
        case when card_id is not null then { 'id': card_id, 'time': tested_at, 'batch': batch } end
            as seen,
        last_value(seen ignore nulls) over slot as last_seen,
        first_value(seen ignore nulls) over (slot {{ following }}) as next_seen,
        coalesce(
            last_value(serial ignore nulls) over slot,
            first_value(serial ignore nulls) over (slot {{ following }})
        ) as slot_serial
    from sightings
    where
        machine in (
            select nameless.machine from sightings as nameless
            where nameless.card_id is null
        )
    window slot as (partition by machine, gpu_index order by report_number, index)
),

-- A GPU without that is the card with its serial, else the card that was last or next seen in
-- its slot, else it is known by its position.
matches as (
    select
        slots.report_id,
        slots.index,
        -- The kit lists the cards after it has tested them, so after a swap the next list is right.
        slots.goes_by_serial and slots.next_seen.batch = slots.batch and (
            slots.last_seen.batch <> slots.batch
            or slots.next_seen.time - slots.tested_at < slots.tested_at - slots.last_seen.time
        ) as goes_with_next,
        coalesce(
            slots.card_id,
            serials.card_id,
            case
                when slots.gpu_index is null then null
                when
                    slots.last_seen is not null and goes_with_next is not true
                    and (slots.serial <> earlier.serial) is not true
                    then slots.last_seen.id
                when (slots.serial <> later.serial) is not true then slots.next_seen.id
            end
        ) as matched_id,
        slots.machine || '/gpu' || slots.gpu_index || coalesce('/' || slots.slot_serial, '')
            as position,
        row_number() over (
            partition by slots.report_id, matched_id
            order by slots.card_id is null, serials.card_id is null, slots.index
        ) = 1 as is_best_match,
        count(*) over (partition by slots.report_id, trim(slots.stated_uuid)) = 1
        and not contains(slots.stated_uuid, '/gpu')
        and regexp_matches(slots.stated_uuid, '^GPU-[0-9a-f-]+$') as has_distinct_placeholder
    from slots
    left join serials using (machine, serial)
    left join cards as earlier
        on slots.machine = earlier.machine and slots.last_seen.id = earlier.card_id
    left join cards as later on slots.machine = later.machine and slots.next_seen.id = later.card_id
),

-- Some tools do not name the chip, so take it from the server's other reports.
inherited as (
    select
        timeline.report_id,
        arg_max(others.first_accelerator, (others.nodes = 1, others.report_number)) as accelerator
    from {{ ref('int_gpu__timeline') }} as timeline
    inner join {{ ref('seed_gpu_tools') }} as tools using (tool)
    inner join {{ ref('int_gpu__timeline') }} as others using (server_name)
    where not tools.names_its_chip and not others.shows_other_chip
    group by timeline.report_id
),

identities as (
    select
        sightings.report_id,
        sightings.index,
        sightings.gpu_index,
        sightings.serial,
        sightings.server_name,
        sightings.card_id is not null as names_its_card,
        coalesce(sightings.card_id, case when matches.is_best_match then matches.matched_id end)
            as card_uuid,
        coalesce(card_uuid, matches.position, sightings.report_id || '/gpu' || sightings.index)
            as gpu_id,
        coalesce(
            card_uuid,
            case when matches.has_distinct_placeholder then sightings.stated_uuid end,
            gpu_id
        ) as gpu_uuid
    from sightings
    left join matches using (report_id, index)
)

select
    devices.* exclude (
        sha256, name, status, gpu_clock_lock_mhz, memory_clock_lock_mhz, gpu_clock_lock_status,
        mixed_efficiency, {{ limits | join(', ') }},
        {{ scores | join('_score, ') }}_score
    ),
    identities.* exclude (report_id, index, card_uuid),
    coalesce(chips.accelerator, inherited.accelerator) as accelerator,
    devices.name as published_accelerator,
    devices.status as gpu_status,
    -- Tools write 0 for a limit or a clock that they could not read.
    {%- for limit in limits %}
    nullif(devices.{{ limit }}, 0) as {{ limit }},
    {%- endfor %}
    nullif(devices.gpu_clock_lock_mhz, 0) as requested_graphics_clock_mhz,
    nullif(devices.memory_clock_lock_mhz, 0) as requested_memory_clock_mhz,
    devices.gpu_clock_lock_status as graphics_clock_lock_status,
    devices.mixed_efficiency as reported_mixed_efficiency,
    {%- for score in scores %}
    devices.{{ score }}_score as reported_{{ score }}_score,
    {%- endfor %}
    identities.card_uuid is not null as is_identified
from {{ ref('stg_gpu_tests__device_readings') }} as devices
inner join identities using (report_id, index)
left join inherited using (report_id)
left join {{ ref('int_gpu__chips') }} as chips using (report_id, index)
