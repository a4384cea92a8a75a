"""The layouts of the price table and the reference tables."""

from benchledger.reading.frames import LINEAGE_COLUMNS, Parsed, columns_of, table_name
from benchledger.reading.rows import read_rows
from benchledger.reading.tables import Layout, Table
from benchledger.reference import schema

_PRICE_SPELLINGS = {
    "platform": ["platform", "system"],
    "accelerator": ["accelerator", "chip"],
    "launch_price_usd": ["launch_price_usd", "price_launch_usd"],
    "price_date": ["price_date", "date"],
    "source_grade": ["source_grade", "grade"],
    "declared_power_w": ["declared_power_w", "power_w", "watts"],
}
LAYOUTS = (
    Layout("price table", schema.Price, ["price_usd"], _PRICE_SPELLINGS),
    Layout("accelerator aliases", schema.AcceleratorAlias, ["alias", "accelerator"]),
    Layout("model aliases", schema.ModelAlias, ["alias", "model"]),
    Layout("accelerator table", schema.Accelerator, ["accelerator", "vendor"]),
    Layout("model table", schema.Model, ["model", "size_class", "counts_tokens"]),
    Layout("release table", schema.Release, ["release", "published_on"]),
    Layout("benchmark versions", schema.BenchmarkVersion, ["release", "unchanged_since"]),
    Layout("accuracy targets", schema.AccuracyTarget, ["metric", "lower_bound"]),
    Layout("latency limits", schema.LatencyLimit, ["metric", "limit_ns"]),
    Layout("interconnect marks", schema.InterconnectMark, ["pass_busbw_gb_per_s"]),
)
FILE_MODELS = tuple(layout.model for layout in LAYOUTS)


def templates() -> dict[str, list[str]]:
    """Each table's header, by its name."""
    return {
        table_name(model): [name for name in columns_of(model) if name not in LINEAGE_COLUMNS]
        for model in FILE_MODELS
    }


def parse_reference(table: Table) -> Parsed:
    parsed = read_rows(table)
    rows = []
    for row in parsed.rows[table.layout.model]:
        problem = None
        if table.layout.model is schema.Price:
            row["source_grade"] = row["source_grade"] and row["source_grade"].upper()
            if not (row.get("platform") or row.get("accelerator")):
                problem = "the row names neither a platform nor an accelerator"
            elif all(
                row.get(n) is None for n in ("price_usd", "launch_price_usd", "declared_power_w")
            ):
                problem = "the row gives neither a price nor watts"
        elif table.layout.model is schema.AccuracyTarget:
            if row["lower_bound"] is None and row.get("upper_bound") is None:
                problem = "the row gives no bound"
        if problem:
            parsed.reject(row["source_row"], None, problem)
        else:
            rows.append(row)
    parsed.rows[table.layout.model] = rows
    return parsed
