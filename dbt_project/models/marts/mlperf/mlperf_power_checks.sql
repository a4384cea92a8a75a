select
    results.result_id,
    if(results.power_w is null, 'millijoules', 'Watts') as power_unit,
    coalesce(results.power_w, results.energy_per_query_mj) as summary_value,
    power.power_value as recomputed_value,
    power.power_samples,
    power.window_s,
    case
        when recomputed_value is null then 'missing'
        when abs(recomputed_value / summary_value - 1) <= 1e-6 then 'agrees'
        else 'differs'
    end as status
from {{ ref('mlperf_result_history') }} as results
left join {{ ref('int_mlperf__power') }} as power using (release, revision, result_path)
where results.is_current and summary_value is not null
