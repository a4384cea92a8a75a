"""The declaration of this source."""

from benchledger.source import Mart, Releases, Source

SOURCE = Source(
    name="rentals",
    title="Rental price",
    description="Every offer in every fetched file of the catalogue of hourly GPU prices.",
    marts=(Mart("rental_prices", "Daily rents", "rent_id", history="rental_prices"),),
    main_tables=("rental_prices",),
    releases=Releases(
        followed=lambda settings: (
            [settings.rental_prices.release] if settings.rental_prices else []
        ),
        published="""
            select
                release, arg_max(revision, revision_number), count(*) as offers,
                count(distinct listed_on) as days
            from rental_offers group by release
        """,
        see_new="the table rental_prices",
        see_moved="the table rental_prices",
    ),
)
