select
    setup_id,
    precision,
    accelerator,
    tool,
    benchmark_profile,
    gpus_under_load,
    power_limit_w,
    count(*) as hosts,
    sum(gpus)::bigint as gpus,
    median(tops) as median_tops,
    min(tops) as min_tops,
    max(tops) as max_tops,
    matrix_size
from {{ ref('int_gpu__host_rates') }}
where tops is not null
group by all
