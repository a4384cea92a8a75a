{{ config(materialized='quick_table') }}

-- A test is its content, its host and its time.
with contents as (
    select
        sha256,
        report_id as content_id,
        run_number,
        generated_at,
        hostname,
        node_count > 1 or (min(hostname) over in_file <> max(hostname) over in_file) is true
            as names_its_servers,
        report_id in (
            select report_id from {{ ref('stg_gpu_tests__listed_gpus') }}
            where coalesce(real_uuid, serial) is not null
        ) as identifies_its_gpus,
        -- No two runs measure the very same figures, so a second copy is no second run.
        report_id in (
            select report_id from {{ source('gpu_tests', 'gpu_phases') }}
            where teraops_per_sec > 0
            union all
            select report_id from {{ source('gpu_tests', 'gpu_allreduce_sizes') }}
            where busbw_gb_per_s > 0
        ) as has_figures
    from {{ source('gpu_tests', 'gpu_reports') }}
    window in_file as (partition by sha256)
),

arrivals as (
    select
        contents.*,
        arrivals.* exclude (sha256, host, tested_at),
        arrivals.tested_at as given_at,
        min(arrivals.received_at) over content as first_received_at,
        -- In ledger formats 1 and 2, which have no batches, a new host corrected the one before.
        if(
            arrivals.has_batch or not contents.has_figures,
            arrivals.host,
            arg_max(arrivals.host, arrivals.ledger_position) filter (not arrivals.has_batch)
                over content
        ) as host,
        {{ is_credible_date('contents.generated_at', 'first_received_at', 2008) }} as has_own_date
    from contents
    inner join {{ source('gpu_tests', 'arrivals') }} as arrivals using (sha256)
    window content as (partition by contents.content_id)
),

hosted as (
    select
        *,
        case
            when not names_its_servers and not identifies_its_gpus
                then {{ host_key('coalesce(
                    last_value(host ignore nulls) over history,
                    arg_min(host, ledger_position) over (partition by content_id)
                )') }}
        end as sender
    from arrivals
    window history as (partition by content_id order by ledger_position)
),

numbered as (
    select
        *,
        countif(is_repeat and not has_own_date and not has_figures) over history as test_number,
        max(ledger_position) filter (is_repeat) over history as repeat_position,
        -- An arrival that only names the host says nothing of when the test ran.
        is_repeat or given_at is not null
        or row_number() over (partition by content_id, sender, sha256 order by ledger_position) = 1
            as tells_when
    from hosted
    window history as (partition by content_id, sender order by ledger_position)
),

tests as (
    select
        *,
        min(ledger_position) over test as first_position,
        -- A repeat may be a copy, so it is only known to be as late as the first.
        min(batch) over (partition by content_id, if(has_figures, null, sender)) as first_batch,
        coalesce(max(ledger_position) filter (not has_batch and host is not null) over test, 0)
            as old_host_position
    from numbered
    window test as (partition by content_id, sender, test_number)
),

-- One test has the content's id: the first, or the one that had it in an older ledger.
named as (
    select
        *,
        if(
            first_position = arg_max(first_position, (old_host_position, -first_position))
                over (partition by content_id),
            content_id,
            {{ stable_id('content_id, first_position') }}
        ) as report_id
    from tests
)

-- A retraction does not reach a test that is handed in anew.
select
    named.* replace (named.is_retracted or exists (
        select 1 from ({{ staged_retractions('gpu_tests') }}) as retractions
        where
            retractions.target_id = named.report_id
            and retractions.is_in_force and retractions.host is null
            and retractions.ledger_position > coalesce(named.repeat_position, 0)
    ) as is_retracted)
from named
