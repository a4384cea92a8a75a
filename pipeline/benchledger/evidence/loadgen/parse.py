"""Reads a user's own LoadGen logs with the parsers of the published ones."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from datetime import datetime

from benchledger.core import limits
from benchledger.core.errors import RejectedError
from benchledger.core.files import sha256
from benchledger.evidence.loadgen.schema import OwnLog
from benchledger.evidence.mlperf.logs import parse_detail_log, parse_text_log
from benchledger.evidence.mlperf.schema import PerformanceLog
from benchledger.reading.frames import Parsed, Row

_SUMMARY_TITLE = "MLPerf Results Summary"
_DETAIL_MARK = ":::MLLOG"
_DETAIL_KEYS = ('"loadgen_version"', '"effective_scenario"', '"result_validity"')
_RUN_START = re.compile(rf'{_SUMMARY_TITLE}|{_DETAIL_MARK} ?\{{"key": ?"loadgen_version"')
# Followed by a quote, the words are a text in JSON, such as one that a model generated.
_SUMMARY_MARKS = [
    re.compile(words + r'[^"\n]{0,200}$', re.MULTILINE)
    for words in (_SUMMARY_TITLE, "Result is ?: ?(IN)?VALID")
]
_ISSUE_SAME = re.compile(r'performance_issue_same(?:", ?"value")? *: *(0|1|false|true)\b')
_ERROR = re.compile(r'"is_error": ?true|\d ERRORS? encountered')
# Column: its key in the detail log, and its label in the summary.
_SETTINGS = {
    "min_duration_ms": ("effective_min_duration_ms", "min_duration (ms)"),
    "target_latency_ns": ("effective_target_latency_ns", "target_latency (ns)"),
    "target_ttft_ns": ("requested_server_ttft_latency", "ttft_latency (ns)"),
    "target_tpot_ns": ("requested_server_tpot_latency", "tpot_latency (ns)"),
}
_MEMBER = r'"{}", ?"value": ?'
_SETTING_PATTERNS = {
    column: {
        "detail": re.compile(_MEMBER.format(key) + r"(\d{1,18})\b"),
        "summary": re.compile(re.escape(label) + r" *: *(\d{1,18})\b"),
    }
    for column, (key, label) in _SETTINGS.items()
}
# It ends in Z, but LoadGen writes the server's local time.
_STARTED_AT = re.compile(_MEMBER.format("test_datetime") + r'"([\dT:-]{19})Z"')


def is_loadgen_log(text: str) -> bool:
    return _is_detail(text) or any(mark.search(text) for mark in _SUMMARY_MARKS)


def parse_loadgen_log(text: str) -> Parsed:
    """A harness's output, or logs joined with `cat`, can hold several runs."""
    rows: list[Row] = []
    parsed = Parsed("LoadGen log", {OwnLog: rows})
    for number, run in enumerate(filter(is_loadgen_log, _pieces(text)), start=1):
        limits.check_count(number, limits.MAX_ROWS, "runs")
        try:
            rows.append(_row(run) | {"source_row": number})
        except RejectedError as error:
            is_accuracy = '"AccuracyOnly"' in run
            problem = "an accuracy run measures no speed; add the performance run's log"
            parsed.reject(number, None, problem if is_accuracy else str(error))
    return parsed


def _is_detail(text: str) -> bool:
    return _DETAIL_MARK in text and any(key in text for key in _DETAIL_KEYS)


def _pieces(text: str) -> Iterator[str]:
    starts = (each.start() for each in _RUN_START.finditer(text))
    for start, end in itertools.pairwise(itertools.chain([0], starts, [len(text)])):
        piece = text[start:end]
        whole_lines, _, rest = piece.rpartition("\n")
        # A file that ends in a number may be cut off in it, and a latency would look short.
        yield whole_lines if rest.rstrip(".e+")[-1:].isdigit() else piece


def _row(run: str) -> Row:
    form = "detail" if _is_detail(run) and not run.startswith(_SUMMARY_TITLE) else "summary"
    data = run.encode()
    [row] = (parse_detail_log if form == "detail" else parse_text_log)(data).rows[PerformanceLog]
    for column, patterns in _SETTING_PATTERNS.items():
        if setting := patterns[form].search(run):
            row[column] = float(setting[1])
    if issue_same := _ISSUE_SAME.search(run):
        row["repeats_one_sample"] = issue_same[1] in ("1", "true")
    row["has_errors"] = _ERROR.search(run) is not None
    if started := _STARTED_AT.search(run):
        with contextlib.suppress(ValueError):
            row["started_at"] = datetime.fromisoformat(started[1])
    return row | {"form": form, "text_sha256": sha256(data.translate(None, b" \t\n="))}
