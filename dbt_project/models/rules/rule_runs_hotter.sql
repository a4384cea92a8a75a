-- A slot may always have been warm, and a summer warms all servers. So it takes both.
select
    trends.report_id,
    trends.gpu_id,
    {{ outcome_if(
        'trends.temp_c - greatest(trends.first_temp_c, trends.fleet_temp_c) >= thresholds.hotter_warn_c',
        'warn'
    ) }} as outcome,
    format('{:.1f} °C', trends.temp_c) as observed,
    format(
        'under {:g} °C above its first {:.0f} °C, or the {:.0f} °C of {} other hosts',
        thresholds.hotter_warn_c, trends.first_temp_c, trends.fleet_temp_c, trends.fleet_hosts
    ) as expected
from {{ ref('int_gpu__trends') }} as trends
cross join {{ thresholds() }} as thresholds
where trends.tests > 1 and trends.fleet_hosts >= thresholds.fleet_min_hosts
