"""A connection to a warehouse, and the rows that it gives."""

import contextlib
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from benchledger.core.errors import UsageError

Record = dict[str, Any]
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
STORAGE_VERSION = "v1.4.0"  # as in profiles.yml
_DATABASE_START = re.compile(rb"(?s).{8}DUCK")
_LOG_START = re.compile(rb"\x64\0\x62")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Rows:
    """A query's result. It keeps its column names even when it is empty."""

    columns: Sequence[str]
    values: Sequence[Sequence[Any]]

    def records(self) -> list[Record]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


@dataclass(frozen=True)
class Warehouse:
    connection: duckdb.DuckDBPyConnection

    def rows(self, query: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        """`$name` in the query takes its value from `parameters`, which may hold more."""
        named = set(re.findall(r"\$(\w+)", query))
        used = {name: value for name, value in (parameters or {}).items() if name in named}
        result = self.connection.execute(query, used or None)
        if result is None or result.description is None:
            return Rows([], [])
        columns: list[str] = []
        for name, *_ in result.description:  # a join can give one name twice
            unique = name
            while unique in columns:
                unique += "_1"
            columns.append(unique)
        return Rows(columns, result.fetchall())

    def records(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[Record]:
        return self.rows(query, parameters).records()

    def column(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[Any]:
        return [row[0] for row in self.rows(query, parameters).values]

    def export(self, target: Path) -> None:
        """Write a plain, self-contained copy."""
        log = Path(f"{target}.wal")
        has_log = _starts_as(log, _LOG_START)
        if has_log and not _starts_as(target, _DATABASE_START):
            raise UsageError(
                f"DuckDB would apply {log}, another database's log, to the copy. Name another file."
            )
        [source] = self.column("select current_database()")
        with replacing(target) as partial:
            self.connection.execute(
                f"attach {literal(str(partial))} as copied"
                f" (read_write, storage_version {literal(STORAGE_VERSION)});"
                f" copy from database {identifier(source)} to copied; detach copied"
            )
        if has_log:  # the replaced database's
            log.unlink(missing_ok=True)


def _starts_as(path: Path, start: re.Pattern[bytes]) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return start.match(file.read(16)) is not None


@contextlib.contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which becomes `target` only if the writing succeeds."""
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
