with cards as (
    select
        report_id,
        count(*) as gpus,
        count(*) filter (is_tested and has_rates) as tied_gpus,
        count(distinct published_accelerator) as models,
        list(distinct accelerator) as chips
    from {{ ref('int_gpu__readings') }}
    group by report_id
),

results as (
    select
        untied.report_id,
        untied.cuda_index,
        untied.teraops_per_sec as tops,
        untied.status = 'FAULTY' or untied.compute_errors > 0 as is_corrupting,
        median(nullif(tops, 0)) over (
            partition by untied.report_id order by untied.cuda_index
            rows between unbounded preceding and unbounded following exclude current row
        ) as others_tops,
        (
            select min({{ peak_tops('coalesce(untied.peak_precision, untied.precision)') }})
            from {{ ref('accelerators') }} as specs
            where specs.accelerator in cards.chips
            having count(specs.fp32_tflops) = cards.models
        ) as least_peak_tops,
        untied.status,
        untied.compute_errors,
        cards.models
    from {{ ref('stg_gpu_tests__untied_results') }} as untied
    left join cards using (report_id)
),

faults as (
    select
        report_id,
        count(*) as gpus,
        bool_or(is_corrupting) as is_corrupting,
        list_filter(list('CUDA device ' || cuda_index || ': ' || nullif(concat_ws(
            ', ',
            if(status = 'NOT_STARTED', 'the test did not start', 'status ' || nullif(status, 'OK')),
            nullif(compute_errors, 0) || ' wrong results',
            case
                when tops = 0 then 'no work done'
                when 100 * tops / least_peak_tops < thresholds.peak_fail_pct
                    then format('{:.1f} TOPS of a peak of {:g}', tops, least_peak_tops)
                when models = 1 and 100 * (1 - tops / others_tops) >= thresholds.behind_fail_pct
                    then format('{:.1f} TOPS against {:.1f}', tops, others_tops)
            end
        ), '') order by cuda_index), lambda fault: fault is not null) as faults
    from results
    cross join {{ thresholds() }} as thresholds
    group by report_id
)

select
    reports.report_id,
    case when faults.gpus is null then 'pass' when faults.faults = [] then 'warn' else 'fail' end
        as outcome,
    if(outcome = 'pass', 'each figure is tied to its card', concat(
        format('{} of {} tested GPUs failed', len(faults.faults), reports.gpus_under_load),
        ' (' || nullif(array_to_string(faults.faults, '; '), '') || ')',
        ', and ' || nullif(cards.gpus - reports.gpus_under_load, 0) || ' are untested',
        case when outcome = 'fail' then ': "' || reports.tool_error || '"' end
    )) as observed,
    'every GPU tested, and each figure tied to its card' as expected,
    faults.is_corrupting as is_lasting,
    -- The result could be from any card, so only a test of all of them clears this.
    case when outcome <> 'pass' then 1e9::bigint end as gpus
from {{ ref('int_gpu__reports') }} as reports
left join cards using (report_id)
left join faults using (report_id)
where faults.gpus > 0 or cards.tied_gpus = cards.gpus
