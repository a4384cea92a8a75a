{{ config(meta={'parameters': "
    curve_needs, chips := null, max_ttft_ms := null, precision_name := null, software_name := null
"}) }}

with asked as (
    select distinct
        need['model'] as model,
        need['scenario'] as scenario,
        need['max_tpot_ms'] as tpot_limit_ms,
        try_cast(split_part(scenario, '/', 1) as double) as wanted_input,
        try_cast(split_part(scenario, '/', 2) as double) as wanted_output,
        {{ typed_model_key("need['model']") }} as model_key
    from
        unnest(curve_needs::struct(model varchar, scenario varchar, max_tpot_ms double)[])
            as needs (need)
    where {{ is_lengths("need['scenario']") }}
),

points as (
    select
        asked.*,
        points.* exclude (model, model_key),
        points.model as measured_model,
        -- A longer prompt only costs more, so its curve is a lower bound.
        not {{ is_near_length('points.input_tokens', 'asked.wanted_input') }} as is_lower_bound,
        {{ is_near_length('points.output_tokens', 'asked.wanted_output') }}
        and (not is_lower_bound or points.input_tokens > asked.wanted_input) as has_the_lengths,
        points.left_out_as is null as counts,
        counts and has_the_lengths and points.median_ttft_ms <= {{ longest_wait_ms() }}
            as is_prompt,
        is_prompt and (asked.tpot_limit_ms is null or points.median_tpot_ms <= asked.tpot_limit_ms)
            as meets_limits,
        max(points.output_tokens_per_s) filter (meets_limits) over (
            partition by asked.model, asked.scenario, asked.tpot_limit_ms, points.curve_id
        ) as measured_rate,
        struct_pack(
            points.point_id, points.concurrency, points.tokens_per_s_per_user,
            points.output_tokens_per_s, points.median_ttft_ms, points.measured_on, points.caveats
        ) as point
    from asked
    inner join {{ ref('curve_points') }} as points using (model_key)
    where
        {{ is_chosen_chip('points.accelerator') }}
        and (precision_name is null or points.precision = {{ plain_precision('precision_name') }})
        and (software_name is null or contains(lower(points.software), lower(software_name)))
),

-- The two points are neighbours on the frontier: no other is faster both per user and in all.
curves as (
    select
        model,
        scenario,
        tpot_limit_ms,
        curve_id,
        min(measured_model) as measured_model,
        {%- for name in [
            'basis', 'accelerator', 'accelerators', 'precision', 'software', 'is_ordinary',
            'input_tokens', 'output_tokens', 'has_the_lengths', 'is_lower_bound', 'measured_rate',
        ] %}
        any_value({{ name }}) as {{ name }},
        {%- endfor %}
        arg_max(point, (output_tokens_per_s, tokens_per_s_per_user, point_id)) filter (meets_limits)
            as faster,
        arg_max(point, (tokens_per_s_per_user, output_tokens_per_s, point_id)) filter (
            is_prompt and median_tpot_ms > tpot_limit_ms and output_tokens_per_s > measured_rate
        ) as slower,
        arg_min(point, (concurrency, point_id)) filter (counts) as lightest,
        min(concurrency) filter (counts) as least_load,
        max(concurrency) filter (counts) as most_load
    from points
    group by model, scenario, tpot_limit_ms, curve_id
),

rated as (
    select
        *,
        -- How far the wanted speed lies from the faster point towards the slower one.
        coalesce(
            (faster['tokens_per_s_per_user'] - 1000 / tpot_limit_ms)
            / (faster['tokens_per_s_per_user'] - slower['tokens_per_s_per_user']),
            0
        ) as share,
        share > 0 as is_estimate,
        list_filter([faster, case when is_estimate then slower end], lambda each: each is not null)
            as points
    from curves
)

select
    * exclude (faster, slower, share),
    measured_rate * coalesce(pow(slower['output_tokens_per_s'] / measured_rate, share), 1) as rate,
    case when is_estimate then 1000 / tpot_limit_ms else faster['tokens_per_s_per_user'] end
        as tokens_per_s_per_user,
    list_min(list_transform(points, lambda each: each['measured_on'])) as measured_on,
    list_sort(list_distinct(flatten(list_transform(points, lambda each: each['caveats']))))
        as caveats
from rated
