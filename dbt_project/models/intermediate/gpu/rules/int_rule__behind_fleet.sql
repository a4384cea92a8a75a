{{ shortfall_rule(
    'fleet_median_tops',
    compared_with="format('the median of {} other hosts', fleet_hosts)",
    cause='If its siblings lag too, suspect the airflow, power supply or driver of the server.',
) }}
