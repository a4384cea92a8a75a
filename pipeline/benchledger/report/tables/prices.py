"""The market's rents, and the user's own quotes."""

from benchledger.answers.remarks import UNUSED_ON_CURVES, UNUSED_PRICES

QUERIES = {
    "unused_prices": UNUSED_PRICES,
    "unused_on_curves": UNUSED_ON_CURVES,
    "rent_history": """
        select
            accelerator, priced_on, providers, round(columns('(.*_usd_per_gpu_hour)'), 3) as "\\1"
        from rental_prices order by accelerator, priced_on
    """,
    "last_rents": """
        select rental_prices.* from rental_prices left join accelerator_evidence using (accelerator)
        qualify priced_on = max(priced_on) over (partition by accelerator)
        order by is_current desc, coalesce(mlperf_results, 0) desc, providers desc, accelerator
    """,
    "hardware_quotes": """
        from hardware_quotes where coalesce(price_place, lease_place, hourly_place) is not null
        order by accelerator, total_accelerators, price_place nulls last, lease_place nulls last,
            hourly_place, price_id
    """,
}
