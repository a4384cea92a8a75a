{#- Each length is drawn evenly between 80% and 100% of the stated one. #}
{%- set mean_length = 0.9 %}
{%- set least_agreement, most_agreement = 0.85, 1.2 %}
{%- set most_gpus_in_a_server = 8 %}
{%- set model_names = {
    'dsr1': 'DeepSeek-R1-0528',
    'dsv4': 'DeepSeek-V4-Pro',
    'glm5': 'GLM-5',
    'glm5.1': 'GLM-5.1',
    'glm5.2': 'GLM-5.2',
    'gptoss120b': 'gpt-oss-120b',
    'kimik2.5': 'Kimi-K2.5',
    'kimik2.6': 'Kimi-K2.6',
    'kimik2.7-code': 'Kimi-K2.7-Code',
    'kimik3': 'Kimi-K3',
    'llama70b': 'Llama-3.3-70B-Instruct',
    'minimaxm2.5': 'MiniMax-M2.5',
    'minimaxm2.7': 'MiniMax-M2.7',
    'minimaxm3': 'MiniMax-M3',
    'qwen3.5': 'Qwen3.5-397B-A17B',
} %}

-- Most rows stand unchanged in response after response, and are judged once.
with measurements as (
    select
        points.* exclude (sha256, source_row),
        arg_max(
            {
                'sha256': points.sha256,
                'source_row': points.source_row,
                'origin': responses.origin,
                'upload_id': responses.upload_id,
                'received_at': responses.received_at,
                'is_in_current': responses.is_current
            },
            (responses.is_current, responses.response_number, -points.source_row)
        ) as seen
    from {{ ref('stg_inferencex__points') }} as points
    inner join {{ ref('inferencex_responses') }} as responses using (sha256, model)
    group by all
),

sent as (
    select
        * exclude (seen),
        unnest(seen),  -- noqa: AL03
        -- InferenceX has no PCIe cards. Elsewhere these names leave the variant open.
        if(hardware in ('h100', 'h200'), hardware || ' sxm', hardware) as chip,
        coalesce(benchmark_type, 'single_turn') as load,
        load = 'agentic_traces' as is_agentic,
        load = 'single_turn' and isl is not null as has_fixed_lengths,
        -- Old disaggregated rows call a rack one node, and give its GPUs for both sides.
        not is_multinode and num_prefill_gpu = num_decode_gpu as gives_total_twice,
        nullif(
            case
                -- Without separate GPUs, the stated counts may be tp times ep.
                when not disagg then decode_tp
                when disagg and gives_total_twice then num_decode_gpu
                when disagg and not gives_total_twice then num_prefill_gpu + num_decode_gpu
            end,
            0
        ) as accelerators,
        concat_ws(
            ', ',
            case
                when disagg and gives_total_twice then num_decode_gpu || ' disaggregated'
                when disagg
                    then format(
                        '{} prefill ({}) + {} decode ({})',
                        num_prefill_gpu,
                        {{ inferencex_worker('prefill') }},
                        num_decode_gpu,
                        {{ inferencex_worker('decode') }}
                    )
                else {{ inferencex_worker('decode') }}
            end,
            'offload ' || nullif(offload_mode, 'off')
        ) as layout,
        -- The stated output rate of a disaggregated row is over its decode GPUs alone.
        if(has_fixed_lengths, tput_per_gpu * osl / (isl + osl), null) as output_rate,
        -- Failed requests are not reported, but in a closed loop the latency implies the rate.
        conc * {{ mean_length }} * osl / nullif(mean_e2el, 0) / accelerators / output_rate
            as agreement,
        {{ stable_id(
            "'inferencex', model, hardware, framework, precision, spec_method, load, disagg,"
            " is_multinode, layout, isl, osl"
        ) }} as curve_id
    from measurements
),

names as (
    {{ accelerator_names([('sent', 'chip')]) }}
)

select
    {{ stable_id('curve_id, conc') }} as point_id,
    model,
    case model
        {%- for key, name in model_names.items() %}
        when '{{ key }}' then '{{ name }}'
        {%- endfor %}
        else model
    end as model_name,
    coalesce(names.accelerator, hardware) as accelerator,
    accelerators,
    precision,
    framework,
    image,
    spec_method,
    spec_method <> 'none' as is_speculative,
    disagg as is_disaggregated,
    sent.is_multinode or accelerators > {{ most_gpus_in_a_server }} as is_multinode,
    layout,
    curve_id,
    if(has_fixed_lengths, round({{ mean_length }} * isl), null)::bigint as input_tokens,
    if(has_fixed_lengths, round({{ mean_length }} * osl), null)::bigint as output_tokens,
    isl as stated_input_tokens,
    osl as stated_output_tokens,
    conc as concurrency,
    1 / nullif(median_tpot, 0) as tokens_per_s_per_user,
    1000 * median_ttft as median_ttft_ms,
    1000 * p99_ttft as p99_ttft_ms,
    1000 * median_tpot as median_tpot_ms,
    1000 * p99_tpot as p99_tpot_ms,
    output_rate as output_tokens_per_s_per_gpu,
    tput_per_gpu as total_tokens_per_s_per_gpu,
    case
        when is_agentic
            then 1 / nullif(if(has_full_response_itl, p90_full_response_itl, p90_itl), 0)
    end as agentic_tokens_per_s_per_user,
    date as measured_on,
    run_url,
    case
        when not (has_fixed_lengths or is_agentic)
            then format('its load, {}, is neither agentic nor of stated lengths', load)
        when spec_method is null then 'it does not say whether it decodes speculatively'
        when disagg is null or sent.is_multinode is null or accelerators is null
            then 'its layout does not say how many GPUs or servers it takes'
        when not {{ is_credible_inferencex_day('date', 'received_at') }}
            then format('its date, {}, cannot be true', date)
        when is_agentic then null
        when coalesce(median_ttft, 0) = 0 then 'it gives no time to the first token'
        when agreement is null then 'it gives no mean latency to check its throughput by'
        when agreement not between {{ least_agreement }} and {{ most_agreement }}
            then format(
                'its load and latency imply {:.2f} times its throughput; requests may have failed',
                agreement
            )
    end as doubt,
    is_agentic,
    has_fixed_lengths,
    origin,
    upload_id,
    received_at,
    sha256,
    source_row,
    -- Of a point that one response has twice, the later run counts, and then the slower one.
    is_in_current and row_number() over (
        partition by point_id
        order by is_in_current desc, date desc, tput_per_gpu asc, source_row asc
    ) = 1 as is_current
from sent
left join names on sent.chip = names.name
