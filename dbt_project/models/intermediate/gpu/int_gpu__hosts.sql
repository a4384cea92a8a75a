with timeline as (
    select
        tests.*,
        tests.is_census and not exists (
            select 1 from {{ ref('int_gpu__timeline') }} as later
            where
                later.server_name = tests.server_name and later.is_last_census
                and {{ is_later('later.timing', 'tests.timing') }}
        ) as may_be_latest_census,
        arg_max(tests, tests.report_number) filter (tests.is_last_census)
            over (partition by tests.server_name) as census
    from {{ ref('int_gpu__timeline') }} as tests
    where not tests.shows_other_chip
),

-- If it is unknown which full listing (census) is the latest, assume the one with the fewest GPUs.
reports as (
    select
        server_name,
        arg_max(hostname, ({{ host_key('hostname') }} = server_name, report_number)) as hostname,
        arg_max(first_accelerator, (nodes = 1, report_number)) as accelerator,
        arg_min(report_id, report_number) as first_report_id,
        arg_max(report_id, report_number) as report_id,
        max(last_census_number) as census_number,
        max(listed_gpus) as most_listed_gpus,
        max(greatest(gpus, slots)) as most_gpus,
        max(gpus) filter (
            (report_number < census.report_number and timing.batch <> census.timing.batch)
            is not true
        ) as claimed_gpus,
        min(listed_gpus) filter (may_be_latest_census) as counted_gpus,
        arg_min(report_id, (listed_gpus, -report_number)) filter (may_be_latest_census)
            as census_report_id,
        arg_max(report_id, (listed_gpus, report_number))
        filter (listed_gpus is not null) as fullest_report_id
    from timeline
    group by server_name
),

gpus as (
    select
        roster.server_name,
        count(*) as gpus,
        count(*) filter (counted.gpu_id is null and roster.report_number > reports.census_number)
            as added_gpus,
        arg_min(roster.accelerator, (roster.gpu_index, roster.gpu_id)) as accelerator,
        arg_max(roster.first_report_id, roster.first_report_number) as newest_gpu_report_id
    from {{ ref('int_gpu__roster') }} as roster
    inner join reports using (server_name)
    left join {{ ref('int_gpu__devices') }} as counted
        on reports.census_report_id = counted.report_id and roster.gpu_id = counted.gpu_id
    where roster.is_installed
    group by roster.server_name
),

servers as (
    select
        reports.* exclude (accelerator, counted_gpus, census_number),
        coalesce(gpus.accelerator, reports.accelerator) as accelerator,
        least(coalesce(gpus.gpus, 0), reports.counted_gpus + gpus.added_gpus) as gpus,
        gpus.newest_gpu_report_id
    from reports
    left join gpus using (server_name)
)

-- If an order states the current count, the other GPUs were removed on purpose.
select
    *,
    gpus < most_gpus and (server_name, gpus) not in (
        select (lines.server_name, lines.gpus) from {{ ref('int_orders__lines') }} as lines
    ) as had_more_gpus
from servers
