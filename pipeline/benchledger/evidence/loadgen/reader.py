"""How LoadGen's logs are recognised, and described to their sender."""

from collections.abc import Callable

from benchledger.core.ledger import Labels
from benchledger.evidence.loadgen.parse import is_loadgen_log, parse_loadgen_log
from benchledger.evidence.loadgen.schema import OwnLog
from benchledger.reading.frames import Frames, Parsed
from benchledger.reading.reader import Description, Document, Reader


def _claim(document: Document) -> Callable[[], Parsed] | None:
    return (lambda: parse_loadgen_log(document.text)) if is_loadgen_log(document.text) else None


def _describe(frames: Frames, host: str | None, labels: Labels) -> dict[str, Description]:
    if OwnLog not in frames:
        return {}
    stated = {
        "--host NAME": host or (labels.chip and labels.accelerators),
        "--model M": labels.model,
    }
    notes = []
    if missing := [flag for flag, value in stated.items() if not value]:
        notes.append(f"to be compared it needs {' '.join(missing)} (earlier labels still hold)")
    files = frames[OwnLog].group_by("sha256").agg("scenario", "validity")
    return {
        digest: Description(
            f"1 {scenarios[0]} run, {verdicts[0]}"
            if len(scenarios) == 1
            else f"{len(scenarios):,} runs",
            notes,
        )
        for digest, scenarios, verdicts in files.iter_rows()
    }


READER = Reader((OwnLog,), claim=_claim, describe=_describe)
