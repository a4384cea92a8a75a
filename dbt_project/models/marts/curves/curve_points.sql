-- vLLM's JSON does not name the dataset, and must still join its console logs.
with runs as (
    select
        *,
        {{ stable_id(
            "group_id, accelerator, total_accelerators, tool, if(tool = 'vllm', null, dataset),
            server_version, parallelism, server_quantization, coalesce(accept_length > 1, false)"
        ) }} as curve_id,
        -- A burst promises more than a server can keep up.
        not is_ramped and (not is_burst or bool_and(is_burst) over (partition by curve_id))
            as is_steady,
        -- With neither limit, all requests are sent at once.
        {
            'rate': request_rate_per_s,
            'cap': coalesce(concurrency, if(request_rate_per_s is null, completed_requests, null))
        } as load
    from {{ ref('serving_runs') }}
    where group_id is not null
),

latest_runs as (
    select
        *,
        is_steady and row_number() over (
            partition by curve_id, load, is_steady, server_name
            order by dated_by = 'doubtful', run_order desc
        ) = 1 as is_latest
    from runs
),

-- Of several servers at one load, the middle one counts: a buyer will not get only the best.
own as (
    select
        curve_id,
        'own runs' as basis,
        model,
        accelerator,
        total_accelerators as accelerators,
        precision,
        case
            when server_version is not null then concat_ws(' ', 'sglang', server_version)
            else tool || ' client'
        end as software,
        true as is_ordinary,
        round(median(mean_input_tokens) over (partition by curve_id)) as input_tokens,
        round(median(mean_output_tokens) over (partition by curve_id)) as output_tokens,
        run_id as point_id,
        -- Under a fixed rate, as many are in flight as arrive while one is served.
        case
            when request_rate_per_s is null then load['cap']
            else ceil(
                output_tokens_per_second
                * (median_ttft_ms / mean_output_tokens + median_tpot_ms) / 1000
            )
        end as concurrency,
        median_ttft_ms,
        median_tpot_ms,
        output_tokens_per_second as output_tokens_per_s,
        case when dated_by not in ('upload', 'doubtful') then tested_at::date end as measured_on,
        caveats,
        case
            when not is_steady then 'not a steady load'
            when not is_latest then 'measured again'
            when
                row_number() over (same_load order by output_tokens_per_second, run_id)
                <> (count(*) over same_load + 1) // 2
                then 'another server is more typical'
        end as left_out_as
    from latest_runs
    window same_load as (partition by curve_id, load, is_latest)
),

public as (
    select
        points.curve_id,
        'inferencex' as basis,
        points.model_name as model,
        points.model as model_alias,
        points.accelerator,
        points.accelerators,
        points.precision,
        concat_ws(' ', points.framework, points.layout) as software,
        (
            not points.is_speculative and not points.is_multinode
            and points.accelerators <= {{ usual_server('chips') }}
        ) is true as is_ordinary,
        points.input_tokens,
        points.output_tokens,
        points.point_id,
        points.concurrency,
        points.median_ttft_ms,
        points.median_tpot_ms,
        points.output_tokens_per_s_per_gpu * points.accelerators as output_tokens_per_s,
        points.measured_on,
        case when points.is_speculative then ['speculative decoding'] else [] end as caveats,
        case when points.doubt is not null then 'doubted' end as left_out_as
    from {{ ref('inferencex_points') }} as points
    left join {{ ref('accelerators') }} as chips using (accelerator)
    where points.has_fixed_lengths and points.output_tokens_per_s_per_gpu * points.accelerators > 0
),

points as (
    select * from own
    union all by name
    select * from public
)

select
    * replace (
        {{ plain_precision('precision') }} as precision,
        input_tokens::bigint as input_tokens,
        output_tokens::bigint as output_tokens,
        accelerators::integer as accelerators,
        try_cast(concurrency as bigint) as concurrency
    ),
    {{ served_model_key('model') }} as model_key,
    1000 / median_tpot_ms as tokens_per_s_per_user
from points
order by model_key, curve_id, point_id
