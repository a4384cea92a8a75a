{%- set places = {
    'price_usd': 'price_place', 'price_usd_per_hour': 'hourly_place',
    'price_usd_per_month': 'lease_place', 'declared_power_w': 'power_place',
} -%}

with fits as (
    {{ price_fits(with_servers=true) }}
),

-- A row whose name fits systems of different sizes prices none of them.
markets as (
    select distinct
        priced_id,
        shares,
        {
            'accelerator': chip, 'total_accelerators': total_accelerators,
            'vagueness': [priced_thing = 'chip', lot is not null]
        } as market
    from fits
    qualify platform is null or count(distinct hardware) over (partition by priced_id) = 1
),

chosen as (
    {{ current_prices('markets', places | list, offer='priced_id', commits=false) }}
),

-- A whole rack, and then the chips alone, count only where the system itself has no price.
-- Leases of one grade share a place: which is cheaper depends on the years that are planned.
placed as (
    select
        *,
        rank() over (
            partition by market.accelerator, market.total_accelerators, figure
            order by
                market.vagueness, grade, case when figure <> 'price_usd_per_month' then place end
        ) as overall_place
    from chosen
    -- The market rents parts of a rack, so an hour of a whole one is not their price.
    where not (market.vagueness[2] and figure = 'price_usd_per_hour')
),

quotes as (
    select
        market.accelerator,
        market.total_accelerators,
        upload_id,
        source_row,
        {%- for name, place in places.items() %}
        min(overall_place) filter (figure = '{{ name }}') as {{ place }},
        {%- endfor %}
        bool_or(market.vagueness[2]) as is_whole_rack
    from placed
    where market.accelerator is not null and market.total_accelerators > 0
    group by all
    having bool_or(figure <> 'declared_power_w' or overall_place = 1)
)

select
    quotes.* exclude (is_whole_rack),
    {%- for name, place in (places | items | list) + [('down_payment_usd', 'lease_place')] %}
    case
        when quotes.{{ place }} is not null then {{ scaled(name, 'quotes.total_accelerators') }}
    end as {{ name }},
    {%- endfor %}
    {{ scaled_basis('quotes.total_accelerators') }} as price_basis,
    case when quotes.is_whole_rack then prices.accelerators end as lot_accelerators,
    prices.term_months,
    prices.includes_power,
    prices.currency,
    prices.usd_per_unit,
    prices.organization,
    prices.platform,
    prices.price_date,
    prices.source,
    prices.source_grade,
    prices.price_id
from quotes
inner join {{ ref('prices') }} as prices using (upload_id, source_row)
