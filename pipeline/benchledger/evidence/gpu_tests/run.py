"""Collects the rows of a run. An implausible value costs that value, not the run."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict

import msgspec

from benchledger.core.limits import MAX_COUNT, MAX_ROWS, MAX_TEXT_CHARACTERS, check_count
from benchledger.evidence.gpu_tests.schema import Node, Report
from benchledger.reading.frames import Frame, Parsed, Row, columns_of

_LISTED_PROBLEMS = 5
_MAX_LIST_ITEMS = 1000
# To drop one of these for being too large would hide the fault that it counts.
_FAULT_COUNTS = ("corrected", "compute_errors", "wrong_values", "retired_pages")
# A run proves nothing that its parser does not claim.
_REPORT_DEFAULTS = {
    "is_known_version": True,
    "node_count": 1,
    "is_load_test": False,
    "checks_values": False,
}


class Run:
    """One run of a tool: its row of `Report`, and its rows of the other tables."""

    def __init__(self, report: Row, has_extra_keys: bool = False) -> None:
        self.report = report
        self.has_extra_keys = has_extra_keys
        """Its rows are the file's own objects. Otherwise a key that is no column is a mistake."""
        self.rows: dict[type[Frame], list[Row]] = {}
        self.dropped: list[str] = []

    def add(self, model: type[Frame], rows: list[Row]) -> None:
        if not self.has_extra_keys and (unknown := set().union(*rows) - _types(model).keys()):
            raise KeyError(f"{model.__name__} has no column {min(unknown)}")
        try:
            checked: list[Row] = msgspec.convert(rows, _rows_type(model), strict=False)
        except msgspec.ValidationError:
            required = [name for name, each in columns_of(model).items() if each.is_required]
            mended = [self._mended(model, row) for row in rows]
            checked = [
                row for row in mended if all(row.get(key, 0) is not None for key in required)
            ]
        self.rows.setdefault(model, []).extend(checked)

    def drop(self, place: str, value: object) -> None:
        if len(self.dropped) < _MAX_LIST_ITEMS:
            self.dropped.append(f"{place} is {value!r:.40}")

    def _mended(self, model: type[Frame], row: Row) -> Row:
        mended: Row = {}
        for name, value in row.items():
            if name not in _types(model):
                continue
            try:
                mended[name] = msgspec.convert(value, _types(model)[name], strict=False)
            except msgspec.ValidationError:
                mended[name] = _nearest(name, value, columns_of(model)[name].python_type)
                if not isinstance(mended[name], str | list):
                    gpu = None if row.get("index") is None else f"GPU {row['index']}"
                    self.drop(" ".join(filter(None, [gpu, row.get("phase"), name]))[-80:], value)
        return mended


class Reading(NamedTuple):
    """What one tool's parser found in a file."""

    runs: list[Run]
    notes: list[str]
    unread: Sequence[str] = ()
    """Parts that may show a fault but were not read: what each is, and how to mend it."""


def as_parsed(
    kind: str, runs: Sequence[Run], notes: Iterable[str] = (), unread: Iterable[str] = ()
) -> Parsed:
    """The runs of one file. A run that the file repeats counts once."""
    parsed = Parsed(kind, hosts=hosts_of(runs))
    distinct = {run.report["report_id"]: run for run in runs}
    check_count(sum(len(rows) for run in runs for rows in run.rows.values()), MAX_ROWS, "rows")
    for number, (report_id, run) in enumerate(distinct.items(), start=1):
        run.add(Report, [_REPORT_DEFAULTS | run.report])
        run.rows[Report][0] |= {"run_number": number, "dropped_readings": run.dropped or None}
        for model, rows in run.rows.items():
            for row in rows:
                row["report_id"] = report_id
            parsed.rows.setdefault(model, []).extend(rows)
    parsed.can_recur = any(not row.get("generated_at") for row in parsed.rows.get(Report, ()))
    parsed.unread_part = _listed(list(dict.fromkeys(unread)), "; also ") or None
    warnings = [f"not read: {parsed.unread_part}"] if parsed.unread_part else []
    warnings += dict.fromkeys(notes)
    if dropped := [each for run in runs for each in run.dropped]:
        warnings.append(f"implausible values were not used as they stand: {_listed(dropped, ', ')}")
    parsed.warning = _listed(warnings, "; ") or None
    return parsed


def hosts_of(runs: Sequence[Run]) -> list[str]:
    rows = [row for run in runs for row in (run.report, *run.rows.get(Node, ()))]
    names = [name.strip() for row in rows if isinstance(name := row.get("hostname"), str)]
    return list(dict.fromkeys(filter(None, names)))


def _listed(texts: Sequence[str], separator: str) -> str:
    more = [f"and {len(texts) - _LISTED_PROBLEMS} more"] if len(texts) > _LISTED_PROBLEMS else []
    return separator.join([*texts[:_LISTED_PROBLEMS], *more])


def _nearest(name: str, value: object, python_type: object) -> Any:
    """What can be kept of a value that its column does not take."""
    if python_type is str and (isinstance(value, str | int | float) or name.endswith("status")):
        return str(value)[:MAX_TEXT_CHARACTERS]
    if python_type == list[str] and isinstance(value, list):
        return [str(each)[:MAX_TEXT_CHARACTERS] for each in value[:_MAX_LIST_ITEMS]]
    if name.endswith(_FAULT_COUNTS) and isinstance(value, int | float) and value > 0:
        return math.ceil(min(value, MAX_COUNT))
    return None


@functools.cache
def _types(model: type[Frame]) -> dict[str, Any]:
    """Each column's type, with the bounds that the model gives it."""
    text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARACTERS)]
    types: dict[str, Any] = {}
    for name, column in model.to_schema().columns.items():
        wanted = columns_of(model)[name].python_type
        limits = {key: limit for check in column.checks for key, limit in check.statistics.items()}
        if "max_value" in limits:
            low, high = wanted(limits["min_value"]), wanted(limits["max_value"])
            wanted = Annotated[wanted, msgspec.Meta(ge=low, le=high)]
        elif wanted is str and not name.endswith("_json"):
            wanted = text
        elif wanted == list[str]:
            wanted = Annotated[list[text], msgspec.Meta(max_length=_MAX_LIST_ITEMS)]
        types[name] = wanted | None
    del types["sha256"]
    return types


@functools.cache
def _rows_type(model: type[Frame]) -> Any:
    return list[TypedDict(model.__name__, _types(model), total=False)]  # type: ignore[misc,operator]
