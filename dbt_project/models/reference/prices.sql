with names as (
    {{ accelerator_names([('stg_reference__prices', 'accelerator')]) }}
)

select
    prices.upload_id,
    prices.source_row,
    coalesce(submitters.organization, prices.organization) as organization,
    prices.platform,
    names.accelerator,
    if(prices.platform is null and prices.accelerators is null, 'chip', 'system') as priced_thing,
    prices.price_usd,
    prices.launch_price_usd,
    prices.declared_power_w,
    prices.price_date,
    prices.source,
    prices.source_grade,
    prices.ledger_position,
    prices.accelerators,
    prices.price_usd_per_hour,
    {{ stable_id(
        'lower(coalesce(submitters.organization, prices.organization)), lower(prices.platform),
        names.accelerator, prices.accelerators'
    ) }} as priced_id,
    prices.price_id
from {{ ref('stg_reference__prices') }} as prices
left join names on prices.accelerator = names.name
left join {{ ref('organization_aliases') }} as submitters
    on lower(prices.organization) = lower(submitters.alias)
where not prices.is_retracted
