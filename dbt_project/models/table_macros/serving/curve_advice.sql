{{ config(meta={
    'parameters': 'curve_needs, chips := null, max_ttft_ms := null, ' ~ curve_filters()
}) }}

with curves as (
    select
        *,
        (is_ordinary or any_setup) as is_admitted,
        concat(accelerators, 'x ', accelerator, ' at ' || precision) as hardware,
        rate is not null and not is_lower_bound as answers,
        points[1]['concurrency'] as faster_load,
        points[2]['concurrency'] as slower_load
    from
        {{ ref('curve_rates') }}(
            curve_needs, chips := chips, max_ttft_ms := max_ttft_ms,
            precision_name := precision_name, software_name := software_name
        )
),

-- Of one chip's setups at a precision, the best stands for the rest. The user's own comes first.
spoken as (
    select
        *,
        case
            when not has_the_lengths or is_lower_bound then 'lengths'
            when lightest is null then 'left out'
            when
                rate is null
                and lightest['median_ttft_ms'] + lightest['tokens_per_s_per_user'] is null
                then 'no latency'
            when rate is null then 'too slow'
            when slower_load > 2 * faster_load then 'wide'
            when faster_load = most_load and basis = 'own runs' then 'ends'
        end as gap
    from curves
    where is_admitted
    qualify row_number() over (
        partition by
            model, scenario, tpot_limit_ms, accelerator, precision, basis
        order by
            answers desc, has_the_lengths and not is_lower_bound desc,
            rate / accelerators desc nulls last, lightest['tokens_per_s_per_user'] desc nulls last,
            curve_id asc
    ) = 1 and (
        basis = 'own runs' or not bool_or(answers and basis = 'own runs')
            over (partition by model, scenario, tpot_limit_ms, accelerator, precision)
    )
),

to_measure as (
    select
        model,
        scenario,
        tpot_limit_ms,
        basis,
        gap,
        hardware,
        case gap
            when 'lengths'
                then
                    format('measured at {}/{} tokens', input_tokens, output_tokens)
                    || case when rate is null then '.' else ', so only a lower bound.' end
            when 'left out' then 'no point that counts; `curve_points` says why.'
            when 'no latency' then 'measured without its latencies. Let the client stream.'
            when 'too slow'
                then format(
                    'too slow, as at {} at a time each user gets {:.0f} tok/s after {:,.0f} ms.',
                    least_load, lightest['tokens_per_s_per_user'], lightest['median_ttft_ms']
                )
            when 'wide'
                then format(
                    'no point between {} and {} at a time, so the estimate is rough.',
                    faster_load, slower_load
                )
            when 'ends'
                then format(
                    'within the limits at its heaviest load, {} at a time, so it may serve more.',
                    most_load
                )
        end as finding,
        -- The command uses vLLM's client, whose points cannot join those of another.
        case when software <> 'vllm client' then [faster_load, slower_load] end as ends,
        list_filter(
            case
                when gap = 'too slow' then [least_load // 4, least_load // 2]
                when gap = 'ends' then [2 * most_load, 4 * most_load]
                when gap = 'wide'
                    then list_filter(
                        list_transform(range(1, 9), lambda step: faster_load * (1 << step)),
                        lambda load: load < slower_load
                    )
                else [4, 8, 16, 32, 64]
            end,
            lambda load: load > 0
        ) as new_loads,
        list_sort(list_distinct(list_concat(new_loads, ends))) as loads
    from spoken
    where gap is not null
),

gains as (
    select
        model,
        scenario,
        tpot_limit_ms,
        accelerator,
        max(rate / accelerators) filter (not is_admitted)
        / max(rate / accelerators) filter (is_admitted) as gain
    from curves
    where answers
    group by all
    having bool_or(not is_admitted) and coalesce(gain >= 1.05, true)
),

asked as (
    select distinct
        model,
        scenario,
        tpot_limit_ms
    from curves
),

-- A chip that the user has a quote for is one that they want compared.
unmeasured as (
    select
        asked.*,
        quotes.accelerator
    from asked
    cross join {{ ref('hardware_quotes') }} as quotes
    where {{ is_chosen_chip('quotes.accelerator') }}
    except
    select
        model,
        scenario,
        tpot_limit_ms,
        accelerator
    from curves
    where is_admitted or answers
)

select
    model,
    scenario,
    tpot_limit_ms,
    basis,
    gap,
    case basis when 'own runs' then 'Your ' else 'InferenceX''s ' end
    || string_agg(hardware, ', ' order by hardware) || ': ' || finding as note,
    loads
from to_measure
group by model, scenario, tpot_limit_ms, basis, gap, finding, loads
union all by name
select
    model,
    scenario,
    tpot_limit_ms,
    'setups' as gap,
    concat(
        '--any-setup admits InferenceX''s setups with speculation, or of several servers.',
        ' They give, per GPU: '
        || string_agg(format('{:.1f} times on {}', gain, accelerator), ', ' order by accelerator)
        || '.',
        ' Only they answer for: '
        || string_agg(accelerator, ', ' order by accelerator) filter (gain is null) || '.'
    ) as note,
    []::bigint[] as loads
from gains
group by model, scenario, tpot_limit_ms
union all by name
select
    model,
    scenario,
    tpot_limit_ms,
    'chips' as gap,
    'Quoted, but with no such curve: ' || string_agg(accelerator, ', ' order by accelerator)
    || '. No chip is guessed from another.' as note,
    [4, 8, 16, 32, 64] as loads
from unmeasured
group by model, scenario, tpot_limit_ms
