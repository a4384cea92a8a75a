{{ config(materialized='quick_view') }}

select
    phases.report_id,
    phases.index,
    devices.gpu_uuid,
    phases.phase,
    phases.is_precision,
    phases.samples,
    nullif(phases.duration_sec, 0) as duration_s,
    -- A phase without samples is reported as zeros, which would pass for a cold, idle GPU.
    {%- for column in (
        'avg_temp_c', 'p95_temp_c', 'avg_power_w', 'p95_power_w', 'avg_graphics_clock_mhz',
        'p95_graphics_clock_mhz', 'avg_memory_clock_mhz', 'p95_memory_clock_mhz', 'avg_usage_pct',
        'avg_mem_usage_pct', 'clock_cv_pct', 'power_cv_pct', 'temp_cv_pct', 'clock_drift_pct'
    ) %}
    if(phases.samples = 0, null, phases.{{ column }}) as {{ column }},
    {%- endfor %}
    phases.teraops_per_sec as tops,
    phases.weighted_teraops_per_sec as reported_weighted_tops,
    phases.ecc_corrected,
    phases.ecc_uncorrected,
    coalesce(phases.peak_precision, phases.phase) as peak_precision
from {{ ref('stg_gpu_tests__phases') }} as phases
inner join {{ ref('int_gpu__devices') }} as devices using (report_id, index)
