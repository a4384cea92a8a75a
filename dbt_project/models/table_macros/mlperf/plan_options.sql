{{ config(meta={'parameters': '
    model_name := null, scenario_name := null, ' ~ plan_filters() ~ ', curve_needs := [], '
    ~ curve_filters()
}) }}

-- Superseded results too: a later one that fails a check must not hide them.
with ranked as (
    select
        *,
        {{ is_typical() }} as is_typical,
        max(round_order) filter (failed_checks = []) over (partition by group_id)
            as last_round_order,
        count(*) filter (failed_checks = []) over (partition by group_id) as results_in_group
    from
        {{ ref('ranked_results') }}(
            model_name := model_name, scenario_name := scenario_name, superseded := true,
            {{ plan_filters(passed=true) }}
        )
    -- MLPerf and curves are never ranked together.
    where perf_per_accelerator is not null and len(curve_needs) = 0
),

-- Where a benchmark changed too much to be compared, its newest version counts.
pool as (
    select
        *,
        case
            when is_typical
                then struct_pack(
                    result_id, release, organization, perf, log_status, doubts, is_stricter_tier,
                    availability, p99_tpot_ms, weight_data_types
                )
        end as typical,
        median(perf) filter (is_typical) over hardware as hardware_perf,
        not is_typical and coalesce(
            round_order >= max(round_order) filter (is_typical) over hardware, true
        ) as is_left_out,
        list(distinct rule_changes) filter (is_typical) over (partition by group_id) as rule_sets
    from ranked
    where is_typical or not is_superseded or release_name is not null
    window hardware as (partition by group_id, accelerator, total_accelerators)
    qualify group_id = first_value(group_id) over (
        partition by model, scenario
        order by last_round_order desc, results_in_group desc, group_id asc
    )
),

benchmarked as (
    select
        'mlperf' as basis,
        model,
        scenario,
        group_id,
        unit,
        accelerator,
        total_accelerators,
        any_value(hardware_perf) as median_perf,
        min(typical.perf) as min_perf,
        max(typical.perf) as max_perf,
        count(typical) as results,
        count(distinct typical.organization) as submitters,
        count_if(typical.log_status = 'agrees')::bigint as results_with_logs,
        count_if(is_left_out and failed_checks <> [])::bigint as flagged_results,
        count_if(typical.doubts <> [])::bigint as doubted_results,
        count_if(typical.is_stricter_tier)::bigint as stricter_tier_results,
        count_if(is_typical and availability is distinct from 'available')::bigint
            as unavailable_results,
        list_sort(list_distinct(list(typical.release))) as releases,
        list_sort(list_distinct(list(typical.result_id))) as result_ids,
        count_if(is_typical and renames <> [])::bigint as renamed_results,
        1000 / median(typical.p99_tpot_ms) as tokens_per_s_per_user,
        list_sort(list_distinct(list(lower(typical.weight_data_types)))) as precisions,
        any_value(rule_sets) as group_rule_sets,
        count_if(is_left_out and failed_checks = [])::bigint as doubted_left_out,
        coalesce(list_sort(list(result_id) filter (is_left_out)), []) as left_out_result_ids,
        -- A few of these chips also come as a server of their own, such as an NVL4.
        bool_and(regexp_matches(concat(system_name, ' '), 'NVL' || total_accelerators || '\D'))
        filter (is_typical) as is_own_server,
        -- Measured watts hold only at the speed that they were measured at.
        coalesce(
            max({ 'amount': power_w, 'basis': power_basis, 'source': power_source })
            filter (is_typical and perf = hardware_perf and power_w is not null),
            {{ middle_quote('declared_power_w', 'declared_power_basis', 'declared_power_source') }}
        ) as watts,
        1::double as replicas_per_system
    from pool
    group by model, scenario, group_id, unit, accelerator, total_accelerators
    having bool_or(is_typical)
),

quoted_servers as (
    select
        accelerator,
        list(distinct total_accelerators) as sizes
    from {{ ref('hardware_quotes') }}
    where price_basis = 'system' and total_accelerators <= {{ largest_server() }}
    group by accelerator
),

packings as (
    select
        rates.*,
        {{ usual_server('specifications') }} as usual_size,
        unnest(list_distinct(list_append(quoted_servers.sizes, usual_size))) as total_accelerators
    from
        {{ ref('curve_rates') }}(
            curve_needs, chips := chips, max_ttft_ms := max_ttft_ms,
            precision_name := precision_name, software_name := software_name
        ) as rates
    left join quoted_servers using (accelerator)
    left join {{ ref('accelerators') }} as specifications using (accelerator)
    where rates.rate is not null and (rates.is_ordinary or any_setup)
),

-- A server holds whole replicas, and a replica that outgrows one takes whole servers.
curves as (
    select
        packings.basis,
        packings.model,
        packings.scenario,
        'Tokens/s' as unit,
        packings.accelerator,
        packings.total_accelerators,
        coalesce(
            nullif(packings.total_accelerators // packings.accelerators, 0),
            1 / ceil(packings.accelerators / packings.total_accelerators)
        ) as replicas_per_system,
        packings.rate * replicas_per_system as median_perf,
        packings.measured_rate * replicas_per_system as min_perf,
        {%- for name in plan_counts() %}
        0 as {{ name }},
        {%- endfor %}
        {%- for name in ['releases', 'result_ids', 'left_out_result_ids'] %}
        []::varchar[] as {{ name }},
        {%- endfor %}
        packings.tokens_per_s_per_user,
        list_distinct([packings.precision]) as precisions,
        false as is_own_server,
        case
            when quotes.declared_power_w is not null
                then {
                    'amount': quotes.declared_power_w,
                    'basis': case quotes.price_basis
                        when 'chips only' then 'declared, chips only' else 'declared'
                    end,
                    'source': quotes.source
                }
        end as watts,
        struct_pack(
            packings.curve_id, packings.measured_model, packings.accelerators, packings.precision,
            packings.software, packings.measured_on, packings.input_tokens, packings.output_tokens,
            packings.tpot_limit_ms, packings.rate, packings.is_estimate, packings.is_lower_bound,
            packings.caveats, packings.points
        ) as curve,
        -- Of two setups for one need, the one that says more about it comes first.
        2 * packings.is_lower_bound::integer + (packings.basis <> 'own runs')::integer as remoteness
    from packings
    left join {{ ref('hardware_quotes') }} as quotes
        on
            packings.accelerator = quotes.accelerator
            and packings.total_accelerators = quotes.total_accelerators and quotes.power_place = 1
    where
        packings.total_accelerators >= least(packings.accelerators, packings.usual_size)
        and packings.total_accelerators = coalesce(accelerator_count, packings.total_accelerators)
),

options as (
    select * from benchmarked
    union all by name
    select * from curves
),

-- The user's best run for each pair of lengths. Of several pairs, the slowest is the warning.
own_runs as (
    select
        options.group_id,
        options.accelerator,
        options.total_accelerators,
        {
            'perf': runs.output_tokens_per_second_per_accelerator * options.total_accelerators,
            'accelerators': runs.total_accelerators, 'input_tokens': runs.mean_input_tokens,
            'output_tokens': runs.mean_output_tokens, 'precision': runs.precision,
            'tokens_per_s_per_user': runs.tokens_per_second_per_user, 'run_id': runs.run_id
        } as own_run
    from benchmarked as options
    inner join {{ ref('serving_runs') }} as runs
        on
            options.accelerator = runs.accelerator
            and {{ served_model_key('runs.model') }}
            = {{ served_model_key(network('options.model')) }}
    where runs.is_valid and runs.group_id is not null and options.unit = 'Tokens/s'
    qualify row_number() over (
        partition by
            options.group_id, options.accelerator, options.total_accelerators, runs.group_id
        order by
            coalesce(runs.p99_ttft_ms > max_ttft_ms or runs.p99_tpot_ms > max_tpot_ms, false),
            runs.is_burst asc, runs.output_tokens_per_second_per_accelerator desc, runs.run_id asc
    ) = 1
),

slowest_runs as (
    select
        group_id,
        accelerator,
        total_accelerators,
        min(own_run) as own_run
    from own_runs
    group by all
),

leases as (
    select
        accelerator,
        total_accelerators,
        list(
            struct_pack(
                price_id, price_usd_per_month, down_payment_usd, term_months, includes_power,
                lot_accelerators
            )
            order by price_id
        ) as leases,
        arg_min({ 'amount': declared_power_w, 'basis': 'declared', 'source': source }, price_id)
        filter (declared_power_w is not null and price_basis <> 'chips only') as watts
    from {{ ref('hardware_quotes') }}
    -- A lease of bare chips is no way to run them.
    where lease_place = 1 and (includes_power or price_basis <> 'chips only')
    group by all
),

priced as (
    select
        options.*,
        slowest_runs.own_run,
        coalesce(leases.leases, []) as leases,
        purchase.lot_accelerators,
        purchase.price_usd as system_price_usd,
        coalesce(purchase.price_basis, 'unknown') as price_basis,
        purchase.source as price_source,
        purchase.price_date,
        purchase.price_id,
        {{ hourly_price('own', 'rents', 'options.total_accelerators') }} as hourly,
        -- Unless they were measured, the watts are best known to whoever quoted the system.
        case
            when options.watts.basis = 'measured' then options.watts
            when purchase.price_basis <> 'chips only' and purchase.declared_power_w is not null
                then struct_pack(
                    amount := purchase.declared_power_w, basis := 'declared',
                    source := purchase.source
                )
            else coalesce(leases.watts, options.watts)
        end as power
    from options
    left join slowest_runs using (group_id, accelerator, total_accelerators)
    left join leases using (accelerator, total_accelerators)
    left join {{ ref('hardware_quotes') }} as purchase
        on
            options.accelerator = purchase.accelerator
            and options.total_accelerators = purchase.total_accelerators
            and purchase.price_place = 1
    left join {{ ref('hardware_quotes') }} as own
        on
            options.accelerator = own.accelerator
            and options.total_accelerators = own.total_accelerators
            and own.hourly_place = 1
    {{ join_rents('options.accelerator') }}
)

select
    priced.* exclude (hourly, watts, power, group_rule_sets, is_own_server),
    coalesce({{ changes_between('priced.group_rule_sets') }}, []) as caveats,
    priced.hourly.usd as system_price_usd_per_hour,
    coalesce(priced.hourly.basis, 'unknown') as hourly_price_basis,
    priced.hourly.source as hourly_price_source,
    priced.hourly.dated as hourly_price_date,
    priced.hourly.id as hourly_price_id,
    case
        when priced.unit = 'Tokens/s' then 1e6 * priced.hourly.usd / (3600 * priced.median_perf)
    end as usd_per_million_tokens,
    priced.power.amount as system_power_w,
    coalesce(priced.power.basis, 'unknown') as power_basis,
    priced.power.source as power_source,
    coalesce(priced.total_accelerators % specifications.rack_accelerators <> 0, false)
    and not priced.is_own_server as is_rack_slice,
    models.prompts
from priced
left join {{ ref('models') }} as models on priced.model = models.model and priced.basis = 'mlperf'
left join {{ ref('accelerators') }} as specifications using (accelerator)
