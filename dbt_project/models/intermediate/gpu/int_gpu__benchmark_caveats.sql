{{ config(materialized='ephemeral') }}

-- A broken run is more often the client's fault than the server's, so it is no finding.
with last_serving_runs as (
    select
        server_name,
        is_valid
    from {{ ref('serving_runs') }}
    qualify not {{ has_later_run(
        '(partition by server_name, lower(' ~ short_model('model') ~ '), concurrency, request_rate_per_s)'
    ) }}
),

caveats as (
    select
        server_name,
        unnest(caveats) as caveat
    from {{ ref('loadgen_judgements') }}
    where not is_untested
    union all
    select
        server_name,
        'Its latest serving run at one load is broken: `benchledger serving` says why.' as caveat
    from last_serving_runs
    where not is_valid
)

select
    server_name,
    list(distinct caveat order by caveat) as caveats
from caveats
group by server_name
