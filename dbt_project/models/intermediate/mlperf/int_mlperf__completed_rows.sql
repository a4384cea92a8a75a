-- Rows from a summary as they are; rows from a tree with the figures of their logs.
with best_logs as (
    select * from {{ ref('int_mlperf__logs') }}
    qualify row_number() over (
        partition by release, revision, result_path order by log_value is null, role
    ) = 1
),

accuracy as (
    select
        release,
        revision,
        result_path,
        string_agg(metric || ': ' || log_value, '  ' order by metric) as accuracy
    from {{ ref('int_mlperf__accuracy') }}
    group by all
)

select
    results.* replace (
        if(not results.is_derived, results.result_value, logs.log_value) as result_value,
        case
            when not results.is_derived then results.unit
            -- The official checker's label, which keeps whisper out of the pairs.
            when results.model = 'whisper' then 'Samples/s'
            else logs.log_unit
        end as unit,
        if(not results.is_derived, results.power_value, power.power_value) as power_value,
        if(not results.is_derived, results.power_unit, power.power_unit) as power_unit,
        if(not results.is_derived, results.accuracy, accuracy.accuracy) as accuracy,
        if(not results.is_derived, results.inferred, logs.is_inferred::integer) as inferred
    ),
    logs.is_inferred as is_inferred_by_log,
    logs.sha256 as log_sha256,
    -- Without its log, such a run shows by its accuracy: a bare number, or lower-case ROUGE names.
    coalesce(
        logs.role = 'endpoints_log',
        results.round_order >= 601 and regexp_matches(results.accuracy, '^([0-9.]+$|rouge1:)'),
        false
    ) as is_endpoints_run
from {{ ref('int_mlperf__rows') }} as results
left join best_logs as logs using (release, revision, result_path)
left join {{ ref('int_mlperf__power') }} as power using (release, revision, result_path)
left join accuracy using (release, revision, result_path)
where not results.is_derived or logs.log_value > 0
