{# The current rows of `prices` for each `market` and figure, ranked by `place`; place 1 is used.
   `markets` pairs a market with the `priced_id` of the rows that compete in it. A source's later
   row replaces its earlier one for the same `offer`. Each figure is chosen separately, so that a
   row with only an hourly rate does not replace its source's purchase price. #}
{% macro current_prices(markets, figures, offer='lower(organization)') -%}
with stated as (
    {%- for figure in figures %}
    select
        markets.market,
        '{{ figure }}' as figure,
        prices.*,
        -- Lower watts are not a better offer: take those of the cheapest row, else the highest.
        {{ '[price_usd, -declared_power_w]' if figure == 'declared_power_w' else '[' ~ figure ~ ']' }}
            as ordering
    from {{ ref('prices') }} as prices
    inner join {{ markets }} as markets using (priced_id)
    where prices.{{ figure }} is not null
    {%- if figure == 'declared_power_w' %}
        and prices.price_id not in (
            select unused.price_id from {{ ref('unused_prices') }} as unused
            where unused.is_power_too_low
        )
    {%- endif %}
    {{- '\n    union all' if not loop.last }}
    {%- endfor %}
),

latest as (
    select * from stated
    qualify rank() over (
        partition by
            market, figure, {{ offer }},
            regexp_replace(lower(nfc_normalize(source)), '[^\pL\pN]', '', 'g')
        order by price_date desc, ledger_position desc
    ) = 1
),

recent as (
    select * from latest
    qualify price_date >= max(price_date) over (partition by market, figure) - 180
)

select
    market,
    figure,
    upload_id,
    source_row,
    row_number() over (
        partition by market, figure
        order by source_grade, ordering, price_date desc, upload_id, source_row
    ) as place
from recent
{%- endmacro %}

{# One row per MLPerf result and thing that is priced, however many rows price that. #}
{% macro price_fits() -%}
with things as (
    select
        priced_id,
        arg_max(columns('^(organization|platform|accelerators?|priced_thing)$'), (ledger_position, source_row)),
        arg_max(upload_id, (ledger_position, source_row)) as upload_id,
        arg_max(source_row, (ledger_position, source_row)) as source_row,
        max(ledger_position) as ledger_position
    from {{ ref('prices') }}
    group by priced_id
),

names as (
    select
        result_id,
        unnest(list_distinct([lower(platform), lower(system_name)])) as name
    from {{ ref('mlperf_results') }}
),

candidates as (
    select
        names.result_id,
        things.*
    from names
    inner join things on names.name = lower(things.platform)
    union all
    select
        results.result_id,
        things.*
    from {{ ref('mlperf_results') }} as results
    inner join things using (accelerator)
    where
        things.platform is null
        and results.accelerator_kind = 'single'
        and results.total_accelerators > 0
        and coalesce(things.accelerators, results.total_accelerators) = results.total_accelerators
)

select
    candidates.*,
    results.total_accelerators,
    concat(
        coalesce(results.total_accelerators::varchar, '?'), 'x ',
        coalesce(results.accelerator, 'accelerator')
    ) as hardware
from candidates
inner join {{ ref('mlperf_results') }} as results using (result_id)
where
    coalesce(lower(candidates.organization) = lower(results.organization), true)
    and (candidates.accelerator is null or candidates.accelerator = results.accelerator)
    and (candidates.accelerators is null or candidates.accelerators = results.total_accelerators)
{%- endmacro %}

{# The user's own hourly price for each chip and count among the rows of `hardware`. Prices for a
   named platform are left out, as they apply only to that system. #}
{% macro own_hourly_prices(hardware) -%}
with markets as (
    select distinct
        prices.priced_id,
        {
            'accelerator': hardware.accelerator,
            'total_accelerators': hardware.total_accelerators,
            'vagueness': [prices.priced_thing = 'chip', prices.organization is not null]
        } as market
    from (select distinct accelerator, total_accelerators from {{ hardware }}) as hardware
    inner join {{ ref('prices') }} as prices using (accelerator)
    where
        prices.platform is null
        and coalesce(prices.accelerators, hardware.total_accelerators) = hardware.total_accelerators
),

chosen as (
    {{ current_prices('markets', ['price_usd_per_hour']) }}
)

select
    chosen.market.accelerator,
    chosen.market.total_accelerators,
    prices.price_usd_per_hour
    * if(prices.priced_thing = 'chip', chosen.market.total_accelerators, 1) as price_usd_per_hour,
    {{ price_basis('prices') }} as price_basis,
    prices.source,
    prices.price_date,
    prices.price_id,
    prices.upload_id
from chosen
inner join {{ ref('prices') }} as prices using (upload_id, source_row)
qualify row_number() over (
    partition by chosen.market.accelerator, chosen.market.total_accelerators
    order by chosen.market.vagueness, chosen.place
) = 1
{%- endmacro %}

{# The hourly cost of `count` chips, as a struct: the user's price from the row `own`, else the
   market price from `rent`, a row of `rental_prices`. #}
{% macro hourly_price(own, rent, count, own_source='source') -%}
    case
        when {{ own }}.price_usd_per_hour is not null
            then {
                'usd': {{ own }}.price_usd_per_hour, 'basis': {{ own }}.price_basis,
                'source': {{ own }}.{{ own_source }}, 'dated': {{ own }}.price_date,
                'id': {{ own }}.price_id
            }
        when {{ rent }}.median_usd_per_gpu_hour * {{ count }} is not null
            then {
                'usd': {{ rent }}.median_usd_per_gpu_hour * {{ count }}, 'basis': 'market rent',
                'source': {{ rent }}.source, 'dated': {{ rent }}.priced_on, 'id': {{ rent }}.rent_id
            }
    end
{%- endmacro %}

{# How many days a rental offer stays valid after it was scraped. #}
{% macro rent_holds_days() -%}
    7
{%- endmacro %}

{# The catalogue's licence asks for this wherever one of its prices is shown. #}
{% macro rent_credit() -%}
    'gpurentalprices.com (https://gpurentalprices.com), CC BY 4.0'
{%- endmacro %}
