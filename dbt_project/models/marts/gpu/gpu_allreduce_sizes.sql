select
    report_id,
    size_bytes,
    data_type,
    time_us,
    algbw_gb_per_s,
    busbw_gb_per_s,
    in_place_busbw_gb_per_s,
    wrong_values
from {{ ref('stg_gpu_tests__allreduce_sizes') }}
