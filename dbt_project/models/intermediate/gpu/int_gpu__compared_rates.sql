{%- set others = 'rows between unbounded preceding and unbounded following exclude current row' -%}

-- Zero rates are never a reference. A run with more GPUs under load can be one, but not a run with
-- fewer: a GPU should be no slower when the server is less loaded.
with rates as (
    select
        * exclude (power_limit_w, matrix_size, shows_other_chip),
        median(nullif(tops, 0)) over siblings as sibling_median_tops,
        count(nullif(tops, 0)) over siblings as siblings
    from {{ ref('int_gpu__rates') }}
    window siblings as (
        partition by report_id, workload_key, precision order by gpu_uuid {{ others }}
    )
),

runs as (
    select
        report_id,
        workload_key,
        precision,
        count(*) as gpus,
        list_sort(list(tops)) as sorted_tops
    from rates
    where tops > 0
    group by all
),

latest_rates as (
    select
        server_name,
        gpu_id,
        rates.workload_key,
        rates.precision,
        arg_max(rates.tops, (rates.gpus_under_load, rates.report_number)) as tops
    from rates
    inner join {{ ref('int_gpu__roster') }} as roster using (gpu_id, server_name)
    where roster.is_installed and rates.tops > 0
    group by all
),

-- A test of only some GPUs is compared with the median of all the server's GPUs.
servers as (
    select
        server_name,
        workload_key,
        precision,
        count(*) as gpus,
        list_sort(list(tops))[count(*) // 2 + 1] as median_tops
    from latest_rates
    group by all
),

fleet as (
    select
        setup_id,
        precision,
        server_name,
        median(tops) over (partition by setup_id, precision order by server_name {{ others }})
            as median_tops,
        count(tops) over (partition by setup_id, precision) - (tops is not null)::integer as hosts
    from {{ ref('int_gpu__host_rates') }}
),

setups as (
    select
        family_key,
        precision,
        gpus_under_load,
        count(tops) as hosts,
        median(tops) as median_tops
    from {{ ref('int_gpu__host_rates') }}
    group by all
    having hosts >= (select fleet_min_hosts from {{ thresholds() }})
),

first_runs as (
    select
        gpu_id,
        family_key,
        precision,
        gpus_under_load,
        min({ 'number': report_number, 'tops': tops }) as alike,
        arg_max(min({ 'number': report_number, 'tops': tops }), gpus_under_load)
            over (partition by gpu_id, family_key, precision) as fullest
    from rates
    where is_counted and not is_brief and tops > 0 and family_key is not null
    group by gpu_id, family_key, precision, gpus_under_load
)

select
    rates.* exclude (accelerator, tool, benchmark_profile, family_key, peak_precision),
    coalesce(
        case when fleet.hosts >= thresholds.fleet_min_hosts then fleet.median_tops end,
        fuller.median_tops
    ) as fleet_median_tops,
    if(fleet.hosts >= thresholds.fleet_min_hosts, fleet.hosts, coalesce(fuller.hosts, fleet.hosts))
        as fleet_hosts,
    greatest(
        case when first_runs.alike.number < rates.report_number then first_runs.alike.tops end,
        case when first_runs.fullest.number < rates.report_number then first_runs.fullest.tops end
    ) as first_tops,
    {{ peak_tops('rates.peak_precision') }} as peak_tops,
    100 * rates.tops / peak_tops as share_of_peak_pct,
    case when servers.gpus > runs.gpus then servers.median_tops end as server_median_tops,
    -- When most GPUs are slow, so is the median. Two fast ones show what the model can do.
    case
        when runs.gpus > 3 then runs.sorted_tops[-2] * (1 - thresholds.behind_warn_pct / 100)
    end as fast_siblings_tops,
    -- A rate of unknown precision passes only against the highest peak that it may be of, and
    -- fails only against the lowest. Above the plain peaks, it must be of tensor cores.
    case
        when rates.precision <> 'unknown' then peak_tops
        when not tools.runs_near_peak then null
        when rates.tops > 1.1 * greatest(specs.fp64_tensor_tflops, specs.fp32_tflops)
            then specs.tf32_tflops
        when specs.fp32_tflops is not null
            then greatest(specs.fp64_tensor_tflops, specs.fp32_tflops)
    end as due_peak_tops,
    case
        when rates.precision <> 'unknown' then peak_tops
        when specs.fp64_tensor_tflops is not null
            then least(specs.fp64_tensor_tflops, due_peak_tops)
    end as least_peak_tops,
    if(
        tools.runs_near_peak and due_peak_tops is distinct from specs.tf32_tflops
        and specs.has_nvlink,
        greatest(thresholds.peak_warn_pct, thresholds.module_peak_warn_pct),
        thresholds.peak_warn_pct
    ) as peak_warn_pct
from rates
cross join {{ thresholds() }} as thresholds
left join runs using (report_id, workload_key, precision)
left join servers using (server_name, workload_key, precision)
left join {{ ref('seed_gpu_tools') }} as tools using (tool)
left join fleet using (setup_id, precision, server_name)
left join first_runs using (gpu_id, family_key, precision, gpus_under_load)
asof left join setups as fuller
    on
        rates.family_key = fuller.family_key
        and rates.precision = fuller.precision
        and rates.gpus_under_load < fuller.gpus_under_load
left join {{ ref('accelerators') }} as specs on rates.accelerator = specs.accelerator
