-- A GPU must not pass because a bad reading was left out of its report.
-- A precision is required once this test has run it on this server, if the chip has a peak for it
-- or other GPUs ran it too.
with first_runs as (
    select
        server_name,
        workload_key,
        precision,
        min(report_number) as report_number
    from {{ ref('int_gpu__compared_rates') }}
    where tops > 0 and (peak_tops > 0 or siblings > 0)
    group by all
),

runs as (
    select
        report_id,
        gpu_id,
        server_name,
        workload_key,
        report_number,
        list(precision) as precisions
    from {{ ref('int_gpu__compared_rates') }}
    group by all
),

due as (
    select
        runs.report_id,
        runs.gpu_id,
        first_runs.precision
    from runs
    inner join first_runs using (server_name, workload_key)
    where
        first_runs.report_number <= runs.report_number
        and first_runs.precision not in runs.precisions
    union
    -- A precision is also required if the GPU ran it in its mixed phase.
    select
        gpus.report_id,
        gpus.gpu_id,
        {{ precision_of('kernels.kernel') }} as kernel_precision
    from {{ ref('int_gpu__mixed_results') }} as kernels
    inner join {{ ref('int_gpu__readings') }} as gpus using (report_id, gpu_uuid)
    inner join runs using (report_id, gpu_id)
    left join {{ ref('accelerators') }} as specs on gpus.accelerator = specs.accelerator
    where
        kernels.is_supported and kernel_precision not in runs.precisions
        and (specs.fp16_bf16_tflops is null or {{ peak_tops('kernel_precision') }} > 0)
),

unrun as (
    select
        report_id,
        gpu_id,
        string_agg(upper(precision), ' or ' order by precision) as precisions
    from due
    group by all
),

lacks as (
    select
        gpus.report_id,
        gpus.gpu_id,
        concat_ws(
            ', ',
            if(runs.precisions is null, 'rate', 'rate in ' || unrun.precisions),
            {%- for reading, value in (
                ('status', 'gpu_status'), ('model name', 'accelerator'),
                ('maximum clock', 'max_graphics_clock_mhz'),
                ('power limit', 'power_limit_w + default_power_limit_w'),
                ('slowdown counter', 'hw_thermal_slowdown_us + hw_power_brake_slowdown_us'),
            ) %}
            case when has_telemetry and {{ value }} is null then '{{ reading }}' end,
            {%- endfor %}
            case
                when
                    has_telemetry and not has_ecc_counts
                    and regexp_matches(accelerator, '(?i)geforce|rtx|radeon') is not true
                    then 'ECC count'
            end
        ) as lacking
    from {{ ref('int_gpu__readings') }} as gpus
    left join runs using (report_id, gpu_id)
    left join unrun using (report_id, gpu_id)
    where gpus.is_tested and gpus.has_rates
    union all by name
    select
        report_id,
        concat_ws(
            ', ',
            case when overall_status is null then 'overall status' end,
            case
                when
                    is_interconnect_attempted and is_interconnect_supported is not false
                    and is_counted and interconnect_gpus > 1
                    and (busbw_gb_per_s is null or interconnect_status is null)
                    and regexp_matches(interconnect_status, '(?i)fail|error') is not true
                    then 'all-reduce result'
            end
        ) as lacking
    from {{ ref('int_gpu__reports') }}
    inner join {{ ref('seed_gpu_tools') }} using (tool)
    where writes_telemetry
)

select
    report_id,
    gpu_id,
    {{ outcome_if("lacking <> ''", 'missing') }} as outcome,
    if(lacking = '', 'a complete report', 'no ' || lacking) as observed,
    'a complete report' as expected
from lacks
