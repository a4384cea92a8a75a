with listings as (
    select
        devices.report_id,
        count(*) as listed_gpus,
        count(devices.real_uuid) as uuids,
        count(devices.serial) as serials,
        min(devices.gpu_index) as first_slot,
        max(devices.gpu_index) + 1 as slots,
        list(distinct names.accelerator order by names.accelerator)
        filter (names.accelerator is not null) as accelerators
    from {{ ref('stg_gpu_tests__devices') }} as devices
    left join {{ ref('int_gpu__accelerator_names') }} as names using (name)
    group by devices.report_id
),

runs as (
    select
        placements.*,
        runs.tool,
        runs.node_count as nodes,
        runs.tested_at,
        runs.dated_by,
        runs.batch,
        runs.last_arrival,
        runs.ramp_step,
        runs.ramp_total,
        nullif(runs.ramp_run_id, '') as ramp_run_id,
        runs.hostname is not null as names_its_host,
        (report_id, lower(placements.hostname)) in (
            select (named.report_id, lower(named.hostname))
            from {{ ref('stg_gpu_tests__nodes') }} as named
        ) as is_named_node,
        listings.listed_gpus,
        listings.first_slot,
        listings.slots,
        case
            when runs.node_count = 1 then coalesce(listings.accelerators, [names.accelerator])
        end as accelerators,
        names.accelerator as first_accelerator,
        (runs.ledger_position, runs.run_number, runs.report_id) as upload_order,
        -- A date shortly after the upload must be local time, so it cannot be used for ordering.
        runs.dated_by not in ('upload', 'doubtful')
        and runs.tested_at <= runs.last_arrival.received_at as is_dated,
        -- When GPUs are lost, the rest are renumbered from 0. So a gap in the numbers, or a load
        -- test of one GPU with its UUID, means that the user chose a subset.
        coalesce(listings.slots > listings.listed_gpus, true) or tools.lists_every_gpu is false
        or (runs.is_load_test and listings.listed_gpus = 1 and listings.uuids = 1) as may_be_picked,
        -- A short diagnostic may name only the GPUs that have errors.
        tools.lists_every_gpu is false and not runs.is_load_test and listings.serials = 0
            as is_partial_list
    from {{ ref('int_gpu__placements') }} as placements
    inner join {{ ref('stg_gpu_tests__runs') }} as runs using (report_id)
    left join {{ ref('seed_gpu_tools') }} as tools using (tool)
    left join listings using (report_id)
    left join {{ ref('int_gpu__accelerator_names') }} as names on runs.gpu_name = names.name
),

chips as (
    select
        runs.*,
        list_transform(
            list_filter(runs.accelerators, lambda chip: chip is not null),
            lambda chip: regexp_replace({{ accelerator_key('chip') }}, '^(nvidia|tesla)+', '')
        ) as chip_keys,
        runs.listed_gpus is not null and exists (
            select 1
            from {{ ref('int_orders__lines') }} as ordered
            where
                ordered.server_name = runs.server_name
                and {{ is_ordered_chip('runs.accelerators[1]', 'ordered.accelerator') }}
        ) as is_as_ordered
    from runs
),

-- The most reliable report decides a server's chip. A report with another chip is taken to be from
-- another machine.
owned as (
    select
        *,
        arg_min(
            nullif(chip_keys, []),
            (not is_as_ordered, listed_gpus is null, not names_its_host, upload_order)
        ) over (partition by server_name) as server_chip_keys,
        coalesce(chip_keys <> [] and not list_has_any(chip_keys, server_chip_keys), false)
            as shows_other_chip,
        coalesce(ramp_run_id is null or ramp_step = max(ramp_step) over ramp, true) as is_counted,
        if(is_dated, tested_at, greatest(tested_at, last_arrival.received_at)) as latest_date
    from chips
    window ramp as (partition by server_name, ramp_run_id)
),

timed as (
    select
        *,
        {
            'is_credible': is_counted and not shows_other_chip and dated_by <> 'doubtful',
            'date': case when is_dated then tested_at end,
            'batch': batch,
            -- A ramp is one test, so its early steps take the date and batch of its last step.
            'latest_date': if(is_counted, latest_date, max(latest_date) over ramp),
            'last_batch': if(is_counted, last_arrival.batch, max(last_arrival.batch) over ramp),
            'log': case when is_counted then last_arrival.sha256 || tool end,
            'run_number': last_arrival.run_number
        } as timing,
        -- To list reports in one order, an undated one goes before all that came in later batches.
        if(is_dated, tested_at, least(tested_at, min(tested_at) over (
            machine order by batch range between 1 following and unbounded following
        ))) as assumed_date,
        max(greatest(gpus, slots)) over machine as most_gpus
    from owned
    window
        ramp as (partition by server_name, ramp_run_id),
        machine as (partition by server_name, shows_other_chip)
),

-- A census is a report that lists all of a server's GPUs, so a GPU that it lacks is gone. A spot
-- test covers a chosen subset (up to half of the GPUs, or only new slots), and is not a census.
numbered as (
    select
        *,
        dense_rank() over (order by assumed_date, batch, upload_order) as report_number,
        max(slots) over (
            partition by server_name, shows_other_chip order by assumed_date, batch, upload_order
            rows between unbounded preceding and 1 preceding
        ) as earlier_slots,
        is_partial_list or coalesce(first_slot >= earlier_slots, false)
        or (greatest(2 * listed_gpus, 3) <= most_gpus and may_be_picked) as is_spot_test,
        coalesce(
            is_counted and not shows_other_chip and not is_spot_test and listed_gpus >= gpus
            and (ramp_step < ramp_total) is not true,
            false
        ) as is_census
    from timed
)

select
    * exclude (
        upload_order, last_arrival, chip_keys, server_chip_keys, batch, latest_date, is_dated
    ),
    last_arrival.received_at,
    -- Only the last dated and the last undated census are needed to tell if any follows a test.
    is_census and timing.is_credible and report_number = max(report_number)
    filter (is_census and timing.is_credible) over (partition by server_name, is_dated)
        as is_last_census,
    max(report_number) filter (is_census) over (partition by server_name order by report_number)
        as last_census_number
from numbered
