{#- A drift is steady if a straight line explains this share of it, over this many tests. -#}
{%- set least_r2, least_tests = 0.8, 4 -%}

with runs as (
    select
        rates.gpu_id,
        rates.setup_id,
        rates.precision,
        rates.report_id,
        rates.report_number,
        rates.server_name,
        rates.tops,
        readings.steady_temp_c as temp_c,
        row_number() over (
            partition by rates.gpu_id, rates.setup_id, rates.precision order by rates.report_number
        ) as step
    from {{ ref('int_gpu__rates') }} as rates
    inner join {{ ref('int_gpu__readings') }} as readings using (report_id, gpu_id)
    where
        rates.is_counted and not rates.is_brief and not rates.shows_other_chip
        and rates.setup_id is not null and rates.tops > 0
),

lines as (
    select
        gpu_id,
        setup_id,
        precision,
        count(*) as tests,
        arg_max(server_name, step) as server_name,
        max(report_number) as report_number,
        arg_max(report_id, step) filter (temp_c is not null) as report_id,
        arg_min(temp_c, step) as first_temp_c,
        arg_max(temp_c, step) as temp_c,
        case
            when tests >= {{ least_tests }} and regr_r2(tops, step) >= {{ least_r2 }}
                then -100 * regr_slope(tops, step) * (tests - 1) / arg_min(tops, step)
        end as steady_loss_pct,
        case
            when
                count(runs.temp_c) >= {{ least_tests }}
                and regr_r2(runs.temp_c, step) >= {{ least_r2 }}
                then regr_slope(runs.temp_c, step) * (tests - 1)
        end as steady_rise_c
    from runs
    group by gpu_id, setup_id, precision
),

cards as (
    select
        lines.gpu_id,
        lines.setup_id,
        lines.server_name,
        roster.gpu_index,
        arg_max(
            struct_pack(lines.report_id, lines.first_temp_c, lines.temp_c),
            (lines.report_number, lines.tests, lines.precision)
        ) as heat,
        max(lines.tests) as tests,
        max(lines.steady_loss_pct) as steady_loss_pct,
        max(lines.steady_rise_c) as steady_rise_c
    from lines
    inner join {{ ref('int_gpu__roster') }} as roster using (gpu_id, server_name)
    where roster.is_installed
    group by all
),

servers as (
    select
        setup_id,
        server_name,
        case when {{ is_in_service('server_name') }} then median(heat['temp_c']) end as temp_c
    from cards
    group by setup_id, server_name
),

fleet as (
    select
        setup_id,
        server_name,
        median(temp_c) over other_servers as fleet_temp_c,
        count(temp_c) over other_servers as fleet_hosts
    from servers
    window other_servers as (
        partition by setup_id order by server_name
        rows between unbounded preceding and unbounded following exclude current row
    )
)

select
    cards.* exclude (heat),
    unnest(cards.heat),  -- a column for each member -- noqa: AL03
    fleet.fleet_temp_c,
    fleet.fleet_hosts
from cards
inner join fleet using (setup_id, server_name)
