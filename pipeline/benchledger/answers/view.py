"""A command's answer, in the forms that each output format needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from benchledger.core.connection import Record, Rows


class Heading(str):
    """A paragraph that titles what follows."""


class Command(str):
    """A line to paste into a shell, which is never wrapped."""


Block = str | Record | Rows
"""A paragraph, named values or a table."""


@dataclass(frozen=True)
class View:
    rows: Rows
    """The data at full precision: CSV, and any format that has nothing of its own below."""
    blocks: list[Block] = field(default_factory=list)
    """For people: the terminal and Markdown, rounded and without empty columns."""
    document: Any = None
    """JSON."""
    notes: list[str] = field(default_factory=list)
    """Below the blocks; for other formats, on standard error."""
    shorter: Sequence[list[Block]] = ()
    """Ever shorter forms of the blocks, for a terminal that the whole answer would overflow."""


def table(records: list[Record], columns: dict[str, str] | Sequence[str] = ()) -> Rows:
    """The chosen members of the records: their names, or `{header: name}`. By default, all."""
    columns = columns or [*(records[0] if records else ())]
    names = columns.values() if isinstance(columns, dict) else columns
    return Rows(list(columns), [[record[name] for name in names] for record in records])


def filled(rows: Rows) -> Rows:
    """For people: without the columns that no row fills."""
    kept = [
        index
        for index in range(len(rows.columns))
        if any(row[index] not in (None, "", []) for row in rows.values)
    ]
    if not kept:
        return rows
    return Rows([rows.columns[i] for i in kept], [[row[i] for i in kept] for row in rows.values])


def filled_table(records: list[Record], columns: dict[str, str]) -> list[Block]:
    """Nothing at all without rows."""
    return [filled(table(records, columns))] if records else []


def flattened(parts: dict[str, list[Record]]) -> Rows:
    """Tables of different shapes as one, for CSV."""
    cells = [
        (name, number, *item)
        for name, records in parts.items()
        for number, record in enumerate(records)
        for item in record.items()
    ]
    return Rows(["part", "item", "field", "value"], cells)
