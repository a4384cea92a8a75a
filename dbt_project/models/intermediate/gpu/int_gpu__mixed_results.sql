{{ config(materialized='quick_view') }}

select
    mixed.report_id,
    devices.gpu_uuid,
    mixed.name as kernel,
    mixed.category as kernel_category,
    mixed.supported as is_supported,
    mixed.lanes,
    mixed.m as matrix_m,
    mixed.n as matrix_n,
    mixed.k as matrix_k,
    mixed.iterations,
    if(not mixed.supported, null, mixed.teraops_per_sec) as tops,
    mixed.weight as reported_weight,
    mixed.weighted_teraops_per_sec as reported_weighted_tops,
    mixed.notes
from {{ ref('stg_gpu_tests__mixed_results') }} as mixed
inner join {{ ref('int_gpu__devices') }} as devices using (report_id, index)
