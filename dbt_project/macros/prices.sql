{# The rows of `sent`, with the marts' names and in dollars. A row with a term is a lease, and its
   price is paid down. An hourly commitment is a hosted server, whose power is included. #}
{% macro prices_in_dollars() -%}
with names as (
    {{ accelerator_names([('sent', 'accelerator')]) }}
),

rated as (
    select
        *,
        case when problem is null then usd_per_unit end as rate
    from sent
)

select
    rated.* exclude (organization, accelerator, includes_power, launch_price_usd, sha256, rate),
    coalesce(submitters.organization, rated.organization) as organization,
    names.accelerator,
    case when rated.platform is null and rated.accelerators is null then 'chip' else 'system' end
        as priced_thing,
    case when rated.term_months is null then round(rated.price * rate, 6) end as price_usd,
    case when rated.problem is null then rated.launch_price_usd end as launch_price_usd,
    round(rated.price_per_hour * rate, 9) as price_usd_per_hour,
    case when rated.term_months is not null then round(rated.price * rate, 6) end
        as down_payment_usd,
    case
        when rated.term_months is not null
            then round(
                coalesce(rated.price_per_month, {{ hours_a_month() }} * rated.price_per_hour) * rate, 6
            )
    end as price_usd_per_month,
    case
        when rated.term_months is not null
            then coalesce(rated.includes_power, rated.price_per_month is null)
    end as includes_power,
    {{ stable_id(
        'lower(coalesce(submitters.organization, rated.organization)), lower(rated.platform),
        names.accelerator, rated.accelerators'
    ) }} as priced_id
from rated
left join names on rated.accelerator = names.name
left join {{ ref('organization_aliases') }} as submitters
    on lower(rated.organization) = lower(submitters.alias)
{%- endmacro %}

{# The current rows of `prices` for each `market` and figure, ranked by `place`; place 1 is used.
   `markets` pairs a market with the `priced_id` of the rows that compete in it, and with the `shares`
   that such a row divides into. A source's later row
   replaces its earlier one for the same `offer`. Each figure is chosen separately, so that a
   row with only an hourly rate does not replace its source's purchase price. A row without
   a grade is the user's own quote: it counts as B, or as A beside one that is. #}
{% macro current_prices(markets, figures, offer='lower(organization), shares', commits=true) -%}
with stated as (
    {%- for figure in figures %}
    select
        markets.market,
        '{{ figure }}' as figure,
        markets.shares,
        prices.*,
        {{ 'term_months' if figure == 'price_usd_per_month' else 'null' }} as offered_term,
        -- Lower watts are not a better offer: take those of the cheapest row, else the highest.
        list_transform(
            {{ '[price_usd, -declared_power_w]' if figure == 'declared_power_w' else '[' ~ figure ~ ']' }},
            lambda amount: amount / coalesce(markets.shares, 1)
        ) as ordering
    from {{ ref('prices') }} as prices
    inner join {{ markets }} as markets using (priced_id)
    where prices.{{ figure }} is not null
    {%- if figure == 'declared_power_w' %}
        and prices.problem is null
        and prices.price_id not in (
            select unused.price_id from {{ ref('unused_prices') }} as unused
            where unused.is_power_too_low
        )
    {%- elif figure == 'price_usd_per_hour' and not commits %}
        and prices.term_months is null
    {%- endif %}
    {{- '\n    union all' if not loop.last }}
    {%- endfor %}
),

latest as (
    select * from stated
    qualify rank() over (
        partition by
            market, figure, offered_term, {{ offer }},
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
    grade,
    row_number() over (
        partition by market, figure
        order by grade, ordering, price_date desc, upload_id, source_row
    ) as place
from (
    select
        *,
        coalesce(source_grade, least(min(source_grade) over (partition by market, figure), 'B'))
            as grade
    from recent
)
{%- endmacro %}

{# One row per MLPerf result and thing that is priced, however many rows price that. A thing for
   several servers has as many `shares`. One for a rack that is sold whole is bought in its `lot`.
   `with_servers` adds rows without a result: each chip's usual server, and any that is quoted. #}
{% macro price_fits(prices=none, with_servers=false) -%}
with things as (
    select
        priced_id,
        arg_max(columns('^(organization|platform|accelerators?|priced_thing)$'), (ledger_position, source_row)),
        arg_max(upload_id, (ledger_position, source_row)) as upload_id,
        arg_max(source_row, (ledger_position, source_row)) as source_row,
        max(ledger_position) as ledger_position
    from {{ prices or ref('prices') }}
    group by priced_id
),

names as (
    select
        result_id,
        unnest(list_distinct([lower(platform), lower(system_name)])) as name
    from {{ ref('mlperf_results') }}
),

systems as (
    select result_id, organization, accelerator, accelerator_kind, total_accelerators
    from {{ ref('mlperf_results') }}
    {%- if with_servers %}
    union
    select null, '', things.accelerator, 'single', unnest([
        {{ usual_server('chips') }},
        case when things.accelerators <= {{ largest_server() }} then things.accelerators end
    ]::integer[])
    from things
    left join {{ ref('accelerators') }} as chips using (accelerator)
    {%- endif %}
),

results as (
    select
        systems.result_id,
        systems.organization as submitter,
        systems.accelerator as chip,
        systems.total_accelerators,
        systems.accelerator_kind = 'single' and systems.total_accelerators > 0 as is_one_chip,
        max(systems.total_accelerators) filter (systems.total_accelerators between 4 and 8)
            over (partition by systems.accelerator, systems.result_id is null) as server_size,
        chips.rack_accelerators as rack_size
    from systems
    left join {{ ref('accelerators') }} as chips using (accelerator)
),

candidates as (
    select
        results.*,
        things.*,
        null as lot
    from names
    inner join things on names.name = lower(things.platform)
    inner join results using (result_id)
    where things.accelerators is null or things.accelerators = results.total_accelerators
    union all
    select
        results.*,
        things.*,
        case
            when things.accelerators % results.rack_size = 0
                then nullif(things.accelerators, results.total_accelerators)
        end as lot
    from results
    inner join things on results.chip = things.accelerator
    where
        things.platform is null
        and results.is_one_chip
        and (
            coalesce(things.accelerators, results.total_accelerators) = results.total_accelerators
            or things.accelerators % results.rack_size = 0
            or (
                results.rack_size is null and things.accelerators > {{ largest_server() }}
                and things.accelerators % results.total_accelerators = 0
                and results.total_accelerators % results.server_size = 0
            )
        )
)

select
    *,
    case
        when priced_thing = 'chip' then 1 / total_accelerators
        else coalesce(accelerators / total_accelerators, 1)
    end as shares,
    concat(coalesce(total_accelerators::varchar, '?'), 'x ', coalesce(chip, 'accelerator'))
        as hardware
from candidates
where
    coalesce(lower(organization) = lower(submitter), true)
    and (accelerator is null or accelerator = chip)
{%- endmacro %}

{# The GPUs in one server, for a row of `accelerators`. A rack's chips come four to a tray. #}
{% macro usual_server(chips) -%}
    case when {{ chips }}.rack_accelerators is null then 8 else 4 end
{%- endmacro %}

{% macro largest_server() -%}
    10
{%- endmacro %}

{# A figure of a row of `prices` for a system of `count` chips. #}
{% macro scaled(figure, count) -%}
    case
        when prices.priced_thing = 'chip' then prices.{{ figure }} * {{ count }}
        when prices.accelerators <> {{ count }}
            then prices.{{ figure }} * {{ count }} / prices.accelerators
        else prices.{{ figure }}
    end
{%- endmacro %}

{% macro scaled_basis(count) -%}
    case
        when prices.priced_thing = 'chip' then 'chips only'
        when prices.accelerators <> {{ count }} then 'share'
        else 'system'
    end
{%- endmacro %}

{# The rows of `prices` that no plan can use, or whose watts are ignored. #}
{% macro unusable_prices(prices) -%}
with fits as (
    {{ price_fits(prices, with_servers=true) }}
),

-- What each priced thing draws at least: a quarter of its chips' rating, or 5 W a chip.
fitted as (
    select
        fits.priced_id,
        min(fits.shares * fits.total_accelerators * coalesce(chips.tdp_w / 4, 5)) as least_power_w,
        count(fits.result_id) > 0 as fits_result
    from fits
    left join {{ ref('accelerators') }} as chips on fits.chip = chips.accelerator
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
        when prices.problem is not null then prices.problem
        when prices.currency is not null and prices.usd_per_unit is null
            then format(
                'it is in {0}, which has no rate; below [exchange_rates] in benchledger.toml, add'
                || ' {0} = and the US dollars for one {0}',
                prices.currency
            )
        when is_power_too_low
            then format(
                '{:g} W is too little for its chips; give the watts of all that the row prices',
                prices.declared_power_w
            )
        when fitted.fits_result then null
        when prices.platform is not null
            then format(
                '{} fits no MLPerf system; to price any such server, give only its chip and count',
                prices.platform
            )
        when benchmarked.accelerator is null and chips.accelerator is null
            then format(
                '{} is no known chip; the table `accelerators` has their names', prices.accelerator
            )
        -- An hourly price may be for the user's own runs.
        when
            coalesce(prices.price_usd, prices.price_usd_per_month) is not null
            and (fitted.priced_id is null or exists (from benchmarked))
            then 'no MLPerf result fits ' || concat_ws(
                ' ', prices.organization, prices.accelerators || 'x', prices.accelerator
            ) || case
                when fitted.priced_id is not null then ', so only a plan on curves can use it'
                when prices.organization is not null
                    then '; to price any such server, give only its chip and count'
                else ''
            end
    end as reason,
    fitted.priced_id is not null and not is_power_too_low and prices.problem is null
    and (prices.currency is null or prices.usd_per_unit is not null) as fits_curves
from {{ prices }} as prices
left join fitted using (priced_id)
left join benchmarked on prices.accelerator = benchmarked.accelerator
left join {{ ref('accelerators') }} as chips on prices.accelerator = chips.accelerator
qualify reason is not null
{%- endmacro %}

{# The user's own hourly price for each chip and count among the rows of `hardware`: for that many,
   else their share of a larger system, else for a chip. Prices for a named platform are left out,
   as they apply only to that system. #}
{% macro own_hourly_prices(hardware) -%}
with markets as (
    select distinct
        prices.priced_id,
        prices.accelerators / hardware.total_accelerators as shares,
        {
            'accelerator': hardware.accelerator,
            'total_accelerators': hardware.total_accelerators,
            'vagueness': [
                prices.priced_thing = 'chip', coalesce(shares > 1, false),
                prices.organization is not null
            ]
        } as market
    from (select distinct accelerator, total_accelerators from {{ hardware }}) as hardware
    inner join {{ ref('prices') }} as prices using (accelerator)
    where
        prices.platform is null
        and coalesce(prices.accelerators, hardware.total_accelerators) >= hardware.total_accelerators
),

chosen as (
    {{ current_prices('markets', ['price_usd_per_hour']) }}
)

select
    chosen.market.accelerator,
    chosen.market.total_accelerators,
    {{ scaled('price_usd_per_hour', 'chosen.market.total_accelerators') }} as price_usd_per_hour,
    {{ scaled_basis('chosen.market.total_accelerators') }} as price_basis,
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

{% macro hours_a_month() -%}
    730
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

{# Joins the current market rent of `accelerator`, as `rents`. Three chips keep the catalogue's name
   there, which their rents' ids come from. #}
{% macro join_rents(accelerator) -%}
left join {{ ref('rental_prices') }} as rents
    on rents.is_current and rents.accelerator = case
        when {{ accelerator }} in ('NVIDIA A10', 'NVIDIA A30', 'NVIDIA L40')
            then lower(split_part({{ accelerator }}, ' ', 2))
        else {{ accelerator }}
    end
{%- endmacro %}
