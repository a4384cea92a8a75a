{%- set max_failed_pct = 5 -%}
{%- set length_tolerance_pct = 10 -%}
{%- set stated = [
    'upload_id', 'source_row', 'file_name', 'route', 'tool', 'backend', 'file_model', 'dataset',
    'local_time', 'concurrency', 'request_rate_per_s', 'is_rate_unlimited', 'burstiness',
    'requests', 'completed', 'failed', 'duration_s', 'input_tokens', 'output_tokens',
    'retokenized_tokens', 'output_tokens_per_second', 'mean_ttft_ms', 'median_ttft_ms',
    'p99_ttft_ms', 'mean_tpot_ms', 'median_tpot_ms', 'p99_tpot_ms', 'median_itl_ms',
    'median_e2e_ms', 'server_version', 'server_accelerators', 'parallelism', 'accept_length',
    'server_quantization', 'ramp_up', 'replays_trace', 'utc_time', 'pacing', 'time_limit_s',
    'cut_off', 'stopped_by',
] -%}

-- The JSON is exact. The console fills in what it lacks, such as SGLang's number of requests.
-- Of the files of AIPerf's phases, the longest is of the whole run.
with recursive merged as (
    select
        run_id,
        {%- for column in stated %}
        arg_min({{ column }}, (form <> 'json', -duration_s, valid_rows, sha256, source_row))
            as {{ column }},
        {%- endfor %}
        list(distinct form order by form) as forms,
        {{ arrival_and_labels() }}
    from {{ ref('int_serving__sightings') }}
    where not is_retracted
    group by run_id
),

named as (
    select
        *,
        {{ short_model('file_model') }} as short_file_model,
        case
            when label_model is not null then label_model
            -- A mount point such as /model, or a folder such as fp8, could hold anything.
            when
                regexp_full_match(
                    lower(short_file_model),
                    '\.*|models?|weights|checkpoints?(-\d+)?|data|default|final|hf|latest|main'
                    || '|(nv|mx)?(fp|bf|int)\d+|awq|gptq|quantized|merged|base|chat|instruct|v?\d+'
                )
                then null
            when regexp_full_match(file_model, '\w[\w.-]*/[\w.-]+') then file_model
            else short_file_model
        end as model,
        lower({{ short_model('model') }}) as model_key,
        replace(replace(lower(label_precision), 'bfloat', 'bf'), 'float', 'fp') as precision,
        case
            when failed is not null or requests is not null
                then greatest(failed, requests - completed, 0)
        end as failed_requests,
        input_tokens / nullif(completed, 0) as mean_input_tokens,
        output_tokens / nullif(completed, 0) as mean_output_tokens,
        -- Beyond what the console's two decimals explain.
        greatest(
            abs(output_tokens_per_second * duration_s - output_tokens)
            - 0.005 * (output_tokens_per_second + duration_s),
            0
        ) / greatest(least(output_tokens, output_tokens_per_second * duration_s), 1)
            as throughput_mismatch
    from merged
),

judged as (
    select
        *,
        case
            when 100 * failed_requests > {{ max_failed_pct }} * (completed + failed_requests)
                then format(
                    '{:,} of {:,} requests failed', failed_requests, completed + failed_requests
                )
            when stopped_by = 'user' then 'it was cancelled'
            when stopped_by = 'fault' then 'its client says that it is incomplete'
            when stopped_by is not null then 'its client stopped it for ' || stopped_by
            when completed = 0 then 'no request completed'
            when output_tokens = 0 then 'no token was generated'
            when input_tokens = 0 then 'no input token was counted'
            when duration_s = 0 or coalesce(output_tokens_per_second, 0) < 0.005
                then 'no throughput was measured'
            when throughput_mismatch > 1 then 'its throughput is not its tokens over its duration'
        end as problem,
        ln(greatest(mean_input_tokens, 1)) as log_input,
        ln(greatest(mean_output_tokens, 1)) as log_output
    from named
),

-- Fixed buckets would part 1,023 tokens from 1,025. Instead, a set of runs whose lengths differ by
-- more than the tolerance is cut at the widest gap near its middle, until none does.
cuts (model_key, precision, log_input, log_output, branch) as (
    select distinct
        model_key,
        precision,
        log_input,
        log_output,
        '' as branch
    from judged
    where problem is null and model is not null
    union all
    select
        model_key,
        precision,
        log_input,
        log_output,
        branch || if(log_length > arg_max(log_length, (gap, log_length)) over part, '>', '<')
    from (
        select
            *,
            least(lead(log_length) over (part order by log_length), shortest + 0.75 * span)
            - greatest(log_length, shortest + 0.25 * span) as gap
        from (
            select
                *,
                max(log_input) over part - min(log_input) over part as input_span,
                max(log_output) over part - min(log_output) over part as output_span,
                greatest(input_span, output_span) as span,
                if(input_span > output_span, log_input, log_output) as log_length,
                if(input_span > output_span, min(log_input) over part, min(log_output) over part)
                    as shortest
            from cuts
            window part as (partition by model_key, precision, branch)
        ) as spans
        where span > ln(1 + {{ length_tolerance_pct }} / 100) + 1e-9
        window part as (partition by model_key, precision, branch)
    ) as gaps
    window part as (partition by model_key, precision, branch)
),

branches as (
    select
        model_key,
        precision,
        log_input,
        log_output,
        max(branch) as branch
    from cuts
    group by all
),

grouped as (
    select
        judged.run_id,
        {{ stable_id(
            'judged.model_key, judged.precision,
            min(judged.mean_input_tokens) over part, min(judged.mean_output_tokens) over part'
        ) }} as group_id
    from judged
    inner join branches
        on
            judged.model_key = branches.model_key
            and judged.precision is not distinct from branches.precision
            and (judged.log_input, judged.log_output) = (branches.log_input, branches.log_output)
    where judged.problem is null
    window part as (partition by judged.model_key, judged.precision, branches.branch)
),

names as (
    {{ accelerator_names([('stg_serving__uploads', 'label_chip')]) }}
),

dated as (
    select
        *,
        {{ run_date('coalesce(local_time, utc_time)', 'tool') }}
    from judged
)

select
    dated.* replace (
        if(dated.dated_by = 'tool' and dated.utc_time is null, 'local_time', dated.dated_by)
            as dated_by
    ),
    grouped.group_id,
    names.accelerator as stated_chip,
    names.is_mapped as is_chip_known
from dated
left join grouped using (run_id)
left join names on dated.label_chip = names.name
