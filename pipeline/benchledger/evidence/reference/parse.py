"""The layouts of the price table and the reference tables."""

from datetime import datetime, timedelta

from benchledger.core.errors import RejectedError
from benchledger.evidence.reference import schema
from benchledger.reading.frames import LINEAGE_COLUMNS, Frame, Parsed, columns_of, table_name
from benchledger.reading.rows import read_rows
from benchledger.reading.tables import Layout, Table

_PRICE_SPELLINGS = {
    "platform": ["platform", "system"],
    "accelerator": ["accelerator", "chip"],
    "accelerators": ["accelerators", "gpus"],
    "launch_price_usd": ["launch_price_usd", "price_launch_usd"],
    "price_date": ["price_date", "date"],
    "source_grade": ["source_grade", "grade"],
    "declared_power_w": ["declared_power_w", "power_w", "watts"],
}
# An order may have columns for its vendor and price too.
_ORDER = ["order_name"]
_FIGURES = ("price_usd", "price_usd_per_hour", "launch_price_usd", "declared_power_w")
_AMOUNTS = ("price_usd", "launch_price_usd", "declared_power_w")
_NO_SPECIFICATION = {"accelerator", "vendor", "source", "notes"}
_EARLIEST_ZONE = timedelta(hours=14)
LAYOUTS = (
    *(
        Layout(
            "price table", schema.Price, [figure], _PRICE_SPELLINGS, unless=_ORDER, amounts=_AMOUNTS
        )
        for figure in _FIGURES
    ),
    Layout("accelerator aliases", schema.AcceleratorAlias, ["alias", "accelerator"]),
    Layout("model aliases", schema.ModelAlias, ["alias", "model"]),
    Layout(
        "accelerator table", schema.Accelerator, ["accelerator", "vendor"], unless=["host", *_ORDER]
    ),
    Layout("model table", schema.Model, ["model", "size_class", "counts_tokens"]),
    Layout("release table", schema.Release, ["release", "published_on"]),
    Layout("benchmark versions", schema.BenchmarkVersion, ["release", "unchanged_since"]),
    Layout("accuracy targets", schema.AccuracyTarget, ["metric", "lower_bound"]),
    Layout("accuracy targets", schema.AccuracyTarget, ["metric", "upper_bound"]),
    Layout("latency limits", schema.LatencyLimit, ["metric", "limit_ns"]),
    Layout("interconnect marks", schema.InterconnectMark, ["pass_busbw_gb_per_s"]),
    Layout("organization aliases", schema.OrganizationAlias, ["alias", "organization"]),
    Layout("benchmark changes", schema.BenchmarkChange, ["release", "model", "change"]),
)
FILE_MODELS = tuple(dict.fromkeys(layout.model for layout in LAYOUTS))
# Columns of which a row must fill at least one.
_ONE_OF: dict[type[Frame], list[tuple[str, ...]]] = {
    schema.Price: [("platform", "accelerator"), _FIGURES],
    schema.AccuracyTarget: [("lower_bound", "upper_bound")],
}


def templates() -> dict[str, list[str]]:
    """Each table's header, by its name."""
    return {
        table_name(model): [name for name in columns_of(model) if name not in LINEAGE_COLUMNS]
        for model in FILE_MODELS
    }


def parse_reference(table: Table) -> Parsed:
    parsed, model = read_rows(table), table.layout.model
    # A quote or a stock list names chips and vendors too. The other tables' values are required.
    if model is schema.Accelerator and parsed.headers.keys() <= _NO_SPECIFICATION:
        raise RejectedError(
            "the table names chips, but has no column with a specification or a price."
            " `benchledger template accelerators` and `template prices` print their headers"
        )
    rows = []
    for row in parsed.rows[model]:
        if row.get("source_grade"):
            row["source_grade"] = row["source_grade"].upper()
        empty = [
            columns
            for columns in _ONE_OF.get(model, ())
            if all(row.get(name) is None for name in columns)
        ]
        if empty:
            parsed.reject(row["source_row"], None, f"the row needs {' or '.join(empty[0])}")
        else:
            rows.append(row)
    parsed.rows[model] = rows
    return parsed


def check_dates(parsed: Parsed, uploaded_at: datetime) -> None:
    """A price from the future would be the newest, and all real ones would give way to it."""
    if schema.Price not in parsed.rows:
        return
    last_day, rows = (uploaded_at + _EARLIEST_ZONE).date(), []
    for row in parsed.rows[schema.Price]:
        if (day := row["price_date"]) and day > last_day:
            problem = (
                f"{day} is after its upload on {uploaded_at.date()}; give the day it was quoted"
            )
            parsed.reject(row["source_row"], "price_date", problem)
        else:
            rows.append(row)
    parsed.rows[schema.Price] = rows
