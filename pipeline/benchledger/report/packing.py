"""Turns queries into the page's data."""

import base64
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import msgspec

from benchledger.core.connection import Rows, Warehouse

Query = str | Callable[[Warehouse], Rows]
QUERIES_AT_ONCE = 3  # planning a macro takes one core, and most of its time


def pack(warehouse: Warehouse, queries: Mapping[str, Query]) -> str:
    """Each table as its columns, which compress best: JSON, deflated, in base64."""

    def columns(query: Query) -> dict[str, object]:
        with warehouse.connection.cursor() as cursor:  # each thread needs its own
            own = Warehouse(cursor)
            rows = own.rows(query) if isinstance(query, str) else query(own)
        return {name: [row[n] for row in rows.values] for n, name in enumerate(rows.columns)}

    with ThreadPoolExecutor(QUERIES_AT_ONCE) as pool:
        tables = dict(zip(queries, pool.map(columns, queries.values()), strict=True))
    document = msgspec.json.Encoder(decimal_format="number").encode(tables)
    return base64.b64encode(zlib.compress(document, level=4)).decode()
