"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="reference",
    title="Reference",
    description="Uploaded prices, and rows that extend the reference tables.",
    marts=(Mart("prices", "Price rows", "price_id"),),
    main_tables=("accelerators",),
    concerns={
        "Prices left out, as they fit several system sizes: {}; see `benchledger status`.": (
            "from unmapped_names where kind = 'ambiguous price'"
        ),
        "Prices that plans cannot use in full: {}; see the table `unused_prices`.": (
            "from unused_prices left join prices using (price_id) where is_latest"
            " and not (fits_curves and accelerator in (select accelerator from curve_points))"
        ),
    },
    needs_admin=True,
)
