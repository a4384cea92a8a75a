"""What `rank`, `plan` and `digest` say beside a result."""

from collections.abc import Iterable

from benchledger.core.connection import Record, Warehouse

SHORT_UNITS = {"Tokens/s": "tok/s", "Latency (ms)": "ms", "Latency (s)": "s"}
CHIPS_ONLY = "A price or power of chips only is a lower bound for the system."
NO_ACCUSATION = "A doubted result is unusual, but may well be right. It stays in the rankings."
_UNUSED_PRICES = """
    select format('Check price {{}} ({{}}): {{}}.', price_id[:8], source, reason) as note
    from unused_prices where is_latest {} order by reason, price_id limit 10
"""
UNUSED_PRICES = _UNUSED_PRICES.format("")
UNUSED_ON_CURVES = _UNUSED_PRICES.format("and not fits_curves")
RENAMED = (
    "Renamed means that an uploaded reference row gives a result another chip, model or submitter"
    " than its source does."
)


def short_unit(unit: str) -> str:
    return SHORT_UNITS.get(unit, unit.lower())


def marks(row: Record) -> list[str]:
    tier = ["stricter tier"] if row["is_stricter_tier"] else []
    doubted = [f"doubt: {kind}" for kind in row["doubts"]]
    return [*tier, *row["failed_checks"], *doubted, *renames(row)]


def renames(row: Record) -> list[str]:
    """The marks of one result, or of a row that sums up several."""
    if "renames" in row:
        return list(row["renames"])
    return [f"{row['renamed_results']} renamed"] if row["renamed_results"] else []


def marked(text: str, found: list[str]) -> str:
    return f"{text} ({', '.join(found)})" if found else text


def doubts(warehouse: Warehouse, result_ids: Iterable[str]) -> list[Record]:
    return warehouse.records(
        "from mlperf_anomalies where list_contains($ids::varchar[], result_id)"
        " order by organization, result_id, kind",
        {"ids": list(result_ids)},
    )


def doubt_note(doubt: Record) -> str:
    return f"Doubt on {doubt['result_id'][:8]} ({doubt['organization']}), {doubt['message']}."


def doubt_notes(found: list[Record]) -> list[str]:
    return [*map(doubt_note, found), NO_ACCUSATION] if found else []


def rule_notes(rows: list[Record]) -> list[str]:
    changes = sorted({change for row in rows for change in row["caveats"]})
    return [f"Not all of these results are like for like: {change}." for change in changes]


def ambiguous_prices(warehouse: Warehouse, result_ids: Iterable[str]) -> list[str]:
    return warehouse.column(
        "select distinct 'A price was not used: ' || ambiguity || '.' from mlperf_price_matches"
        " where ambiguity is not null and list_contains($ids::varchar[], result_id) order by 1",
        {"ids": list(result_ids)},
    )
