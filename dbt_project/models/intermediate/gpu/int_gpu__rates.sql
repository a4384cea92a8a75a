with gpus as (
    select
        devices.report_id,
        devices.index,
        devices.gpu_uuid,
        devices.gpu_id,
        reports.report_number,
        reports.server_name,
        reports.is_counted,
        -- A GPU's clocks have not settled in a short test, so it is no yardstick for others.
        (round(reports.load_s) < thresholds.min_load_s) is true as is_brief,
        reports.shows_other_chip,
        reports.tool,
        reports.benchmark_profile,
        reports.matrix_size,
        reports.gpus_under_load,
        devices.accelerator,
        devices.power_limit_w,
        hash(
            coalesce(devices.accelerator, devices.pci_device_id), reports.tool,
            reports.benchmark_profile, reports.matrix_size
        ) as workload_key,
        -- Runs compare across reports only if all of these agree, and model and profile are known.
        case
            when
                devices.accelerator is not null
                and coalesce(reports.benchmark_profile, '') <> 'unknown'
                then {{ stable_id(
                    "devices.accelerator, reports.tool,
                    reports.benchmark_profile || coalesce(' ' || reports.matrix_size, ''),
                    reports.gpus_under_load, devices.power_limit_w"
                ) }}
        end as setup_id,
        -- The setups that differ only in how many GPUs were under load.
        case when setup_id is not null then hash(workload_key, devices.power_limit_w) end
            as family_key
    from {{ ref('int_gpu__devices') }} as devices
    inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
    cross join {{ thresholds() }} as thresholds
)

select
    gpus.* exclude (index),
    phases.phase as precision,
    phases.peak_precision,
    phases.tops
from {{ ref('int_gpu__phases') }} as phases
inner join gpus using (report_id, index)
where phases.is_precision and phases.tops is not null
