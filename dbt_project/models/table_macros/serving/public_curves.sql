{{ config(meta={'parameters': "
    model_name := null, max_ttft_ms := null, max_tpot_ms := null, p99 := false
"}) }}

with points as (
    select
        points.* exclude (accelerators, basis, model_alias, is_ordinary, left_out_as, caveats),
        points.accelerators as total_accelerators,
        points.output_tokens_per_s / points.accelerators as output_tokens_per_s_per_gpu,
        tails.p99_ttft_ms,
        tails.p99_tpot_ms
    from {{ ref('curve_points') }} as points
    inner join {{ ref('inferencex_points') }} as tails using (point_id)
    where
        points.is_ordinary and points.left_out_as is null
        and points.median_ttft_ms <= greatest(max_ttft_ms, {{ longest_wait_ms('null') }})
        and (model_name is null or points.model_key = {{ typed_model_key('model_name') }})
),

quotes as (
    {{ own_hourly_prices('points') }}
),

own_groups as (
    select
        group_id,
        {{ served_model_key('min(model)') }} as model_key,
        median(mean_input_tokens) as input_tokens,
        median(mean_output_tokens) as output_tokens
    from {{ ref('serving_runs') }}
    where group_id is not null
    group by group_id
),

workloads as (
    select
        points.model_key,
        points.input_tokens,
        points.output_tokens,
        list_sort(list_distinct(list(own_groups.group_id))) as group_ids
    from points
    left join own_groups
        on
            points.model_key = own_groups.model_key
            and {{ is_near_length('points.input_tokens', 'own_groups.input_tokens') }}
            and {{ is_near_length('points.output_tokens', 'own_groups.output_tokens') }}
    group by all
),

priced as (
    select
        points.*,
        workloads.group_ids,
        {{ hourly_price('quotes', 'rents', 'points.total_accelerators') }} as hourly,
        {{ meets_latency_limits() }} as meets_limits
    from points
    inner join workloads using (model_key, input_tokens, output_tokens)
    left join quotes using (accelerator, total_accelerators)
    {{ join_rents('points.accelerator') }}
)

select
    * exclude (hourly, model_key),
    format('{}, about {:,} tokens in and {:,} out', model, input_tokens, output_tokens) as title,
    1e6 * hourly['usd'] / (3600 * output_tokens_per_s) as usd_per_million_tokens,
    coalesce(hourly['basis'], 'unknown') as price_basis,
    hourly['source'] as price_source,
    hourly['dated'] as price_date,
    hourly['id'] as price_id,
    meets_limits and row_number() over (
        chip order by meets_limits desc, output_tokens_per_s_per_gpu desc, point_id asc
    ) = 1 as is_best
from priced
window chip as (partition by model_key, input_tokens, output_tokens, accelerator, precision)
qualify
    is_best or output_tokens_per_s_per_gpu > coalesce(
        max(output_tokens_per_s_per_gpu) over (
            chip order by tokens_per_s_per_user desc, output_tokens_per_s_per_gpu desc, point_id asc
            rows between unbounded preceding and 1 preceding
        ),
        0
    )
order by title asc, accelerator asc, precision asc, tokens_per_s_per_user desc, point_id asc
