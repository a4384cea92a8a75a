with hosts as (
    {{ resolved_hosts('select hostname as host from ' ~ ref('int_serving__runs')) }}
),

runs as (
    select
        runs.*,
        hosts.server_name,
        hosts.accelerator as host_accelerator,
        {{ run_chip() }} as accelerator,
        runs.label_accelerators as total_accelerators
    from {{ ref('int_serving__runs') }} as runs
    left join hosts on runs.hostname = hosts.host
),

quotes as (
    {{ own_hourly_prices('runs') }}
)

select
    runs.* exclude (
        group_id, local_time, requests, completed, failed, input_tokens, output_tokens,
        retokenized_tokens, ramp_up, replays_trace, received_at, arrival, label_chip,
        label_accelerators, label_model, label_precision, short_file_model, model_key,
        throughput_mismatch, log_input, log_output, stated_chip, is_chip_known, host_accelerator,
        utc_time, pacing, time_limit_s, cut_off, stopped_by
    ),
    case
        when runs.accelerator is not null and runs.total_accelerators is not null then runs.group_id
    end as group_id,
    runs.output_tokens_per_second / runs.total_accelerators
        as output_tokens_per_second_per_accelerator,
    1000 / runs.median_tpot_ms as tokens_per_second_per_user,
    runs.completed as completed_requests,
    runs.problem is null as is_valid,
    list_filter([
        if(runs.accelerator is null, 'chip', null),
        if(runs.total_accelerators is null, 'accelerators', null),
        if(runs.model is null, 'model', null),
        if(runs.precision is null, 'precision', null)
    ], lambda label: label is not null) as missing_labels,
    is_valid and missing_labels = [] as is_ranked,
    runs.duration_s < 10 or coalesce(runs.completed <= runs.concurrency, false) as is_burst,
    list_filter([
        if(is_burst, 'one burst, not a steady state', null),
        if(is_valid and runs.failed_requests > 0, 'some requests failed', null),
        if(runs.failed_requests is null, 'failed requests not counted', null),
        if(runs.cut_off > 0.1 * runs.completed, 'cut-off requests are not counted', null),
        if(is_valid and runs.throughput_mismatch > 0.01, 'tokens and duration disagree', null),
        if(runs.retokenized_tokens < 0.8 * runs.output_tokens, 'less text than tokens', null),
        if(runs.accept_length > 1, 'speculative decoding', null),
        if(
            runs.server_accelerators <> runs.total_accelerators,
            format('its server reports {} accelerators', runs.server_accelerators), null
        ),
        if(runs.ramp_up is not null, 'its load changes during the run', null),
        if(runs.replays_trace, 'it replays a trace', null),
        if(
            runs.accelerator = runs.stated_chip and not runs.is_chip_known,
            'its chip is none that `accelerators` lists', null
        ),
        if(runs.host_accelerator <> runs.accelerator, 'its host has another chip', null)
    ], lambda caveat: caveat is not null) as caveats,
    quotes.price_usd_per_hour,
    coalesce(quotes.price_basis, 'unknown') as price_basis,
    quotes.source as price_source,
    quotes.upload_id as price_upload_id,
    case
        when is_valid then 1e6 * quotes.price_usd_per_hour / (3600 * runs.output_tokens_per_second)
    end as usd_per_million_tokens,
    row_number() over (order by runs.tested_at, runs.arrival) as run_order,
    runs.ramp_up is not null as is_ramped,
    quotes.price_date,
    runs.replays_trace is true as replays_trace,
    quotes.price_id
from runs
left join quotes using (accelerator, total_accelerators)
