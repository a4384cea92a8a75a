with fits as (
    {{ price_fits() }}
),

-- What each priced thing draws at least: a quarter of its chips' rating, or 5 W a chip.
fitted as (
    select
        fits.priced_id,
        min(
            if(fits.priced_thing = 'chip', 1, fits.total_accelerators)
            * coalesce(chips.tdp_w / 4, 5)
        ) as least_power_w
    from fits
    inner join {{ ref('mlperf_results') }} as results using (result_id)
    left join {{ ref('accelerators') }} as chips on results.accelerator = chips.accelerator
    group by fits.priced_id
),

benchmarked as (
    select distinct accelerator from {{ ref('mlperf_results') }}
)

select
    prices.price_id,
    prices.source,
    coalesce(prices.declared_power_w <= fitted.least_power_w, false) as is_power_too_low,
    rank() over (
        partition by prices.priced_id, lower(prices.source)
        order by prices.price_date desc, prices.ledger_position desc
    ) = 1 as is_latest,
    case
        when is_power_too_low
            then format(
                '{:g} W is too little for its chips; give the watts of all that the row prices',
                prices.declared_power_w
            )
        when fitted.priced_id is not null or prices.platform is not null then null
        when benchmarked.accelerator is null and chips.accelerator is null
            then format(
                '{} is no known chip; name the chip alone, and give the count as accelerators',
                prices.accelerator
            )
        when benchmarked.accelerator is not null and prices.price_usd is not null
            then 'no MLPerf result fits ' || concat_ws(
                ' ', prices.organization, prices.accelerators || 'x', prices.accelerator
            )
    end as reason
from {{ ref('prices') }} as prices
left join fitted using (priced_id)
left join benchmarked on prices.accelerator = benchmarked.accelerator
left join {{ ref('accelerators') }} as chips on prices.accelerator = chips.accelerator
qualify reason is not null
