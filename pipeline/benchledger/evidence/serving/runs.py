"""Turns what a file says of each run, in either form, into typed rows."""

import contextlib
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from benchledger.core import limits
from benchledger.core.addresses import public_address
from benchledger.evidence.serving.schema import TOOLS, ServingResult
from benchledger.reading.frames import Parsed, Row, columns_of

_TEXT_LENGTH = 200
_NO_VALUE = ("", "none", "null", "not set", "n/a")
_UNLIMITED = (math.inf, "inf", "Infinity")


def parsed_runs(runs: Iterable[Row | str], form_name: str) -> Parsed:
    """A text in place of a run says why that run could not be read."""
    rows: list[Row] = []
    parsed = Parsed(None, {ServingResult: rows})
    for number, run in enumerate(runs, start=1):
        limits.check_count(number, limits.MAX_ROWS, "runs")
        if isinstance(run, str):
            parsed.reject(number, None, run)
        elif row := _typed(run, number, parsed):
            rows.append(row)
    tools = sorted({TOOLS[row["tool"]] for row in rows}) or ["serving"]
    parsed.kind = f"{' and '.join(tools)} {form_name}"
    return parsed


def at(node: Any, *path: str | int) -> Any:
    """The value at a path into any JSON, or None."""
    for step in path:
        if isinstance(node, list) and isinstance(step, int) and step < len(node):
            node = node[step]
        else:
            node = node.get(step) if isinstance(node, dict) else None
    return node


def scaled(value: Any, factor: float) -> Any:
    """In another unit. What is no number stays as it is, to be rejected with its run."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        number = _number(value)
        return number and number * factor
    return value


def strict_json(text: str) -> str:
    """Without the words that Python writes for numbers, which msgspec refuses."""
    for word, strict in (("Infinity", '"inf"'), ("NaN", "null")):
        text = re.sub(rf"{word}(?=\s*[,}}\]])", strict, text)
    return text


def _typed(run: Row, number: int, parsed: Parsed) -> Row | None:
    row: Row = {"source_row": number}
    if run.get("request_rate_per_s") == "trace":
        run = run | {"request_rate_per_s": None, "replays_trace": True, "is_rate_unlimited": False}
    for name, value in run.items():
        try:
            if value is not None:
                row[name] = _READERS[name](value)
        except (TypeError, ValueError, OverflowError):
            # The value is not quoted: it could be anything, such as generated text.
            wanted = "a whole number" if _READERS[name] is _count else "a number"
            parsed.reject(number, name, f"the value is not {wanted}")
            return None
    if row.get("request_rate_per_s"):
        row["is_rate_unlimited"] = False
    elif run.get("request_rate_per_s") in _UNLIMITED:
        row["is_rate_unlimited"] = True
    return row


def _number(value: Any) -> float | None:
    if isinstance(value, bool):
        raise TypeError
    if isinstance(value, str) and value.lower() in _NO_VALUE:
        return None
    return number if math.isfinite(number := float(value)) else None


def _count(value: Any) -> int | None:
    if (number := _number(value)) is None:
        return None
    if not number.is_integer() or abs(number) > 2**53:
        raise ValueError
    return int(number)


def _text(value: Any) -> str | None:
    if not isinstance(value, str) or value.strip().lower() in _NO_VALUE:
        return None
    if "://" in value:
        value = public_address(value[: 10 * _TEXT_LENGTH])
    # The end of a long path names the model.
    return str(value.strip()[-_TEXT_LENGTH:].encode(errors="replace").decode())


_READER_BY_TYPE: dict[type, Callable[[Any], Any]] = {float: _number, int: _count, str: _text}
_READERS = {
    name: _READER_BY_TYPE.get(column.python_type, lambda value: value)
    for name, column in columns_of(ServingResult).items()
}
