{{ config(materialized='quick_table') }}

with contents as (
    select
        sha256,
        listed_on,
        count(distinct [provider, gpu]) filter (left_out_as is null) as prices
    from {{ ref('stg_rentals__offers') }}
    group by all
),

files as (
    select
        files.*,
        contents.listed_on,
        contents.prices,
        case
            when files.role = 'snapshot'
                then starts_with(files.owner_path, contents.listed_on::varchar)
        end as fits_name
    from ({{ fetched_files('rentals') }}) as files
    left join contents using (sha256)
),

-- A misdated file would replace another day's, or stay the newest whatever came after it.
dated as (
    select
        *,
        case
            when listed_on > (min(retrieved_at) over (partition by sha256))::date + 1
                then format('its date, {}, is after the day when it was fetched', listed_on)
            -- The latest file has no day in its name, so it goes by the snapshots that equal it.
            when not coalesce(fits_name, bool_or(fits_name) over (partition by revision, sha256))
                then format('its date, {}, contradicts the name of its snapshot', listed_on)
        end as misdating
    from files
),

-- Days are counted by their files, so that a pause of the catalogue hides no loss.
sizes as (
    select
        release as series,
        listed_on as position,
        max(prices) as size
    from dated
    where listed_on is not null and misdating is null
    group by all
),

days as (
    {{ with_usual_size('sizes') }}
)

select
    dated.* exclude (prices, fits_name, misdating),
    case
        when dated.misdating is not null then dated.misdating
        when 2 * dated.prices < days.usual_size
            then format(
                'it has lost most of its firm offers: {} where {} are usual',
                dated.prices, days.usual_size
            )
    end as skipped_as
from dated
left join days on (dated.release, dated.listed_on) = (days.series, days.position)
