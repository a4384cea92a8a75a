"""Reads `summary.csv`, `summary.json` and `summary_results.json`."""

import re

from benchledger.core.errors import RejectedError
from benchledger.evidence.mlperf.schema import SummaryRow
from benchledger.reading.frames import Parsed
from benchledger.reading.rows import read_rows
from benchledger.reading.tables import Layout, Table, table_from_records, table_from_text
from benchledger.reading.text import decode_json, decode_text, looks_like_json

# In order of preference: only the first carries the ids by which MLCommons wants results cited.
SUMMARY_NAMES = ("summary_results.json", "summary.csv", "summary.json")
POWER_UNITS = ("watts", "millijoules")

# Staged column: its name in the checker's CSV, and in summary_results.json.
_NAMES = {
    "submission_id": ("ID", "ID"),
    "organization": ("Organization", "Submitter"),
    "division": ("Division", "Category"),
    "system_type": ("SystemType", "Suite"),
    "system_name": ("SystemName", "System"),
    "submitted_model": ("Model", "UsedModel"),
    "benchmark": ("MlperfModel", "Model"),
    "result_value": ("Result", "Performance_Result"),
    "unit": ("Units", "Performance_Units"),
    "power_value": ("Power_Result", "Power_Result"),
    "power_unit": ("Power_Units", "Power_Units"),
    "nodes": ("number_of_nodes", "Nodes"),
    "host_processor": ("host_processor_model_name", "Processor"),
    "host_processor_cores": ("host_processor_core_count", "host_processor_core_count"),
    "accelerator": ("accelerator_model_name", "Accelerator"),
    "accelerators_per_node": ("accelerators_per_node", "a#"),
    "framework": ("framework", "Software"),
    "design_power_w": ("design_power_watts", "design_power_watts"),
}
# A summary without these would load with wrong totals, so it is refused instead.
_EXPECTED = ("system_name", "accuracy", "nodes", "accelerator", "accelerators_per_node")


def _layout(signature: list[str], naming: int) -> Layout:
    spellings = {column: [names[naming]] for column, names in _NAMES.items()}
    derived: dict[str, list[str]] = {"result_path": [], "is_power_row": []}
    return Layout("MLPerf summary", SummaryRow, signature, spellings | derived, first_row=0)


LAYOUTS = (
    _layout(["Submitter", "Suite"], 1),
    _layout(["UsedModel", "Category"], 1),
    _layout(["Organization", "SystemType"], 0),
    _layout(["MlperfModel", "Division"], 0),
)


def parse_summary(data: bytes) -> Parsed:
    table = _table(data)
    parsed = read_rows(table)
    for column in _EXPECTED:
        if column not in parsed.headers:
            name = table.layout.spellings.get(column, [column])[0]
            raise RejectedError(f"this MLPerf summary has no column {name}")
    parsed.headers["result_path"] = parsed.headers["location"]
    first_row_by_content: dict[tuple[object, ...], int] = {}
    rows = []
    for row in parsed.rows[SummaryRow]:
        content = tuple(value for name, value in row.items() if name != "source_row")
        first = first_row_by_content.setdefault(content, row["source_row"])
        if first != row["source_row"]:
            parsed.reject(row["source_row"], None, f"the row repeats row {first}")
            continue
        location = row["location"] or ""
        row["result_path"] = re.sub(r"^\./|(/performance(/run_\d+)?)?/?$", "", location) or None
        row["is_power_row"] = (row["unit"] or "").lower() in POWER_UNITS
        row["division"] = row["division"] and row["division"].lower()
        rows.append(row)
    parsed.rows[SummaryRow] = rows
    if not table.rows:
        raise RejectedError("the summary has no rows")
    return parsed


def _table(data: bytes) -> Table:
    if not looks_like_json(data):
        text = decode_text(data)
        if text.lstrip().startswith("<"):
            raise RejectedError("the summary is an HTML page, perhaps from a proxy or a login")
        table = table_from_text(text, LAYOUTS)
    elif isinstance(document := decode_json(data), list):
        table = table_from_records(document, LAYOUTS)
    elif all(re.fullmatch(r"[0-9]{1,9}", key) for key in document):
        # summary.json is keyed by row number, which an excerpt preserves.
        table = table_from_records(list(document.values()), LAYOUTS, list(map(int, document)))
    else:
        table = None
    if table is None:
        raise RejectedError("the file has no rows under the columns of an MLPerf summary")
    return table
