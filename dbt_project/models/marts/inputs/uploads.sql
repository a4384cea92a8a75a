with arrivals as (
    select
        upload_id,
        arg_min(arrival, ledger_position) as first_arrival,
        max(ledger_position) as last_ledger_position,
        arg_max(host, ledger_position) as host,
        max(ledger_position) filter (host is not null) as host_ledger_position
    from {{ source('uploads', 'arrivals') }} as arrival  -- a struct below -- noqa: AL05
    group by upload_id
)

select
    arrivals.upload_id,
    arrivals.first_arrival.sha256,
    arrivals.first_arrival.file_name,
    arrivals.first_arrival.route,
    arrivals.first_arrival.received_at,
    arrivals.first_arrival.ledger_position,
    arrivals.last_ledger_position,
    arrivals.host,
    arrivals.host_ledger_position,
    files.kind,
    coalesce(files.valid_rows, 0) as valid_rows,
    files.warning,
    arrivals.first_arrival.refusal,
    arrivals.first_arrival.route = 'sample' as is_sample,
    retractions.target_id is not null as is_retracted
from arrivals
left join {{ source('uploads', 'files') }} as files on arrivals.first_arrival.sha256 = files.sha256
left join {{ ref('retractions') }} as retractions
    on arrivals.upload_id = retractions.target_id and retractions.is_in_force
