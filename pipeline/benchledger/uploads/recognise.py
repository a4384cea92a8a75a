"""Tells what an uploaded file is from its content, never its name, and parses it."""

from benchledger.burnin import gpu_burn, nccl, report
from benchledger.errors import RejectedError
from benchledger.mlperf import summary
from benchledger.reading import tables
from benchledger.reading.frames import Parsed
from benchledger.reading.text import decode_json, decode_text, looks_like_json
from benchledger.reference import parse as reference
from benchledger.saib import parse as saib

LAYOUTS = (*saib.LAYOUTS, *summary.LAYOUTS, *reference.LAYOUTS)


def parse_upload(data: bytes) -> Parsed:
    if not data or data.isspace():
        raise RejectedError("the file is empty")
    if tables.is_xlsx(data):
        return _parse_table(tables.table_from_xlsx(data, LAYOUTS), "workbook")
    if looks_like_json(data):
        document = decode_json(data)
        if report.is_burnin_report(document):
            return report.parse_burnin_report(document)
        records = document if isinstance(document, list) else [document]
        return _parse_table(tables.table_from_records(records, LAYOUTS), "JSON")
    text = decode_text(data)
    if gpu_burn.is_gpu_burn_log(text):
        return gpu_burn.parse_gpu_burn_log(text)
    if nccl.is_nccl_log(text):
        return nccl.parse_nccl_log(text)
    return _parse_table(tables.table_from_text(text, LAYOUTS), "text")


def source_of(kind: str | None) -> str:
    """The source that files of this kind belong to; `uploads` for unrecognised ones."""
    for source, layouts in (("saib", saib.LAYOUTS), ("reference", reference.LAYOUTS)):
        if any(layout.name == kind for layout in layouts):
            return source
    return "burnin" if kind else "uploads"


def _parse_table(table: tables.Table | None, form: str) -> Parsed:
    if table is None:
        raise RejectedError(
            f"the {form} is not recognised: it is no SAIB result, burn-in report, gpu-burn or"
            " nccl-tests log, price table or reference table"
        )
    if table.layout in summary.LAYOUTS:
        raise RejectedError(
            "this is an MLPerf summary. Those are fetched by revision: list its repository under"
            " [[mlperf]] in benchledger.toml"
        )
    if not table.rows:
        raise RejectedError(f"the {table.layout.name} has a header but no rows")
    parse = saib.parse_saib if table.layout in saib.LAYOUTS else reference.parse_reference
    return parse(table)
