-- Each server's latest run of a setup, as one figure, so that no server outvotes another.
select
    setup_id,
    precision,
    server_name,
    any_value(accelerator) as accelerator,
    any_value(tool) as tool,
    any_value(benchmark_profile) as benchmark_profile,
    any_value(gpus_under_load) as gpus_under_load,
    any_value(power_limit_w) as power_limit_w,
    count(*) as gpus,
    median(tops) as tops
from {{ ref('int_gpu__rates') }}
where is_counted and setup_id is not null and tops > 0
group by setup_id, precision, server_name, report_number
qualify report_number = max(report_number) over (partition by setup_id, server_name)
