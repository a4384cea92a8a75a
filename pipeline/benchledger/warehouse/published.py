"""Opens the published warehouse, to read."""

import contextlib
import re
from collections.abc import Iterator

import duckdb

from benchledger.core.connection import OFFLINE, Warehouse
from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home

OUTDATED = "Another version of Benchledger built this warehouse. `benchledger run` renews it."


@contextlib.contextmanager
def open_warehouse(home: Home) -> Iterator[Warehouse]:
    if not home.warehouse.exists():
        raise BenchledgerError(
            f"There is no warehouse in {home.root}. Build it with `benchledger run`, or name"
            " another home with --home."
        )
    try:
        with duckdb.connect(home.warehouse.resolve(), read_only=True, config=OFFLINE) as connection:
            yield Warehouse(connection)
    except (KeyError, duckdb.CatalogException, duckdb.BinderException) as error:
        from benchledger.warehouse.builds import is_outdated  # only a failure pays for this

        if is_outdated(home):
            raise BenchledgerError(OUTDATED) from error
        if isinstance(error, KeyError):
            raise
        raise BenchledgerError(str(error)) from error
    except duckdb.Error as error:
        if "Conflicting lock" not in str(error):
            raise BenchledgerError(str(error)) from error
        holder = re.search(r"held in (.*?\(PID \d+\))", str(error))
        raise BenchledgerError(
            f"{home.warehouse} is locked: {holder[1] if holder else 'another program'} has it open"
            " read-write. Close it there, or open it read-only (`duckdb -readonly`, or"
            " `read_only=True` in Python)."
        ) from error
