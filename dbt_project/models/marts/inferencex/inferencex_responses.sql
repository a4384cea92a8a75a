with days as (
    select
        sha256,
        model,
        date,
        count(*) as points
    from {{ ref('stg_inferencex__points') }}
    group by all
),

responses as (
    select
        arrivals.* exclude (skipped_as),
        days.model,
        sum(days.points)::bigint as points,
        -- A day's points come in over hours, so their number tells its responses apart.
        max({ 'day': days.date, 'points': days.points }) filter (
            {{ is_credible_inferencex_day('days.date', 'arrivals.received_at') }}
        ) as newest
    from {{ ref('stg_inferencex__arrivals') }} as arrivals
    inner join days using (sha256)
    where arrivals.skipped_as is null
    group by all
),

-- A response is all that InferenceX has of a model, so one replaces another whole. A fetched one
-- is the site's word at that time. A saved one may be of any age, and must prove to be newer.
ordered as (
    select
        *,
        upload_id is null
        and position = max(position) over (partition by release) as is_last_fetched,
        row_number() over arrival as response_number,
        upload_id is null
        or coalesce(
            newest > max(newest) over (arrival rows between unbounded preceding and 1 preceding),
            newest is not null or response_number = 1
        ) as takes_over
    from responses
    window arrival as (partition by model order by received_at, position, release)
)

select
    * exclude (position, newest, takes_over),
    newest.day as last_measured_on,
    -- A model that the last fetched response has dropped has no current one.
    response_number = max(response_number) filter (takes_over) over (partition by model)
    and (is_last_fetched or upload_id is not null) as is_current
from ordered
