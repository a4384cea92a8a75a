with results as (
    select * from {{ ref('training_result_history') }}
    where is_current
),

runs as (
    select * from {{ ref('int_training__runs') }}
    where is_current
),

-- No two runs start and stop in the same milliseconds.
shared as (
    select
        own.result_id,
        other.result_id as compared_result_id,
        count(distinct own.run_name) as shared_runs
    from runs as own
    inner join runs as other using (benchmark, run_start_ms, run_stop_ms)
    where own.result_id <> other.result_id or own.run_name > other.run_name
    group by all
),

doubts as (
    select
        shared.result_id,
        case
            when own.result_id = other.result_id then 'repeated_runs'
            when own.release = other.release then 'same_runs'
            when own.round_order > other.round_order then 'reused_runs'
        end as kind,
        format('{} of its {} runs ', shared.shared_runs, own.runs) || case kind
            when 'repeated_runs' then 'repeat another of them'
            when 'same_runs' then 'are also filed under ' || other.result_path
            else format('were filed in {}, under {}', other.release, other.result_path)
        end as message,
        nullif(shared.compared_result_id, shared.result_id) as compared_result_id,
        other.round_order
    from shared
    inner join results as own using (result_id)
    inner join results as other on shared.compared_result_id = other.result_id
    union all by name
    select
        result_id,
        'assumed_rules' as kind,
        format('its round has no known rules, so those of {} were used', rules_round) as message
    from results
    where rules_round <> coalesce(round, '')
    union all by name
    select
        result_id,
        'scaled_down' as kind,
        format('its scaling factor, {}, shortens its time', scaling_factor) as message
    from results
    where scaling_factor < 1
    union all by name
    select
        result_id,
        'partial_power' as kind,
        case
            when any_value(results.energy_j) is null
                then 'its energy is unknown, as a power log is missing, cut short or unreadable'
            when bool_or(runs.has_uncounted_switch)
                then 'its energy leaves out the switches, whose logs give no estimate'
        end as message
    from runs
    inner join results using (result_id)
    where runs.has_power_logs and results.problem is null
    group by result_id
)

select * exclude (round_order) from doubts
where kind is not null and message is not null
qualify row_number() over (partition by result_id, kind order by round_order, message) = 1
