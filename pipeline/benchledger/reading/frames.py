"""Validates parsed files with pandera, a batch at a time, and says why rows were rejected."""

import functools
import itertools
import json
import re
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaErrors

from benchledger.errors import RejectedError

Row = dict[str, Any]
LINEAGE_COLUMNS = ("sha256", "source_row")
# polars orders NaN above every number, so each float needs an upper bound to keep NaN out.
_LARGEST = 1e18


def optional(**checks: Any) -> Any:
    return pa.Field(nullable=True, **checks)


def measure(low: float = 0, high: float = _LARGEST, *, required: bool = False) -> Any:
    """A finite number from `low` to `high`."""
    return pa.Field(ge=low, le=high, nullable=not required)


def positive(*, required: bool = False) -> Any:
    return pa.Field(gt=0, le=_LARGEST, nullable=not required)


class Frame(pa.DataFrameModel):
    """A staged table. `Config.name` is its name as a dbt source."""

    class Config:
        strict = True


class FileFrame(Frame):
    """Rows read from a file. Without a `source_row`, one bad row rejects the whole file."""

    sha256: str


class RowFrame(FileFrame):
    """Rows that stand or fall by themselves."""

    source_row: int


class ParsedFile(FileFrame):
    """One row per file that staging has read."""

    kind: str = optional()
    valid_rows: int
    warning: str = optional()

    class Config:
        name = "files"


class Rejection(FileFrame):
    """A rejected row or, with no `source_row`, a rejected file."""

    source_row: int = optional()
    column_name: str = optional()
    reason: str

    class Config:
        name = "rejections"


@dataclass
class Parsed:
    """What a parser made of one file."""

    kind: str | None
    rows: dict[type[Frame], list[Row]] = field(default_factory=dict)
    rejections: list[Row] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    """The file's own name for a column, for messages."""
    warning: str | None = None

    def reject(self, source_row: int | None, column: str | None, problem: str) -> None:
        header = self.headers.get(column, column) if column else None
        reason = f"{header}: {problem}" if header else problem
        self.rejections.append({"source_row": source_row, "column_name": header, "reason": reason})

    @property
    def is_refused(self) -> bool:
        return any(rejection["source_row"] is None for rejection in self.rejections)


Parser = Callable[[bytes], Parsed]
Frames = dict[type[Frame], pl.DataFrame]


@dataclass(frozen=True)
class Column:
    python_type: Any
    dtype: pl.DataType
    is_required: bool


@functools.cache
def columns_of(model: type[Frame]) -> dict[str, Column]:
    hints = typing.get_type_hints(model)
    return {
        name: Column(hints[name], column.dtype.type, not column.nullable)
        for name, column in model.to_schema().columns.items()
    }


def table_name(model: type[Frame]) -> str:
    return str(model.to_schema().name)


def describe_rejection(rejection: Row) -> str:
    row = rejection["source_row"]
    return str(rejection["reason"] if row is None else f"row {row}: {rejection['reason']}")


def to_frame(model: type[Frame], rows: Sequence[Row]) -> pl.DataFrame:
    """A validated frame of rows that the program made itself."""
    return model.validate(_frame(model, _typed(model, rows)))


def read_batch(files: Iterable[tuple[str, bytes, Parser]]) -> Frames:
    """Parse and validate files, given with their SHA-256. Bad input becomes `Rejection` rows."""
    results: dict[str, Parsed] = {}
    records: dict[type[Frame], list[Any]] = {}
    for digest, data, parse in files:
        results[digest], typed = _parse(digest, data, parse)
        for model, rows in typed.items():
            records.setdefault(model, []).extend(rows)
    frames = {
        model: _validate(model, _frame(model, rows), results) for model, rows in records.items()
    }

    valid_rows = dict.fromkeys(results, 0)
    refused = [digest for digest, parsed in results.items() if parsed.is_refused]
    for model, frame in frames.items():
        frames[model] = frame.filter(~pl.col("sha256").is_in(refused))
        for digest, count in frames[model]["sha256"].value_counts().iter_rows():
            valid_rows[digest] += count
    frames[ParsedFile] = to_frame(
        ParsedFile,
        [
            {
                "sha256": key,
                "kind": each.kind,
                "valid_rows": valid_rows[key],
                "warning": each.warning,
            }
            for key, each in results.items()
        ],
    )
    rejections = [
        {"sha256": key, **row} for key, each in results.items() for row in each.rejections
    ]
    frames[Rejection] = to_frame(Rejection, rejections)
    return frames


def _parse(digest: str, data: bytes, parse: Parser) -> tuple[Parsed, dict[type[Frame], list[Any]]]:
    """The parser's result, and its rows as typed records."""
    try:
        parsed = parse(data)
        rows, parsed.rows = parsed.rows, {}
        typed = {model: _typed(model, each, sha256=digest) for model, each in rows.items()}
        # JSON can spell half a Unicode character, which polars cannot hold.
        msgspec.msgpack.encode([*typed.values(), parsed.rejections, parsed.warning])
    except RejectedError as error:
        reason = str(error).encode(errors="replace").decode()
    except msgspec.ValidationError as error:
        reason = re.sub(r"(.*) - at `\$\[\d+\]\.(.*)`", r"\2: \1", str(error))
    except UnicodeEncodeError:
        reason = "the file holds text that is not valid Unicode"
    except RecursionError:
        reason = "the JSON is nested too deeply to be a result file"
    else:
        return parsed, typed
    refused = Parsed(None)
    refused.reject(None, None, reason)
    return refused, {}


@functools.cache
def _record_type(model: type[Frame]) -> Any:
    int64 = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]
    fields = [
        (name, (int64 if column.python_type is int else column.python_type) | None, None)
        for name, column in columns_of(model).items()
    ]
    return list[msgspec.defstruct(model.__name__, fields, gc=False)]  # type: ignore[misc]


def _typed(model: type[Frame], rows: Sequence[Row], **constants: Any) -> list[Any]:
    """Checks types file by file, so that one wrong value cannot fail a whole batch's frame."""
    records: list[Any] = msgspec.convert(rows, _record_type(model), strict=False)
    for name, value in constants.items():
        for record in records:
            setattr(record, name, value)
    return records


def _frame(model: type[Frame], records: list[Any]) -> pl.DataFrame:
    series = []
    columns = columns_of(model)
    cells = list(itertools.chain.from_iterable(map(msgspec.structs.astuple, records)))
    for position, (name, column) in enumerate(columns.items()):
        values = cells[position :: len(columns)]
        if column.dtype.is_nested():  # polars would build each Python list as a series of its own
            texts = [value if value is None else json.dumps(value) for value in values]
            series.append(pl.Series(name, texts, pl.String).str.json_decode(column.dtype))
        else:
            series.append(pl.Series(name, values, column.dtype))
    return pl.DataFrame(series)


def _validate(model: type[Frame], frame: pl.DataFrame, results: dict[str, Parsed]) -> pl.DataFrame:
    try:
        return model.validate(frame, lazy=True)
    except SchemaErrors as errors:
        failures = errors.failure_cases.unique("index", keep="first", maintain_order=True)
    for failure in failures.iter_rows(named=True):
        row = frame.row(failure["index"], named=True)
        parsed = results[row["sha256"]]
        if not parsed.is_refused:
            column = failure["column"] if failure["column"] in row else None
            value = row[column] if column else failure["failure_case"]
            parsed.reject(row.get("source_row"), column, _explain(model, failure["check"], value))
    return frame.filter(~pl.int_range(pl.len()).is_in(failures["index"].to_list()))


def _explain(model: type[Frame], failed_check: str, cell: object) -> str:
    """pandera's finding in a user's words."""
    check, _, argument = failed_check.removesuffix(")").partition("(")
    value = str(cell)[:60]
    if check == "not_nullable" and cell is None:
        return "the value is missing"
    if check == "multiple_fields_uniqueness":
        key = [name for name in model.to_schema().unique or () if name not in LINEAGE_COLUMNS]
        return f"the same {' and '.join(key)} appears more than once"
    if value.lower() in ("nan", "inf", "-inf"):
        return f"{value} is not a finite number"
    rules = {
        "greater_than": f"must be above {argument}",
        "greater_than_or_equal_to": "must not be negative"
        if argument == "0"
        else f"must be at least {argument}",
        "less_than_or_equal_to": f"must be at most {argument}",
        "isin": f"must be one of {argument.strip('[]()')}",
    }
    return f"{value} {rules.get(check, 'is not in the expected form')}"
