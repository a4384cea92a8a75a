with phases as (
    select
        report_id,
        gpu_uuid,
        max(avg_temp_c) filter (phase = 'steady') as temp_c,
        max(avg_power_w) filter (phase = 'steady') as power_w,
        max(avg_graphics_clock_mhz) filter (phase = 'steady') as clock_mhz,
        sum(ecc_corrected) as ecc_corrected,
        sum(ecc_uncorrected) as ecc_uncorrected,
        max(tops) filter (is_precision) as best_tops
    from {{ ref('int_gpu__phases') }}
    group by all
),

virtual_gpus as (
    select distinct gpu_id from {{ ref('int_gpu__devices') }}
    where published_accelerator like '% VF'
)

select
    devices.* exclude (ecc_corrected, ecc_uncorrected, load_s),
    inventory.* exclude (sha256, report_id, index),
    reports.tool,
    reports.tool_error,
    reports.benchmark_profile,
    reports.gpus_under_load < reports.gpu_count as is_in_subset,
    copies.copy_of,
    tools.proves_speed is true as has_rates,
    tools.writes_telemetry is true as has_telemetry,
    specs.link_gb_per_s is not null or specs.has_nvlink is true as is_module,
    phases.temp_c as steady_temp_c,
    phases.power_w as steady_power_w,
    phases.clock_mhz as steady_clock_mhz,
    devices.ecc_corrected is not null and devices.ecc_uncorrected is not null as has_ecc_counts,
    -- Desktop and workstation cards ship with ECC off, or have none.
    lower(devices.published_accelerator) ~ '.*(geforce|rtx|quadro|titan|radeon (rx|pro)|gb10).*'
    and devices.published_accelerator not ilike '%server%' as is_desktop_card,
    case
        when inventory.report_id is null then null
        when is_desktop_card and inventory.is_ecc_enabled is not true
            then 'this card runs without ECC'
        when inventory.is_ecc_enabled is false then 'ECC is off'
        when virtual_gpus.gpu_id is not null then 'only the host of a virtual GPU sees its errors'
    end as why_no_ecc,
    -- Rows are remapped after errors, which are counted with MIG too.
    coalesce(why_no_ecc, case when inventory.is_mig_enabled then 'MIG is on' end) as why_no_repairs,
    greatest(devices.ecc_corrected, phases.ecc_corrected) as ecc_corrected,
    greatest(devices.ecc_uncorrected, phases.ecc_uncorrected) as ecc_uncorrected,
    coalesce(
        specs.max_operating_temp_c - thresholds.thermal_margin_c, thresholds.thermal_default_c
    ) as hot_c,
    -- Where a tool gives rates, only a rate shows that the GPU worked.
    case
        when
            devices.is_tested and tools.proves_load and reports.is_counted
            and copies.copy_of is null
            and (phases.best_tops > 0 or not tools.proves_speed)
            then coalesce(devices.load_s, tools.assumed_load_s, 0)
    end as worked_s,
    devices.load_s is not null as is_length_stated,
    case
        when phases.temp_c >= hot_c then 'heat'
        when devices.power_limit_w < devices.default_power_limit_w then 'a lowered power limit'
        when phases.power_w >= 0.97 * devices.power_limit_w then 'power'
    end as limited_by
from {{ ref('int_gpu__devices') }} as devices
inner join {{ ref('int_gpu__reports') }} as reports using (report_id)
cross join {{ thresholds() }} as thresholds
left join {{ ref('seed_gpu_tools') }} as tools on reports.tool = tools.tool
left join {{ ref('accelerators') }} as specs on devices.accelerator = specs.accelerator
left join {{ ref('stg_gpu_tests__inventory') }} as inventory using (report_id, index)
left join {{ ref('int_gpu__copies') }} as copies using (report_id)
left join virtual_gpus using (gpu_id)
left join phases using (report_id, gpu_uuid)
