"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="orders",
    title="Orders",
    description="What was ordered, to judge delivered servers against.",
    marts=(Mart("order_servers", "Ordered servers"),),
    main_tables=("order_servers",),
    promises_hosts=True,
    needs_admin=True,
)
