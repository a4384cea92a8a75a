"""Tells which source an uploaded file belongs to, from its content and never its name."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from benchledger.core.errors import RejectedError
from benchledger.ingest.uploads.archives import is_archive, unpacked
from benchledger.ingest.uploads.trees import File
from benchledger.reading import tables
from benchledger.reading.frames import (
    ANY_FAULT,
    LINEAGE_COLUMNS,
    Parsed,
    as_rejection,
    columns_of,
    table_name,
)
from benchledger.reading.reader import Document, Reader
from benchledger.reading.rows import has_required_columns
from benchledger.sources import SOURCES, UPLOADED

READERS = {name: source.reader for name, source in SOURCES.items()}
LAYOUTS = tuple(layout for reader in READERS.values() for layout in reader.layouts)
NEEDS_ADMIN = (
    "orders, prices and reference rows are no evidence, and the upload token takes nothing else;"
    " send them with BENCHLEDGER_ADMIN_TOKEN, or use `benchledger add`"
)


def parse_evidence(data: bytes, uploaded_at: datetime | None = None) -> Parsed:
    """For a file that came with the upload token."""
    return parse_upload(data, uploaded_at, is_evidence_only=True)


def parse_upload(
    data: bytes, uploaded_at: datetime | None = None, is_evidence_only: bool = False
) -> Parsed:
    """`uploaded_at` is when the bytes first came, so that a rebuild reads them as `add` did."""
    if not data or data.isspace():
        raise RejectedError("the file is empty")
    if is_archive(data):  # only one that could not be opened, or that is attached, gets here
        unpacked(File("", data))
        raise RejectedError("this archive was kept whole, and its files not read; add it by itself")
    for reader in READERS.values():
        data = reader.abridge(data)
    name, parse = _only_claim(Document(data), is_evidence_only)
    try:
        parsed = parse()
        if uploaded_at:
            READERS[name].check_dates(parsed, uploaded_at)
    except ANY_FAULT as error:
        rejection = as_rejection(error)
        rejection.source = name
        raise rejection from None
    parsed.source = name
    return parsed


def templates() -> dict[str, list[str]]:
    """The header of each table that users type themselves, by its name."""
    return {
        table_name(model): [name for name in columns_of(model) if name not in LINEAGE_COLUMNS]
        for reader in READERS.values()
        if reader.has_templates
        for model in (layout.model for layout in reader.layouts)
    }


def _only_claim(document: Document, is_evidence_only: bool) -> tuple[str, Callable[[], Parsed]]:
    claims = {name: parse for name, each in READERS.items() if (parse := each.claim(document))}
    try:
        found = _tables(document, is_claimed=bool(claims))
    except tables.TableError as error:
        if is_evidence_only:
            names = {layout.name for layout in error.layouts}
            _require_evidence(
                source
                for source, reader in READERS.items()
                if any(layout.name in names for layout in reader.layouts)
            )
        raise
    for name, table in found.items():
        claims.setdefault(name, functools.partial(_parse_table, READERS[name], table))
    if not claims:
        claims = {n: parse for n, each in READERS.items() if (parse := each.claim_rest(document))}
    if is_evidence_only:
        _require_evidence(claims)
    if len(claims) > 1:
        raise RejectedError(
            f"the sources {' and '.join(claims)} both claim this file; save each one's part as a"
            " file of its own"
        )
    if claims:
        return claims.popitem()
    raise document.json_error or RejectedError(
        f"the {_form(document)} is not recognised: it is none of the files of"
        f" {', '.join(source.title for source in UPLOADED.values())}. docs/uploads.md lists them"
    )


def _require_evidence(sources: Iterable[str]) -> None:
    if any(SOURCES[name].needs_admin for name in sources):
        raise RejectedError(NEEDS_ADMIN)


def _form(document: Document) -> str:
    if document.is_workbook:
        return "workbook"
    return "JSON" if document.looks_like_json else "text"


def _tables(document: Document, is_claimed: bool) -> dict[str, tables.Table]:
    """The file's table, as each source that knows its header reads it."""
    try:
        table = _find_table(document, LAYOUTS)
    except RejectedError:
        if is_claimed:  # a limit or a fault of tables says nothing against a log
            return {}
        raise
    if table is None:
        return {}
    found = {
        name: replace(table, layout=layout)
        for name, reader in READERS.items()
        for layout in reversed(reader.layouts)  # so that a source's first match stays
        if layout.matches(table.header)
    }
    # A remark under another table's column name, such as a price, is no claim.
    whole = {name: table for name, table in found.items() if has_required_columns(table)}
    return whole if whole or is_claimed else dict(list(found.items())[:1])


def _find_table(document: Document, layouts: Sequence[tables.Layout]) -> tables.Table | None:
    if document.is_workbook:
        return tables.table_from_xlsx(document.data, layouts)
    if document.json is not None:
        records = document.json if isinstance(document.json, list) else [document.json]
        return tables.table_from_records(records, layouts)
    return None if document.looks_like_json else tables.table_from_text(document.text, layouts)


def _parse_table(reader: Reader, table: tables.Table) -> Parsed:
    if not table.rows:
        raise RejectedError(f"the {table.layout.name} has a header but no rows")
    if reader.has_templates:  # who types a row leaves out its empty cells at the end
        blanks = [None] * len(table.header)
        table = replace(table, rows=[[*row, *blanks[len(row) :]] for row in table.rows])
    return reader.parse_table(table)
