select
    uploads.upload_id,
    prices.source_row,
    prices.organization,
    prices.platform,
    names.accelerator,
    if(prices.platform is null, 'chip', 'system') as priced_thing,
    prices.price_usd,
    prices.launch_price_usd,
    prices.declared_power_w,
    prices.price_date,
    prices.source,
    prices.source_grade,
    uploads.ledger_position
from {{ source('reference', 'prices') }} as prices
inner join {{ ref('uploads') }} as uploads using (sha256)
left join {{ ref('accelerator_names') }} as names on prices.accelerator = names.name
where not uploads.is_retracted
