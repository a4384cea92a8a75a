"""How serving runs are recognised, and described to their sender."""

from collections.abc import Callable
from functools import partial

import polars as pl

from benchledger.core.ledger import Labels
from benchledger.core.output import counted
from benchledger.evidence.serving import aiperf, console, guidellm, results
from benchledger.evidence.serving.schema import TOOLS, ServingCompanion, ServingResult
from benchledger.reading.frames import COMPANION, Frames, Parsed
from benchledger.reading.reader import Describe, Description, Document, Reader
from benchledger.reading.text import decode_text

_OPENING_LENGTH = 4096


def _claim(document: Document) -> Callable[[], Parsed] | None:
    if results.is_result(document.json):
        return lambda: results.parse_result(document.json)
    if console.is_console_log(document.text):
        return lambda: console.parse_console_log(document.text)
    if results.is_result_text(document.text):
        return lambda: results.parse_result_text(document.text)
    return None


def _claim_companion(document: Document) -> Callable[[], Parsed] | None:
    """By how it opens, less white space: it can be too large to decode, and any name is allowed."""
    if document.is_workbook:
        return None
    opening = "".join((document.text or decode_text(document.data))[:_OPENING_LENGTH].split())
    for tool, generator in results.GENERATORS.items():
        if generator.COMPANION.match(opening):
            return partial(_companion, tool, document.text)
    return partial(_companion, "aiperf", "") if aiperf.is_of_a_phase(document.json) else None


def _companion(tool: str, text: str) -> Parsed:
    aiperf.check_log(text)
    kind = f"{COMPANION} {TOOLS[tool]}'s {results.GENERATORS[tool].RESULT_FILE}"
    return Parsed(kind, {ServingCompanion: [{"tool": tool}]})


def _describe(frames: Frames, labels: Labels) -> dict[str, Describe]:
    return _describe_companions(frames) | _describe_results(frames, labels)


def _describe_companions(frames: Frames) -> dict[str, Describe]:
    if ServingCompanion not in frames:
        return {}
    read = set(frames[ServingResult]["tool"]) if ServingResult in frames else set()
    return {
        digest: partial(_companion_description, tool, tool not in read)
        for digest, tool in frames[ServingCompanion].select("sha256", "tool").iter_rows()
    }


def _companion_description(tool: str, is_alone: bool, _host: str | None) -> Description:
    note = f"no run is read from it: add each run's own {results.GENERATORS[tool].RESULT_FILE}"
    return Description("no run", [note] if is_alone else [])


def _describe_results(frames: Frames, labels: Labels) -> dict[str, Describe]:
    if ServingResult not in frames:
        return {}
    files = (
        frames[ServingResult]
        .group_by("sha256")
        .agg(pl.len(), pl.col("file_model").drop_nulls().n_unique())
    )
    return {row[0]: partial(_description, row[1], row[2], labels) for row in files.iter_rows()}


def _description(runs: int, models: int, labels: Labels, host: str | None) -> Description:
    stated = {
        "--chip NAME": labels.chip or host,
        "--accelerators N": labels.accelerators,
        "--model M": labels.model or models,
        "--precision P": labels.precision,
    }
    notes = []
    if missing := [flag for flag, value in stated.items() if not value]:
        notes.append(f"to be ranked it needs {' '.join(missing)} (earlier labels still hold)")
    if labels.model and models > 1:
        notes.append("it names several models, so a run that names one keeps its own")
    return Description(counted(runs, "run"), notes)


READER = Reader(
    (ServingResult, ServingCompanion),
    claim=_claim,
    claim_rest=_claim_companion,
    abridge=guidellm.without_requests,
    describe=_describe,
)
