{%- set figures = ['price_usd', 'launch_price_usd', 'price_usd_per_hour', 'declared_power_w'] -%}

with matched as (
    {{ price_fits() }}
),

sizes as (
    select
        priced_id,
        list_sort(list(distinct hardware)) as fitted
    from matched
    group by priced_id
),

fits as (
    select
        matched.*,
        sizes.fitted,
        -- Upstream gives one name to systems of different sizes. Such a row prices none of them.
        case
            when matched.priced_thing = 'chip' then matched.total_accelerators
            when len(sizes.fitted) = 1 then 1
        end as quantity,
        [
            quantity is null, matched.priced_thing = 'chip', matched.platform is null,
            matched.organization is null
        ] as vagueness
    from matched
    inner join sizes using (priced_id)
),

-- Rows that name a system equally closely compete. Most results share such a market, so its prices
-- are chosen once, and only the chosen rows meet the results.
offers as (
    select
        result_id,
        vagueness,
        any_value(quantity) as quantity,
        list(priced_id order by priced_id) as priced_ids,
        array_to_string(priced_ids, ' ') as market
    from fits
    where quantity is not null
    group by result_id, vagueness
),

markets as (
    select distinct
        market,
        unnest(priced_ids) as priced_id
    from offers
),

chosen as (
    {{ current_prices('markets', figures) }}
),

matches as (
    select
        offers.result_id,
        offers.vagueness,
        offers.quantity,
        chosen.upload_id,
        chosen.source_row,
        list(chosen.figure) as figures
    from offers
    inner join chosen using (market)
    where chosen.place = 1
    group by all
    union all by name
    select
        result_id,
        vagueness,
        upload_id,
        source_row,
        -- A later row for that name which does say which system it means ends the matter.
        case
            when
                ledger_position >= coalesce(
                    max(ledger_position) filter (quantity = 1) over (partition by lower(platform)),
                    0
                )
                then format(
                    '{} fits {}; say which with the columns accelerators and accelerator',
                    platform, array_to_string(fitted, ' and ')
                )
        end as ambiguity
    from fits
    qualify quantity is null
)

select
    matches.result_id,
    matches.upload_id,
    matches.source_row,
    prices.priced_thing,
    {%- for name in figures %}
    case
        when list_contains(matches.figures, '{{ name }}') then prices.{{ name }} * matches.quantity
    end as {{ name }},
    {%- endfor %}
    prices.price_date,
    prices.source,
    prices.source_grade,
    row_number() over (
        partition by matches.result_id
        order by matches.vagueness asc, prices.ledger_position desc, matches.source_row desc
    ) as preference,
    matches.ambiguity
from matches
inner join {{ ref('prices') }} as prices using (upload_id, source_row)
