"""Validates parsed files with pandera, a batch at a time, and says why rows were rejected."""

import copy
import functools
import itertools
import json
import logging
import re
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, get_args

import msgspec
import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaErrors
from pydantic import BaseModel

from benchledger.core.errors import RejectedError
from benchledger.core.limits import TOO_DEEP

log = logging.getLogger(__name__)

Row = dict[str, Any]
LINEAGE_COLUMNS = ("sha256", "source_row")
# polars orders NaN above every number, so each float needs an upper bound to keep NaN out.
_LARGEST = 1e18
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
UNEXPECTED = "its reader failed unexpectedly"
COMPANION = "companion of"
"""How the kind begins of a harmless file that a tool writes beside its result."""


def required(about: str, **checks: Any) -> Any:
    """`about` is shown in the UI: what the parser puts in the column, before dbt corrects it."""
    return pa.Field(description=about, **checks)


def optional(about: str = "", **checks: Any) -> Any:
    return pa.Field(description=about, nullable=True, **checks)


def measure(
    about: str = "", low: float = 0, high: float = _LARGEST, *, required: bool = False
) -> Any:
    """A finite number from `low` to `high`."""
    return pa.Field(description=about, ge=low, le=high, nullable=not required)


def positive(about: str = "", *, required: bool = False) -> Any:
    return pa.Field(description=about, gt=0, le=_LARGEST, nullable=not required)


class Frame(pa.DataFrameModel):
    """A staged table. `Config.name` is its name as a dbt source."""

    class Config:
        strict = True


class FileFrame(Frame):
    """Rows read from a file. Without a `source_row`, one bad row rejects the whole file."""

    sha256: str = required("The SHA-256 of the file that the row was read from.")


class RowFrame(FileFrame):
    """Rows that stand or fall by themselves."""

    source_row: int = required("The row's or the run's number in that file.")


class ParsedFile(FileFrame):
    """One row per file that staging has read."""

    kind: str = optional("What it was read as. Null if it could not be.")
    valid_rows: int = required("How many of its rows were staged.")
    warning: str = optional("What its reader remarks on it.")
    source: str = optional("The source whose reader claimed an upload.")
    named_hosts: list[str] = optional("The servers that it names.")
    set_aside_for: str = optional("The cause, if it is valid but fails a build.")
    unread_part: str = optional("A part that may show a fault, but could not be read.")
    can_recur: bool = optional("It holds a test without a date, so its bytes can recur.")
    has_unnamed_run: bool = optional("If set aside: a test in it does not name its server.")

    class Config:
        name = "files"


class Rejection(FileFrame):
    """A rejected row or, with no `source_row`, a rejected file."""

    source_row: int = optional("The row's number. Null if the whole file is rejected.")
    column_name: str = optional("The column at fault, under the file's own name for it.")
    reason: str = required("Why it was rejected.")
    named_order: str = optional("The order that a rejected row of orders names.")
    named_host: str = optional("The server that a rejected row of orders names.")

    class Config:
        name = "rejections"


def settings_frame(name: str, section: type[BaseModel]) -> type[Frame]:
    """A section of the settings as a one-row table, for dbt's rules to join."""
    fields = section.model_fields.items()
    members = {
        "__module__": section.__module__,
        # A setting that may be unset is annotated `float | None`.
        "__annotations__": {key: (*get_args(f.annotation), f.annotation)[0] for key, f in fields},
        **{
            key: (optional if each.default is None else required)(each.description or "")
            for key, each in fields
        },
        "Config": type("Config", (), {"name": name}),
    }
    return type(section.__name__, (Frame,), members)


@dataclass
class Parsed:
    """What a parser made of one file."""

    kind: str | None
    rows: dict[type[Frame], list[Row]] = field(default_factory=dict)
    rejections: list[Row] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    """The file's own name for a column, for messages."""
    warning: str | None = None
    hosts: Sequence[str] = ()
    """The servers that the file names, which its rejection would count against."""
    has_extra_keys: bool = False
    """Its rows are the file's own objects. Otherwise a key that is no column is a mistake."""
    source: str | None = None
    set_aside_for: str | None = None
    """The cause, if the file is valid but fails a build."""
    unread_part: str | None = None
    """What else the file holds that may show a fault, but could not be read."""
    can_recur: bool = False
    """It holds a test without a date, so a later run can write the same bytes."""
    has_unnamed_run: bool | None = None
    """For a file that is set aside: it holds a test that does not name its server."""
    row_names: dict[int, Row] = field(default_factory=dict)
    """What a table's row is about, by its number: the further columns of its `Rejection`."""

    def reject(self, source_row: int | None, column: str | None, problem: str) -> None:
        header = self.headers.get(column, column) if column else None
        reason = f"{header}: {problem}" if header else problem
        self.rejections.append({"source_row": source_row, "column_name": header, "reason": reason})

    @property
    def is_refused(self) -> bool:
        return any(rejection["source_row"] is None for rejection in self.rejections)


Parser = Callable[[bytes], Parsed]
Frames = dict[type[Frame], pl.DataFrame]
_Record = tuple[Any, ...]
"""A row's values, of the right types and in the order of its table's columns."""
# A panic in polars is no Exception.
ANY_FAULT = (Exception, pl.exceptions.PanicException)


class Unvalidated(NamedTuple):
    """A parsed file, in a form that can pass between processes."""

    sha256: str
    parsed: Parsed
    records: dict[type[Frame], list[_Record]]


@dataclass(frozen=True)
class Column:
    python_type: Any
    dtype: pl.DataType
    is_required: bool
    description: str | None


@functools.cache
def columns_of(model: type[Frame]) -> dict[str, Column]:
    hints = typing.get_type_hints(model)
    return {
        name: Column(hints[name], column.dtype.type, not column.nullable, column.description)
        for name, column in model.to_schema().columns.items()
    }


def table_name(model: type[Frame]) -> str:
    return str(model.to_schema().name)


def known_columns(model: type[Frame], row: Row) -> Row:
    return {name: row[name] for name in columns_of(model) if name in row}


def describe_rejection(rejection: Row) -> str:
    row = rejection["source_row"]
    return str(rejection["reason"] if row is None else f"row {row}: {rejection['reason']}")


def to_frame(model: type[Frame], rows: Sequence[Row]) -> pl.DataFrame:
    """A validated frame of rows that the program made itself."""
    frame = _own_frame(model, rows)
    return _schema_for(model, frame).validate(frame) if rows else frame


def _own_frame(model: type[Frame], rows: Sequence[Row]) -> pl.DataFrame:
    """Checked for types alone, which spares each HTTP upload two calls of pandera."""
    return _frame(model, _typed(model, rows))


def read_batch(files: Iterable[tuple[str, bytes, Parser]]) -> Frames:
    """Parse and validate files, given with their SHA-256. Bad input becomes `Rejection` rows."""
    return validate_batch(list(map(parse_file, files)))


def parse_file(file: tuple[str, bytes, Parser]) -> Unvalidated:
    digest, data, parse = file
    return Unvalidated(digest, *_parse(digest, data, parse))


def validate_batch(files: Sequence[Unvalidated]) -> Frames:
    results = {file.sha256: file.parsed for file in files}
    frames = _valid_frames(files, results)

    valid_rows = dict.fromkeys(results, 0)
    refused = [digest for digest, parsed in results.items() if parsed.is_refused]
    for model, frame in frames.items():
        frames[model] = frame.filter(~pl.col("sha256").is_in(refused))
        for digest, count in frames[model]["sha256"].value_counts().iter_rows():
            valid_rows[digest] += count
    frames[ParsedFile] = _own_frame(
        ParsedFile,
        [
            {
                "sha256": key,
                "kind": each.kind,
                "valid_rows": valid_rows[key],
                "warning": each.warning,
                "source": each.source,
                "named_hosts": [_storable(str(host))[:253] for host in each.hosts],
                "set_aside_for": each.set_aside_for,
                "unread_part": each.unread_part and _storable(each.unread_part),
                "can_recur": each.can_recur,
                "has_unnamed_run": each.has_unnamed_run,
            }
            for key, each in results.items()
        ],
    )
    rejections = [
        {"sha256": key, **row, **each.row_names.get(row["source_row"], {})}
        for key, each in results.items()
        for row in each.rejections
    ]
    frames[Rejection] = _own_frame(Rejection, rejections)
    return frames


def as_rejection(error: BaseException) -> RejectedError:
    """Whatever reading a file raised, as the reason to reject that file."""
    if isinstance(error, RejectedError):
        return error
    if isinstance(error, msgspec.ValidationError):
        return RejectedError(re.sub(r"(.*) - at `\$\[\d+\]\.(.*)`", r"\2: \1", str(error)))
    if isinstance(error, UnicodeEncodeError):
        return RejectedError("the file holds text that is not valid Unicode")
    if isinstance(error, RecursionError):
        return RejectedError(TOO_DEEP)
    log.debug("A parser failed", exc_info=error)
    # Only the type: the message may quote a secret from the file.
    return RejectedError(f"{UNEXPECTED} ({type(error).__name__}); please report this file")


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _parse(digest: str, data: bytes, parse: Parser) -> tuple[Parsed, dict[type[Frame], list[Any]]]:
    """The parser's result, and its rows as typed records."""
    parsed = Parsed(None)
    try:
        if data.startswith(_LFS_POINTER):
            raise RejectedError("the file is a Git LFS pointer, which does not hold its content")
        parsed = parse(data)
        rows, parsed.rows = parsed.rows, {}
        typed = {
            model: _typed(model, each, parsed.has_extra_keys, sha256=digest)
            for model, each in rows.items()
        }
        # JSON can spell half a Unicode character, which polars cannot hold.
        msgspec.msgpack.encode([*typed.values(), parsed.rejections, parsed.warning])
    except ANY_FAULT as error:
        cause = as_rejection(error)
        refused = Parsed(
            None,
            hosts=cause.hosts or parsed.hosts,
            source=cause.source or parsed.source,
            set_aside_for=parsed.set_aside_for,
        )
        refused.reject(None, None, _storable(str(cause)))
        return refused, {}
    return parsed, typed


def _valid_frames(files: Sequence[Unvalidated], results: dict[str, Parsed]) -> Frames:
    """If polars or pandera fails on a batch, it is halved until the file at fault stands alone."""
    records: dict[type[Frame], list[_Record]] = {}
    for file in files:
        for model, rows in file.records.items():
            records.setdefault(model, []).extend(rows)
    rejected_before = {file.sha256: len(results[file.sha256].rejections) for file in files}
    try:
        return {
            model: _validate(model, _frame(model, rows), results) for model, rows in records.items()
        }
    except ANY_FAULT as error:
        for digest, count in rejected_before.items():
            del results[digest].rejections[count:]
        if len(files) == 1:
            results[files[0].sha256].reject(None, None, str(as_rejection(error)))
            return {}
    middle = len(files) // 2
    halves = [_valid_frames(half, results) for half in (files[:middle], files[middle:])]
    return {
        model: pl.concat(half[model] for half in halves if model in half)
        for model in halves[0].keys() | halves[1].keys()
    }


@functools.cache
def _record_type(model: type[Frame], has_extra_keys: bool) -> Any:
    int64 = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]
    fields = [
        (name, (int64 if column.python_type is int else column.python_type) | None, None)
        for name, column in columns_of(model).items()
    ]
    record = msgspec.defstruct(
        model.__name__, fields, gc=False, forbid_unknown_fields=not has_extra_keys
    )
    return list[record]  # type: ignore[valid-type]


def _typed(
    model: type[Frame], rows: Sequence[Row], has_extra_keys: bool = False, **constants: Any
) -> list[_Record]:
    """Checks types file by file, so that one wrong value cannot fail a whole batch's frame."""
    records: list[Any] = msgspec.convert(rows, _record_type(model, has_extra_keys), strict=False)
    for name, value in constants.items():
        for record in records:
            setattr(record, name, value)
    return list(map(msgspec.structs.astuple, records))


def _frame(model: type[Frame], records: list[_Record]) -> pl.DataFrame:
    series = []
    columns = columns_of(model)
    cells = list(itertools.chain.from_iterable(records))
    for position, (name, column) in enumerate(columns.items()):
        values = cells[position :: len(columns)]
        if column.dtype.is_nested():  # polars would build each Python list as a series of its own
            texts = [value if value is None else json.dumps(value) for value in values]
            series.append(pl.Series(name, texts, pl.String).str.json_decode(column.dtype))
        else:
            series.append(pl.Series(name, values, column.dtype))
    return pl.DataFrame(series)


def _schema_for(model: type[Frame], frame: pl.DataFrame) -> pa.DataFrameSchema:
    """Without the columns that cannot fail, as each costs pandera a millisecond even for one row.

    `_frame` has given them their types.
    """
    empty = frozenset(each.name for each in frame if each.null_count() == len(frame))
    return _schema_without(model, empty)


@functools.lru_cache(maxsize=128)
def _schema_without(model: type[Frame], empty: frozenset[str]) -> pa.DataFrameSchema:
    schema = copy.copy(model.to_schema())
    schema.strict = False
    schema.columns = {
        name: column
        for name, column in schema.columns.items()
        if not column.nullable or (name not in empty and (column.checks or column.unique))
    }
    return schema


def _validate(model: type[Frame], frame: pl.DataFrame, results: dict[str, Parsed]) -> pl.DataFrame:
    try:
        return _schema_for(model, frame).validate(frame, lazy=True)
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
        "str_length": "is too long",
        "greater_than": f"must be above {argument}",
        "greater_than_or_equal_to": "must not be negative"
        if argument == "0"
        else f"must be at least {argument}",
        "less_than_or_equal_to": f"must be at most {argument}",
        "isin": f"must be one of {argument.strip('[]()')}",
    }
    return f"{value} {rules.get(check, 'is not in the expected form')}"
