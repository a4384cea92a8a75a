{{ config(meta={'parameters': "
    model_name := null, scenario_name := null, throughput := null, " ~ plan_filters() ~ ",
    needs := null, spare_pct := 0, max_power_w := null, years := 3, usd_per_kwh := null,
    utilization_pct := 100, " ~ curve_filters()
}) }}

{%- set all_needs -%}
    coalesce(
        needs::struct(model varchar, scenario varchar, throughput double)[],
        [{ 'model': model_name, 'scenario': scenario_name, 'throughput': throughput }]
    )
{%- endset %}
{%- set curve_needs -%}
    list_transform(
        list_filter({{ all_needs }}, lambda each: {{ is_lengths("each['scenario']") }}),
        lambda each: { 'model': each['model'], 'scenario': each['scenario'], 'max_tpot_ms': max_tpot_ms }
    )
{%- endset %}
{%- set counts = plan_counts() %}
{%- set lists = ['releases', 'result_ids', 'left_out_result_ids', 'caveats', 'precisions'] %}
{%- set of_one_need = [
    'model', 'scenario', 'group_id', 'unit', 'median_perf', 'min_perf', 'max_perf', 'submitters',
    'system_power_w', 'power_source', 'tokens_per_s_per_user', 'own_run', 'curve',
] %}
{%- set of_hardware = [
    'system_price_usd', 'price_basis', 'price_source', 'price_date', 'price_id',
    'system_price_usd_per_hour', 'hourly_price_basis', 'hourly_price_source', 'hourly_price_date',
    'hourly_price_id',
] %}

with asked as (
    select {{ all_needs }} as all_needs
    where case
        when len({{ curve_needs }}) not in (0, len(all_needs))
            then error('MLPerf and curves are never planned together')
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
        {%- for rate, suffix in {'median_perf': '', 'min_perf': '_at_min'}.items() %}
        greatest(ceil(round(
            needed * (1 + spare_pct / 100) / options.{{ rate }} * options.replicas_per_system, 9
        )), 1) as replicas{{ suffix }},
        ceil(round(replicas{{ suffix }} / options.replicas_per_system, 9)) as systems{{ suffix }},
        {%- endfor %}
        case when options.basis <> 'mlperf' then replicas_at_min end as measured_replicas,
        -- The models of several needs may each have their own precision.
        case when len(wanted.all_needs) = 1 then concat(options.curve['precision']) else '' end
            as variant,
        ceil(round(needed * (1 + spare_pct / 100) / options.own_run['perf'], 9))
            as systems_at_own_run,
        100 * (systems * options.median_perf / needed - 1) as headroom_pct
    from wanted
    inner join
        {{ ref('plan_options') }}(
            model_name := model_name, scenario_name := scenario_name,
            {{ plan_filters(passed=true) }},
            curve_needs := {{ curve_needs }}, {{ curve_filters(passed=true) }}
        ) as options
        on
            lower(wanted.need.model) = lower(options.model)
            and lower(wanted.need.scenario) = lower(options.scenario)
    where needed > 0
    qualify row_number() over (
        partition by wanted.need_number, options.accelerator, options.total_accelerators, variant
        order by
            options.remoteness asc, systems asc, options.median_perf desc,
            options.curve['curve_id'] asc
    ) = 1
),

-- A total with an unknown part is unknown.
summed as (
    select
        accelerator,
        total_accelerators,
        variant,
        count(*) = len(all_needs) as is_complete,
        string_agg(distinct basis, ' and ' order by basis) as bases,
        case when is_complete then sum(replicas) end as all_replicas,
        case when is_complete then sum(measured_replicas) end as all_measured_replicas,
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
        any_value(leases) as leases,
        any_value(lot_accelerators) as lot_accelerators,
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
                'power_source': power_source, 'releases': releases, 'result_ids': result_ids,
                'tokens_per_s_per_user': tokens_per_s_per_user, 'precisions': precisions,
                'prompts': prompts, 'own_run': own_run,
                'systems_at_own_run': try_cast(systems_at_own_run as bigint),
                'basis': basis, 'replicas_needed': try_cast(replicas as bigint),
                'replicas_at_measured_point': try_cast(measured_replicas as bigint), 'curve': curve
            }
            order by need_number
        ) as sized
    from workloads
    group by accelerator, total_accelerators, variant, all_needs
),

-- A rack that is sold whole is paid for whole, and so are its watts.
{%- set paid_systems = "coalesce(ceil(all_chips / LOT) * LOT / total_accelerators, all_systems)" %}
running as (
    select
        *,
        12 * years as months,
        all_systems * total_accelerators as all_chips,
        {{ paid_systems | replace('LOT', 'lot_accelerators') }} as bought_systems,
        bought_systems * system_price_usd as price_usd,
        known_power_w * coalesce(bought_systems / all_systems, 1) as drawn_w,
        all_systems * system_price_usd_per_hour as price_usd_per_hour,
        case
            when drawn_w > max_power_w then false
            when has_whole_power and max_power_w is not null then true
        end as fits_power,
        {{ hours_a_month() }} * utilization_pct / 100 as busy_hours_a_month,
        busy_hours_a_month * price_usd_per_hour as rent_usd_a_month,
        case when has_whole_power then busy_hours_a_month * drawn_w / 1000 * usd_per_kwh end
            as power_usd_a_month
    from summed
),

-- A lease is paid when idle, and for as many whole terms as cover the years.
leased as (
    select
        running.accelerator,
        running.total_accelerators,
        running.variant,
        offers.lease,
        {{ paid_systems | replace('LOT', "lease['lot_accelerators']") }}
        * ceil(round(running.months / lease['term_months'], 9))
        * (
            coalesce(lease['down_payment_usd'], 0)
            + lease['term_months'] * lease['price_usd_per_month']
        ) as lease_payments_usd,
        lease_payments_usd + case
            when lease['includes_power'] then 0 else running.months * running.power_usd_a_month
        end as cost_to_lease_usd
    from running, unnest(running.leases) as offers (lease)
    qualify row_number() over (
        partition by running.accelerator, running.total_accelerators, running.variant
        order by coalesce(cost_to_lease_usd, lease_payments_usd), lease['price_id']
    ) = 1
),

costed as (
    select
        *,
        case when price_basis <> 'chips only' then price_usd end as purchase_usd,
        purchase_usd + months * power_usd_a_month as cost_to_own_usd,
        months * rent_usd_a_month as cost_to_rent_usd,
        months * busy_hours_a_month * 3600 * tokens_per_s / 1e6 as million_tokens,
        -- Where electricity is unknown, the rest is all that is known of a way.
        list_sort(list_filter(
            [
                {
                    'cost_usd': coalesce(cost_to_own_usd, purchase_usd), 'way': 'own',
                    'lacks_electricity': cost_to_own_usd is null
                },
                {
                    'cost_usd': coalesce(cost_to_lease_usd, lease_payments_usd), 'way': 'lease',
                    'lacks_electricity': cost_to_lease_usd is null
                },
                { 'cost_usd': cost_to_rent_usd, 'way': 'rent', 'lacks_electricity': false }
            ],
            lambda known: known['cost_usd'] is not null
        )) as ways,
        ways[1]['cost_usd'] as cost_usd
    from running
    left join leased using (accelerator, total_accelerators, variant)
),

ordered as (
    select
        *,
        row_number() over (
            order by
                not is_complete, fits_power is false, cost_usd is null, fits_power is null,
                round(cost_usd, 2) asc, is_rack_slice asc, all_chips asc, all_systems asc,
                accelerator asc, total_accelerators asc, variant asc
        ) as place,
        -- A buyer who does not own would rent whatever is cheapest, within the same limit.
        coalesce(
            min(rent_usd_a_month) filter (fits_power is distinct from false) over (),
            min(rent_usd_a_month) over ()
        ) as least_rent_usd_a_month,
        -- One quote for a rack prices many sizes, of which the buyer means the server.
        price_basis = 'system' or hourly_price_basis = 'system' or (
            (price_basis = 'share' or hourly_price_basis = 'share' or lease is not null)
            and total_accelerators <= 8 and not is_rack_slice
        ) as is_quoted,
        all_chips > 2 * min(all_chips) over (partition by fits_power is false) as is_oversized,
        all_chips <= 1.25 * min(all_chips) over (
            partition by accelerator, variant, is_rack_slice, fits_power is false
        ) as is_right_size
    from costed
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
                    partition by accelerator, variant, is_rack_slice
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
                price_id, upload_id, organization, platform, price_usd_per_month, down_payment_usd,
                term_months, includes_power, lot_accelerators, currency, usd_per_unit
            )
            order by price_place nulls last, lease_place nulls last, hourly_place, price_id
        ) as quotes
    from {{ ref('hardware_quotes') }}
    where coalesce(price_place, lease_place, hourly_place) is not null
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
    case when has_power then drawn_w end as power_w,
    fits_power,
    least_headroom_pct as headroom_pct,
    cost_to_own_usd,
    cost_to_rent_usd,
    case
        when least_rent_usd_a_month > power_usd_a_month
            then try_cast(
                ceil(round(purchase_usd / (least_rent_usd_a_month - power_usd_a_month), 9))
                as bigint
            )
    end as break_even_month,
    cost_to_own_usd / million_tokens as usd_per_million_tokens_owned,
    cost_to_rent_usd / million_tokens as usd_per_million_tokens_rented,
    1e6 * price_usd_per_hour / (3600 * most_tokens_per_s) as usd_per_million_tokens,
    is_rack_slice,
    is_oversized,
    is_candidate and row_number() over (
        order by is_candidate desc, place = 1 desc, is_quoted desc, place asc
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
    coalesce(quotes.quotes, []) as quotes,
    cost_to_lease_usd,
    lease_payments_usd,
    lease['price_id'] as lease_price_id,
    lease['term_months'] as lease_term_months,
    lease['includes_power'] as lease_includes_power,
    cost_to_lease_usd / million_tokens as usd_per_million_tokens_leased,
    months * least_rent_usd_a_month as cheapest_rent_usd,
    ways[1]['way'] as way,
    cost_usd,
    ways,
    lot_accelerators,
    bases as basis,
    try_cast(all_replicas as bigint) as replicas_needed,
    try_cast(all_measured_replicas as bigint) as replicas_at_measured_point
from candidates
left join quotes using (accelerator, total_accelerators)
order by place
