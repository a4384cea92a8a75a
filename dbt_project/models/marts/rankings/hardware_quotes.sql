{%- set figures = {'price_usd': 'price_place', 'price_usd_per_hour': 'hourly_place'} -%}

with fits as (
    {{ price_fits() }}
),

-- A row whose name fits systems of different sizes prices none of them.
markets as (
    select distinct
        fits.priced_id,
        struct_pack(results.accelerator, results.total_accelerators, fits.priced_thing) as market
    from fits
    inner join {{ ref('mlperf_results') }} as results using (result_id)
    qualify
        fits.priced_thing = 'chip'
        or count(distinct fits.hardware) over (partition by fits.priced_id) = 1
),

chosen as (
    {{ current_prices('markets', figures | list + ['declared_power_w'], offer='priced_id') }}
),

-- The price of the chips alone counts only where no whole system has any.
placed as (
    select
        *,
        row_number() over (
            partition by market.accelerator, market.total_accelerators, figure
            order by market.priced_thing = 'chip', place
        ) as overall_place
    from chosen
),

quotes as (
    select
        market.accelerator,
        market.total_accelerators,
        upload_id,
        source_row,
        {%- for name, place in figures.items() %}
        min(overall_place) filter (figure = '{{ name }}') as {{ place }},
        {%- endfor %}
        bool_or(figure = 'declared_power_w') as has_current_power,
        any_value(if(market.priced_thing = 'chip', market.total_accelerators, 1)) as quantity
    from placed
    where market.accelerator is not null and market.total_accelerators > 0
    group by all
    having bool_or(figure <> 'declared_power_w')
)

select
    quotes.* exclude (quantity, has_current_power),
    {%- for name, place in figures.items() %}
    case when quotes.{{ place }} is not null then prices.{{ name }} * quotes.quantity end
        as {{ name }},
    {%- endfor %}
    case when quotes.has_current_power then prices.declared_power_w * quotes.quantity end
        as declared_power_w,
    {{ price_basis('prices') }} as price_basis,
    prices.organization,
    prices.platform,
    prices.price_date,
    prices.source,
    prices.source_grade,
    prices.price_id
from quotes
inner join {{ ref('prices') }} as prices using (upload_id, source_row)
