{%- set mib = 1024 * 1024 -%}
{#- Healthy boards reach 76 to 102% of their links' rate in the published marks. -#}
{%- set derived_mark_share = 0.8 -%}

with marks as (
    select
        names.accelerator,
        marks.gpu_count,
        arg_min(marks.pass_busbw_gb_per_s, (marks.defined_by = 'seed', marks.accelerator))
            as gb_per_s
    from {{ ref('interconnect_marks') }} as marks
    inner join {{ ref('int_gpu__accelerator_names') }} as names on marks.accelerator = names.name
    group by all
),

-- For a server whose GPUs have changed: when the newest GPU first appeared, and the last full
-- listing without it. An all-reduce from before the change does not cover the server.
changes as (
    select
        hosts.server_name,
        newest.timing as arrival,
        arg_max(censuses.timing, censuses.report_number) as absence
    from {{ ref('int_gpu__hosts') }} as hosts
    inner join {{ ref('int_gpu__timeline') }} as newest
        on hosts.newest_gpu_report_id = newest.report_id
    inner join {{ ref('int_gpu__timeline') }} as censuses
        on
            hosts.server_name = censuses.server_name
            and censuses.is_census
            and newest.report_number > censuses.report_number
    group by all
),

tests as (
    select
        reports.*,
        reports.interconnect_gpus as gpus,
        coalesce(reports.accelerator, hosts.accelerator) as chip,
        reports.is_counted and not reports.shows_other_chip as counts,
        -- The burn-in tool does not state its message size.
        coalesce(reports.largest_message_bytes >= {{ large_message_bytes() }}, true) as fills_links,
        regexp_matches(reports.interconnect_status, '(?i)fail|error') is true
        or (reports.busbw_gb_per_s = 0 and (reports.largest_message_bytes < {{ mib }}) is not true)
            as is_dead,
        counts and reports.nodes = 1 and reports.interconnect_gpus >= hosts.gpus and (
            changes.server_name is null or (
                {{ is_later('timeline.timing', 'changes.absence') }}
                and (
                    timeline.timing.batch >= changes.arrival.batch
                    or timeline.timing.date >= changes.arrival.date
                )
            )
        ) as covers_server,
        hash(
            chip, reports.tool, reports.nodes, reports.interconnect_gpus,
            least(coalesce(reports.largest_message_bytes, 0), 1024 * {{ mib }})
        ) as setup_key
    from {{ ref('int_gpu__reports') }} as reports
    inner join {{ ref('int_gpu__timeline') }} as timeline
        on reports.report_id = timeline.report_id and reports.server_names[1] = timeline.server_name
    left join {{ ref('int_gpu__hosts') }} as hosts on timeline.server_name = hosts.server_name
    left join changes on timeline.server_name = changes.server_name
    where reports.interconnect_gpus > 1 and (reports.busbw_gb_per_s is not null or is_dead)
),

retired as (
    select coalesce(list(server_name), []) as names from {{ ref('int_gpu__retirements') }}
),

latest as (
    select
        setup_key,
        server_names,
        case
            when not list_has_any(server_names, (select retired.names from retired))
                then arg_max(busbw_gb_per_s, report_number)
        end as busbw_gb_per_s
    from tests
    where counts and fills_links and tests.busbw_gb_per_s > 0 and chip is not null
    group by setup_key, server_names
),

fleet as (
    select
        setup_key,
        server_names,
        median(busbw_gb_per_s) over (
            partition by setup_key order by server_names
            rows between unbounded preceding and unbounded following exclude current row
        ) as median_gb_per_s,
        count(busbw_gb_per_s) over (partition by setup_key) - (busbw_gb_per_s is not null)::integer
            as others
    from latest
)

select
    tests.*,
    specs.accelerator is not null as is_known_chip,
    specs.has_nvlink is true or specs.link_gb_per_s is not null as has_links,
    marks.gb_per_s is null as is_mark_derived,
    -- Without a switch, each peer has its own share of a GPU's links: a third on NVLink boards,
    -- and a seventh on others.
    coalesce(
        marks.gb_per_s,
        {{ derived_mark_share }} * specs.link_gb_per_s
        * least(1, (tests.gpus - 1) / if(specs.has_nvlink, 3, 7))
    ) as mark_gb_per_s,
    if(
        tests.largest_message_bytes >= 512 * {{ mib }} and tests.nodes = 1,
        greatest(thresholds.interconnect_pass_mark_pct, thresholds.interconnect_large_mark_pct),
        thresholds.interconnect_pass_mark_pct
    ) as mark_pct,
    greatest(
        mark_gb_per_s * mark_pct / 100,
        case
            when specs.has_nvlink and mark_gb_per_s is not null
                then thresholds.nvlink_min_gb_per_s
        end
    ) as mark_floor_gb_per_s,
    case
        when fleet.others >= thresholds.fleet_min_hosts
            then fleet.median_gb_per_s * (1 - thresholds.interconnect_behind_pct / 100)
    end as fleet_floor_gb_per_s,
    fleet.others as fleet_runs,
    fleet.median_gb_per_s as fleet_gb_per_s
from tests
cross join {{ thresholds() }} as thresholds
left join fleet using (setup_key, server_names)
left join {{ ref('accelerators') }} as specs on tests.chip = specs.accelerator
left join marks
    on tests.chip = marks.accelerator and tests.gpus // tests.nodes = marks.gpu_count
