"""Tells which source an uploaded file belongs to, from its content and never its name."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from benchledger.core.errors import RejectedError
from benchledger.core.ledger import Upload, utc_now
from benchledger.core.output import name_some
from benchledger.ingest.uploads.archives import unpack
from benchledger.ingest.uploads.packing import is_archive
from benchledger.ingest.uploads.trees import File
from benchledger.reading import tables
from benchledger.reading.frames import (
    ANY_FAULT,
    LINEAGE_COLUMNS,
    Parsed,
    Parser,
    as_rejection,
    columns_of,
    table_name,
)
from benchledger.reading.reader import Document, Reader
from benchledger.reading.rows import has_required_columns, ignored_columns, misspelling
from benchledger.sources import SOURCES, UPLOADED

READERS = {name: source.reader for name, source in SOURCES.items()}
LAYOUTS = tuple(layout for reader in READERS.values() for layout in reader.layouts)
NEEDS_ADMIN = (
    "the upload token takes only your own tests, and no orders, prices, reference rows or public"
    " results; send them with BENCHLEDGER_ADMIN_TOKEN, or use `benchledger add`"
)
IN_AN_ARCHIVE = (
    "an archive holds evidence only, so this file of orders, prices, reference rows or public"
    " results changed nothing; if it is meant to count, add it by itself"
)
ARCHIVE = "archive"
"""The kind of one that is stored whole."""
_KEPT_WHOLE = "this archive was attached whole, and its files not read; add it again"
_TERM_READERS = [each for name, each in READERS.items() if SOURCES[name].needs_admin]
_TERM_LAYOUTS = [layout for each in _TERM_READERS for layout in each.layouts]
_OPENING_BYTES = 1_000_000
_STRICT_FROM_FORMAT = 4


def parser_for(first: Upload | None, is_evidence_only: bool = False) -> Parser:
    """Reads bytes as when they first came, so that a rebuild reads them as `add` did."""
    return functools.partial(
        parse_upload,
        uploaded_at=first.at if first else utc_now(),
        is_evidence_only=is_evidence_only,
        is_strict=not first or first.ledger_format >= _STRICT_FROM_FORMAT,
    )


def parse_upload(
    data: bytes,
    uploaded_at: datetime | None = None,
    is_evidence_only: bool = False,
    is_strict: bool = True,
) -> Parsed:
    """`is_evidence_only` is for the upload token. `is_strict` refuses a doubtful column."""
    if not data or data.isspace():
        raise RejectedError("the file is empty")
    if is_archive(data):
        return _refused_archive(data)
    for reader in READERS.values():
        data = reader.abridge(data)
    try:
        name, parse = _only_claim(Document(data), is_evidence_only, is_strict)
    except RejectedError as error:
        if marked := _marked(data):  # whatever a test wrote, it is no photograph
            error.source = marked[0]
        raise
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


def sets_terms(data: bytes) -> bool:
    """Only sources with `needs_admin` claim it, whether it is valid or not."""
    try:
        document = Document(data)
        if is_archive(data) or _cannot_set_terms(document):
            return False
        claims = _claims(document, is_strict=False)
    except tables.TableError as error:
        return all(layout in _TERM_LAYOUTS for layout in error.layouts)
    except ANY_FAULT:  # parsing will say what is wrong with it
        return False
    return bool(claims) and all(SOURCES[name].needs_admin for name in claims)


def _cannot_set_terms(document: Document) -> bool:
    """Spares nearly every log a second round of all readers."""
    if any(each.claim(document) for each in _TERM_READERS):
        return False
    with contextlib.suppress(tables.TableError):
        return _find_table(document, _TERM_LAYOUTS) is None
    return False


def templates() -> dict[str, list[str]]:
    """The header of each table that users type themselves, by its name."""
    return {
        table_name(layout.model): list(layout.template)
        or [name for name in columns_of(layout.model) if name not in LINEAGE_COLUMNS]
        for reader in READERS.values()
        if reader.has_templates
        for layout in reader.layouts
    }


def _refused_archive(data: bytes) -> Parsed:
    """With every host that its readable part shows, and the source of the first evidence there."""
    contents = unpack(File("", data))
    refused, hosts = Parsed(ARCHIVE), contents.hosts
    for file in contents.files:
        source, named = _glance(file.data)
        refused.source = refused.source or source
        hosts += named
    refused.hosts = list(dict.fromkeys(hosts))
    refused.reject(None, None, contents.fault or _KEPT_WHOLE)
    return refused


def _glance(data: bytes) -> tuple[str | None, Sequence[str]]:
    """The source that a file is evidence of, if any, and the hosts that it names."""
    found: Parsed | RejectedError
    try:
        found = parse_upload(data if is_archive(data) else data[:_OPENING_BYTES])
    except ANY_FAULT as error:
        found = as_rejection(error)
    if marked := _marked(data):
        return marked[0], [marked[1], *found.hosts]
    if found.source and SOURCES[found.source].needs_admin:
        return None, ()
    return found.source, found.hosts


def _marked(data: bytes) -> tuple[str, str] | None:
    """The source and the host, of a file whose first line gives them."""
    hosts = ((name, reader.marked_host(data)) for name, reader in READERS.items())
    return next(((name, host) for name, host in hosts if host), None)


def _claims(document: Document, is_strict: bool) -> dict[str, Callable[[], Parsed]]:
    claims = {name: parse for name, each in READERS.items() if (parse := each.claim(document))}
    for name, table in _tables(document, is_claimed=bool(claims)).items():
        claims.setdefault(name, functools.partial(_parse_table, READERS[name], table, is_strict))
    return claims or {n: parse for n, r in READERS.items() if (parse := r.claim_rest(document))}


def _only_claim(
    document: Document, is_evidence_only: bool, is_strict: bool
) -> tuple[str, Callable[[], Parsed]]:
    try:
        claims = _claims(document, is_strict)
    except tables.TableError as error:
        if is_evidence_only and any(layout in _TERM_LAYOUTS for layout in error.layouts):
            raise RejectedError(NEEDS_ADMIN) from error
        raise
    evidence = [name for name in claims if not SOURCES[name].needs_admin]
    if is_evidence_only and len(evidence) < len(claims):
        raise RejectedError(NEEDS_ADMIN)
    if len(claims) > 1:
        refusal = RejectedError(
            f"the sources {' and '.join(claims)} both claim this file; save each one's part as a"
            " file of its own"
        )
        refusal.source = next(iter(evidence), None)  # so that attaching it hides nothing
        raise refusal
    if claims:
        return claims.popitem()
    raise document.json_error or RejectedError(
        f"the {_form(document)} is not recognised: it is none of the files of"
        f" {', '.join(source.title for source in UPLOADED.values())}. docs/uploads.md lists them"
    )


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
    if _marked(document.data):  # most files of a delivery, and never a table
        return None
    if document.is_workbook:
        return tables.table_from_xlsx(document.data, layouts)
    if document.json is not None:
        records = document.json if isinstance(document.json, list) else [document.json]
        return tables.table_from_records(records, layouts)
    return None if document.looks_like_json else tables.table_from_text(document.text, layouts)


def _parse_table(reader: Reader, table: tables.Table, is_strict: bool) -> Parsed:
    if not table.rows:
        raise RejectedError(f"the {table.layout.name} has a header but no rows")
    if reader.has_templates:  # who types a row leaves out its empty cells at the end
        blanks = [None] * len(table.header)
        rows = [[*row, *blanks[len(row) :]] for row in table.rows]
        table = replace(table, rows=rows, is_strict=is_strict)
    parsed = reader.parse_table(table)
    if parsed.headers and (ignored := ignored_columns(table)):
        most = 20 if reader.has_templates else 3  # a tool writes the same long names every time
        warnings = [parsed.warning, f"ignored columns: {name_some(ignored, most)}"]
        warnings += [misspelling(table)] if reader.has_templates else []
        parsed.warning = "; ".join(filter(None, warnings))
    return parsed
