"""The one table reader: CSV, TSV, Markdown, xlsx and JSON records, as people save them."""

import csv
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import fastexcel

from benchledger import limits
from benchledger.errors import RejectedError
from benchledger.reading.frames import Frame

HEADER_SEARCH_ROWS = 100


def header_key(name: str) -> str:
    """Headers match whatever their case, spacing and punctuation."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


@dataclass(frozen=True)
class Layout:
    """One kind of table. A column is found under its own name or any of its `spellings`."""

    name: str
    model: type[Frame]
    signature: Sequence[str]
    """Headers that, together, tell this layout from the ones tried after it."""
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    first_row: int = 1

    def matches(self, header: Iterable[str]) -> bool:
        return set(map(header_key, self.signature)) <= set(map(header_key, header))


@dataclass(frozen=True)
class Table:
    layout: Layout
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    delimiter: str | None = None
    row_numbers: Sequence[int] | None = None
    """Given where the file numbers its own rows."""


def is_xlsx(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def table_from_text(text: str, layouts: Sequence[Layout]) -> Table | None:
    for delimiter in ",;\t|":
        try:
            top = text[:1_000_000]
            if _find_header(_split(top, delimiter), layouts):
                limits.check_size(len(text), limits.MAX_DOCUMENT_BYTES, "the table")
                return _table(_split(text, delimiter), layouts, delimiter)
        except csv.Error as error:
            if _find_header((line.split(delimiter) for line in top.splitlines()), layouts):
                raise RejectedError(f"the CSV is malformed, check its quotes ({error})") from error
    return None


def table_from_xlsx(data: bytes, layouts: Sequence[Layout]) -> Table | None:
    """Every cell is read as text, so that versions and `N/A` stay what they are."""
    try:
        _check_xlsx_size(data)
        workbook = fastexcel.read_excel(data)
        sheets = {
            name: workbook.load_sheet(name, header_row=None, dtypes="string").to_polars()
            for name in workbook.sheet_names
        }
    except (zipfile.BadZipFile, zlib.error, RuntimeError, fastexcel.FastExcelError) as error:
        raise RejectedError(
            "the file is a zip archive, but not a readable xlsx workbook"
        ) from error
    tables = {
        name: table
        for name, sheet in sheets.items()
        if (table := _table(([cell or "" for cell in row] for row in sheet.iter_rows()), layouts))
    }
    if len(tables) > 1:
        raise RejectedError(
            f"sheets {', '.join(tables)} all hold tables; save each as its own file"
        )
    return next(iter(tables.values()), None)


def table_from_records(
    records: Sequence[Any], layouts: Sequence[Layout], row_numbers: Sequence[int] | None = None
) -> Table | None:
    limits.check_count(len(records), limits.MAX_ROWS, "rows")
    objects = [record if isinstance(record, dict) else {} for record in records]
    header = list(dict.fromkeys(itertools.chain.from_iterable(objects)))
    layout = next((layout for layout in layouts if layout.matches(header)), None)
    if layout is None:
        return None
    limits.check_count(len(header) * len(objects), limits.MAX_XLSX_CELLS, "cells")
    rows = [[record.get(name) for name in header] for record in objects]
    return Table(layout, header, rows, row_numbers=row_numbers)


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text)
    if delimiter == "|" and re.search(r"^[\s|:]*-{2,}[\s:]*\|", text[:100_000], re.MULTILINE):
        return (_markdown_cells(line) for line in lines if "|" in line)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")


def _markdown_cells(line: str) -> list[str]:
    if re.fullmatch(r"[\s|:-]*", line):
        return []
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return [re.sub(r"\\([^\w\s]|_)", r"\1", cell) for cell in cells]


def _find_header(
    rows: Iterator[Sequence[str]], layouts: Sequence[Layout]
) -> tuple[Layout, Sequence[str]] | None:
    """Consumes the rows down to the header, which may stand below a title."""
    for row in itertools.islice(rows, HEADER_SEARCH_ROWS):
        for layout in layouts if len(row) > 1 else ():
            if layout.matches(row):
                return layout, row
    return None


def _table(
    rows: Iterator[Sequence[str]], layouts: Sequence[Layout], delimiter: str | None = None
) -> Table | None:
    filled = (row for row in rows if any(cell.strip() for cell in row))
    found = _find_header(filled, layouts)
    if found is None:
        return None
    layout, header = found
    # Files joined with `cat` repeat their header.
    body = list(itertools.islice((row for row in filled if row != header), limits.MAX_ROWS + 1))
    limits.check_count(len(body), limits.MAX_ROWS, "rows")
    return Table(layout, [name.strip() for name in header], body, delimiter)


def _check_xlsx_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
        limits.check_size(unpacked_bytes, limits.MAX_UNPACKED_XLSX_BYTES, "the unpacked workbook")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                # The reader allocates the whole rectangle around the cells, however few they are.
                rows = columns = 0
                for cell in re.finditer(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', archive.read(name)):
                    column = sum((c - 64) * 26**i for i, c in enumerate(reversed(cell[1])))
                    rows, columns = max(rows, int(cell[2])), max(columns, column)
                limits.check_count(rows * columns, limits.MAX_XLSX_CELLS, "cells in a sheet")
