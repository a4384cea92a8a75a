"""How LoadGen's logs are recognised, and described to their sender."""

from collections.abc import Callable
from functools import partial

from benchledger.core.ledger import Labels
from benchledger.evidence.loadgen.parse import is_loadgen_log, parse_loadgen_log
from benchledger.evidence.loadgen.schema import OwnLog
from benchledger.reading.frames import Frames, Parsed
from benchledger.reading.reader import Describe, Description, Document, Reader


def _claim(document: Document) -> Callable[[], Parsed] | None:
    return (lambda: parse_loadgen_log(document.text)) if is_loadgen_log(document.text) else None


def _describe(frames: Frames, labels: Labels) -> dict[str, Describe]:
    if OwnLog not in frames:
        return {}
    files = frames[OwnLog].group_by("sha256").agg("scenario", "validity")
    return {row[0]: partial(_description, row[1], row[2], labels) for row in files.iter_rows()}


def _description(
    scenarios: list[str], verdicts: list[str], labels: Labels, host: str | None
) -> Description:
    stated = {
        "--host NAME": host or (labels.chip and labels.accelerators),
        "--model M": labels.model,
    }
    notes = []
    if missing := [flag for flag, value in stated.items() if not value]:
        notes.append(f"to be compared it needs {' '.join(missing)} (earlier labels still hold)")
    count = len(scenarios)
    return Description(
        f"1 {scenarios[0]} run, {verdicts[0]}" if count == 1 else f"{count:,} runs", notes
    )


READER = Reader((OwnLog,), claim=_claim, describe=_describe)
