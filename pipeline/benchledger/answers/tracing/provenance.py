"""The chain from any id back to the bytes that it came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from benchledger.answers.accepting.loadgen import explain_run
from benchledger.answers.choosing.inferencex import explain_point
from benchledger.answers.choosing.rents import explain_rent
from benchledger.answers.tracing.explain_card import explain_card, find_card
from benchledger.answers.tracing.explain_report import explain_report
from benchledger.answers.tracing.explain_result import explain_result
from benchledger.answers.tracing.explain_training import explain_training
from benchledger.answers.view import Block, Heading, View, flattened
from benchledger.core.connection import Record, Rows, Warehouse
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.core.home import Home
from benchledger.sources import MARTS

SHORTEST_PREFIX = 6
# What `explain` shows of a mart's row. For an upload, that is beside the row and how it arrived.
_DETAILS: dict[str, Callable[[Warehouse, str], dict[str, Record | Rows]]] = {
    "mlperf_results": explain_result,
    "training_results": explain_training,
    "rental_prices": explain_rent,
    "inferencex_points": explain_point,
    "gpu_reports": explain_report,
    "loadgen_runs": explain_run,
}


class UnknownIdError(BenchledgerError):
    """Nothing in the warehouse has the id."""


@dataclass(frozen=True)
class Chain:
    """Named parts, each some values or a table, and the stored files by role, main one first."""

    parts: dict[str, Record | Rows]
    files: dict[str, str]

    def view(self) -> View:
        blocks: list[Block] = []
        tables = {
            name: part.records() if isinstance(part, Rows) else [part]
            for name, part in self.parts.items()
        }
        for name, part in self.parts.items():
            if tables[name]:
                blocks += [Heading(name.replace("_", " ").capitalize()), part]
        return View(flattened(tables), blocks, self.parts)


def find(warehouse: Warehouse, typed: str) -> tuple[str, str]:
    """The mart and the id of what `typed` is an id of, or the start of one."""
    prefix = typed.strip().lower()[:16]
    if not re.fullmatch(rf"[0-9a-f]{{{SHORTEST_PREFIX},}}", prefix):
        raise UsageError(
            f"'{typed}' is not an id, which has {SHORTEST_PREFIX} or more hexadecimal digits."
        )
    places = [
        "select mart, current_id from upload_contents where evidence_id ^@ $prefix",
        "select 'uploads', upload_id from uploads where upload_id ^@ $prefix",
        *(
            f"select '{mart.table}', {mart.id_column} from {mart.history}"
            f" where {mart.id_column} ^@ $prefix"
            for mart in MARTS.values()
            if mart.history
        ),
    ]
    found = warehouse.rows(" union ".join(places), {"prefix": prefix}).values
    if len(found) > 1:
        raise UsageError(
            f"Several ids start with {prefix}: {', '.join(row[1] for row in found[:5])}."
        )
    if not found:
        raise UnknownIdError(
            f"No result, run, report, price or upload has the id {prefix}. A new upload is known"
            " after the next `benchledger run`."
        )
    return found[0][0], found[0][1]


def explain(warehouse: Warehouse, typed: str, home: Home) -> Chain:
    if card := find_card(warehouse, typed):
        life = explain_card(warehouse, card)
        tests = life["tests"].records() if isinstance(life["tests"], Rows) else []
        return Chain(life, {each["report_id"]: each["sha256"] for each in reversed(tests)})
    if typed.strip().lower().startswith("gpu-"):
        raise UnknownIdError(f"No published test shows the card {typed}.")
    try:
        mart, identity = find(warehouse, typed)
    except UnknownIdError:
        if chain := _decision(home, typed):
            return chain
        raise
    if mart not in MARTS or not MARTS[mart].history:
        return _uploaded(warehouse, mart, {"id": identity})
    if mart not in _DETAILS:
        query = f"from {MARTS[mart].history} where {MARTS[mart].id_column} = $id"
        return Chain({"history": warehouse.rows(query, {"id": identity})}, {})
    parts = _DETAILS[mart](warehouse, identity)
    files = parts["files"].items() if isinstance(parts["files"], dict) else ()
    return Chain(parts, {role: text.rpartition("sha256:")[2] for role, text in files})


def _decision(home: Home, typed: str) -> Chain | None:
    """A waiver or a retirement."""
    from msgspec.structs import astuple  # other ids do not pay for these imports

    from benchledger.core.ledger import ID_LENGTH, Finding, Ledger, Retirement, Retraction, Waiver

    entries, prefix = Ledger(home.ledger).entries(), typed.strip().lower()[:ID_LENGTH]
    found = [e for e in entries if isinstance(e, Waiver | Retirement) and e.id.startswith(prefix)]
    if len(found) != 1:
        return None
    [entry] = found
    ends = [each for each in entries if isinstance(each, Retraction) and each.target_id == entry.id]
    state = {"host": entry.host, "reason": entry.reason}
    is_retracted = {"is_retracted": bool(ends) and not ends[-1].undo}
    parts: dict[str, Record | Rows]
    if isinstance(entry, Waiver):
        given = {"rule": entry.rule, "waived_by": entry.by, "waived_at": entry.at}
        parts = {
            "waiver": {"waiver_id": entry.id, **state, **given, **is_retracted},
            "covers": Rows(Finding.__struct_fields__, list(map(astuple, entry.covers))),
        }
    else:
        made = {"retirement_id": entry.id, "retired_at": entry.at}
        parts = {"retirement": {**made, **state, **is_retracted}}
    parts["retractions"] = Rows(
        ["retracted_at", "is_undo", "reason"], [(each.at, each.undo, each.reason) for each in ends]
    )
    return Chain(parts, {})


def _uploaded(warehouse: Warehouse, mart: str, key: Record) -> Chain:
    uploads = warehouse.records(
        """
        select
            upload_id, file_name, kind, source_row, route, received_at, host, sha256, warning,
            coalesce(contents.is_retracted, uploads.is_retracted) as is_retracted
        from uploads
        left join (from upload_contents where current_id = $id) as contents using (upload_id)
        where $id in (upload_id, current_id) order by is_retracted, ledger_position, source_row
        """,
        key,
    )
    parts: dict[str, Record | Rows] = {}
    if mart == "uploads":
        parts["contents"] = warehouse.rows(
            "select source_row, mart, current_id as id from upload_contents where upload_id = $id"
            " order by all",
            key,
        )
        parts["rejected"] = warehouse.rows(
            "select source_row, reason from rejected_inputs where input_id = $id order by all", key
        )
    else:
        id_column = str(MARTS[mart].id_column)
        name = id_column.removesuffix("_id")
        records = warehouse.records(f"from {mart} where {id_column} = $id", key)
        record = records[0] if records else {id_column: key["id"], "state": "retracted"}
        parts[name] = {column: value for column, value in record.items() if value is not None}
        uploads.sort(key=lambda upload: upload["upload_id"] != record.get("upload_id"))
        if details := _DETAILS.get(mart):
            parts |= details(warehouse, key["id"])
    parts |= {f"upload_{number}": upload for number, upload in enumerate(uploads, start=1)}
    parts["retractions"] = warehouse.rows(
        "select target_id, retracted_at, is_undo, reason, host from retractions"
        " where list_contains($ids, target_id) order by ledger_position",
        {"ids": [key["id"], *(upload["upload_id"] for upload in uploads)]},
    )
    return Chain(parts, {each["upload_id"]: each["sha256"] for each in uploads if each["sha256"]})
