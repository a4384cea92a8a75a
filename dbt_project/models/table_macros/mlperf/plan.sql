{{ config(meta={'parameters': "
    model_name := null, scenario_name := null, throughput := null, " ~ plan_filters() ~ ",
    needs := null, spare_pct := 0, max_power_w := null, years := 3, usd_per_kwh := null,
    utilization_pct := 100
"}) }}

{%- set counts = [
    'results', 'results_with_logs', 'flagged_results', 'doubted_results', 'stricter_tier_results',
    'unavailable_results', 'renamed_results', 'doubted_left_out',
] %}
{%- set lists = ['releases', 'result_ids', 'left_out_result_ids', 'caveats'] %}
{%- set of_one_need = [
    'model', 'scenario', 'group_id', 'unit', 'median_perf', 'min_perf', 'max_perf', 'submitters',
    'system_power_w', 'power_source',
] %}
{%- set of_hardware = [
    'system_price_usd', 'price_basis', 'price_source', 'price_date', 'price_id',
    'system_price_usd_per_hour', 'hourly_price_basis', 'hourly_price_source', 'hourly_price_date',
    'hourly_price_id',
] %}
{%- set hours_a_month = 730 %}

with asked as (
    select
        coalesce(
            needs::struct(model varchar, scenario varchar, throughput double)[],
            [{ 'model': model_name, 'scenario': scenario_name, 'throughput': throughput }]
        ) as all_needs
    where case
        when
            spare_pct >= 0 and years > 0 and coalesce(usd_per_kwh, 0) >= 0
            and utilization_pct > 0 and utilization_pct <= 100
            then true
        else error('spare_pct, years, usd_per_kwh or utilization_pct is out of its range')
    end
),

wanted as (
    select
        all_needs,
        unnest(all_needs) as need,
        generate_subscripts(all_needs, 1) as need_number
    from asked
),

-- Each workload gets whole systems of its own.
workloads as (
    select
        options.*,
        wanted.all_needs,
        wanted.need_number,
        wanted.need['throughput'] as needed,
        -- Rounded first, so that 0.3 / 0.1 needs three systems and not four.
        greatest(ceil(round(needed * (1 + spare_pct / 100) / options.median_perf, 9)), 1)
            as systems,
        greatest(ceil(round(needed * (1 + spare_pct / 100) / options.min_perf, 9)), 1)
            as systems_at_min,
        100 * (systems * options.median_perf / needed - 1) as headroom_pct
    from wanted
    inner join
        {{ ref('plan_options') }}(
            model_name := model_name, scenario_name := scenario_name,
            {{ plan_filters(passed=true) }}
        ) as options
        on
            lower(wanted.need.model) = lower(options.model)
            and lower(wanted.need.scenario) = lower(options.scenario)
    where needed > 0
),

-- A total with an unknown part is unknown.
summed as (
    select
        accelerator,
        total_accelerators,
        count(*) = len(all_needs) as is_complete,
        list(need_number) as need_numbers,
        all_needs,
        case when is_complete then sum(systems) end as all_systems,
        case when is_complete then sum(systems_at_min) end as all_systems_at_min,
        case when is_complete then min(headroom_pct) end as least_headroom_pct,
        sum(systems * system_power_w) as known_power_w,
        is_complete and count(system_power_w) = count(*) as has_power,
        has_power and not bool_or(power_basis like '%chips only') as has_whole_power,
        string_agg(distinct power_basis, ' and ' order by power_basis) as power_bases,
        case when bool_and(unit = 'Tokens/s') then sum(needed) end as tokens_per_s,
        case when bool_and(unit = 'Tokens/s') then sum(systems * median_perf) end
            as most_tokens_per_s,
        bool_or(is_rack_slice) as is_rack_slice,
        {%- for name in counts %}
        sum({{ name }})::bigint as {{ name }},
        {%- endfor %}
        {%- for name in lists %}
        list_sort(list_distinct(flatten(list({{ name }})))) as {{ name }},
        {%- endfor %}
        {%- for name in of_one_need %}
        case when len(all_needs) = 1 then any_value({{ name }}) end as {{ name }},
        {%- endfor %}
        {%- for name in of_hardware %}
        any_value({{ name }}) as {{ name }},
        {%- endfor %}
        list(
            {
                'model': model, 'scenario': scenario, 'throughput': needed, 'unit': unit,
                'systems_needed': try_cast(systems as bigint), 'headroom_pct': headroom_pct,
                'median_perf': median_perf, 'min_perf': min_perf, 'max_perf': max_perf,
                'system_power_w': system_power_w, 'power_basis': power_basis,
                'power_source': power_source, 'releases': releases, 'result_ids': result_ids
            }
            order by need_number
        ) as sized
    from workloads
    group by accelerator, total_accelerators, all_needs
),

costed as (
    select
        *,
        all_systems * total_accelerators as all_chips,
        all_systems * system_price_usd as price_usd,
        all_systems * system_price_usd_per_hour as price_usd_per_hour,
        case
            when known_power_w > max_power_w then false
            when has_whole_power and max_power_w is not null then true
        end as fits_power,
        {{ hours_a_month }} * utilization_pct / 100 as busy_hours_a_month,
        busy_hours_a_month * price_usd_per_hour as rent_usd_a_month,
        case
            when has_whole_power and price_basis = 'system'
                then busy_hours_a_month * known_power_w / 1000 * usd_per_kwh
        end as power_usd_a_month,
        price_usd + 12 * years * power_usd_a_month as cost_to_own_usd,
        12 * years * rent_usd_a_month as cost_to_rent_usd,
        12 * years * busy_hours_a_month * 3600 * tokens_per_s / 1e6 as million_tokens,
        -- From the firmest kind of cost to the weakest. Only costs of one kind are compared.
        [
            cost_to_own_usd,
            case when price_basis = 'system' then price_usd end,
            case when hourly_price_basis = 'system' then cost_to_rent_usd end,
            cost_to_rent_usd,
            price_usd
        ] as costs,
        list_position(list_transform(costs, lambda amount: amount is not null), true) as cost_kind,
        costs[cost_kind] as cost_usd
    from summed
),

compared as (
    select
        *,
        all_chips <= 2 * min(all_chips) over (partition by fits_power is false) as is_lean
    from costed
),

-- A price is no merit by itself: many chips must be cheaper than some option with few.
judged as (
    select
        *,
        not is_lean and not coalesce(
            cost_usd < max(cost_usd) filter (is_lean) over (
                partition by cost_kind, fits_power is false
            ),
            false
        ) as is_oversized
    from compared
),

ordered as (
    select
        *,
        row_number() over (
            order by
                not is_complete, fits_power is false, is_oversized asc, fits_power is null,
                cost_kind asc nulls last, round(cost_usd, 2) asc, is_rack_slice asc, all_chips asc,
                all_systems asc, accelerator asc, total_accelerators asc
        ) as place,
        price_basis = 'system' or hourly_price_basis = 'system' as is_quoted,
        all_chips <= 1.25 * min(all_chips) over (
            partition by accelerator, is_rack_slice, fits_power is false
        ) as is_right_size
    from judged
),

-- A buyer considers the best option, what was quoted, and each chip's usual server: of the sizes
-- that waste few chips, the one with the most results. Its best slice of a rack too.
candidates as (
    select
        *,
        is_complete and (
            place = 1 or is_quoted
            or count(*) filter (is_complete) over () <= 10
            or (
                row_number() over (
                    partition by accelerator, is_rack_slice
                    order by
                        not is_complete, fits_power is false, is_right_size desc,
                        case when not is_rack_slice then results end desc, place asc
                ) = 1
                and all_chips <= 5 * min(all_chips) over (partition by fits_power is false)
            )
        ) as is_candidate
    from ordered
),

quotes as (
    select
        accelerator,
        total_accelerators,
        list(
            struct_pack(
                price_usd, price_usd_per_hour, price_basis, source, price_date, source_grade,
                price_id, upload_id, organization, platform
            )
            order by price_place nulls last, hourly_place
        ) as quotes
    from {{ ref('hardware_quotes') }}
    group by accelerator, total_accelerators
)

select
    accelerator,
    total_accelerators,
    try_cast(all_systems as bigint) as systems_needed,
    try_cast(all_systems_at_min as bigint) as systems_needed_at_min,
    try_cast(all_chips as bigint) as accelerators_needed,
    price_usd,
    price_usd_per_hour,
    case when has_power then known_power_w end as power_w,
    fits_power,
    least_headroom_pct as headroom_pct,
    cost_to_own_usd,
    cost_to_rent_usd,
    case
        when rent_usd_a_month > power_usd_a_month
            then try_cast(
                ceil(round(price_usd / (rent_usd_a_month - power_usd_a_month), 9)) as bigint
            )
    end as break_even_month,
    cost_to_own_usd / million_tokens as usd_per_million_tokens_owned,
    cost_to_rent_usd / million_tokens as usd_per_million_tokens_rented,
    1e6 * price_usd_per_hour / (3600 * most_tokens_per_s) as usd_per_million_tokens,
    is_rack_slice,
    is_oversized,
    is_candidate and row_number() over (
        order by is_candidate desc, is_quoted desc, place asc
    ) <= 10 as is_shortlisted,
    list_transform(
        list_filter(range(1, len(all_needs) + 1), lambda n: not list_contains(need_numbers, n)),
        lambda n: concat(all_needs[n]['model'], ':', all_needs[n]['scenario'])
    ) as missing_needs,
    {%- for name in of_one_need + counts + lists + of_hardware %}
    {{ name }},
    {%- endfor %}
    case when has_power then power_bases else 'unknown' end as power_basis,
    sized as workloads,
    coalesce(quotes.quotes, []) as quotes
from candidates
left join quotes using (accelerator, total_accelerators)
order by place
