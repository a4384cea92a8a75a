"""Reads the manifest of `benchledger kit`: how each of its commands ended."""

import re

from benchledger.core.errors import RejectedError
from benchledger.evidence.gpu_tests.capture import text_id
from benchledger.evidence.gpu_tests.run import Reading, Run
from benchledger.evidence.gpu_tests.tool import Tool

_COLUMNS = "file\tstarted\tended\tstatus\toutcome\tcommand"
_STEP = re.compile(r"(?m)^(?:[^\t\n]{1,80}\t){3}(\d{1,3})\t(\w{1,20})\t(.{1,300})")
_END = "\n# end"
# Any other exit status is judged by what the tool wrote.
_FAULTS = {"hung": "hung, and was stopped", "silent": "failed without a word", "killed": "crashed"}


def read_manifest(text: str) -> Reading:
    steps = _STEP.findall(text)
    if not steps or _END not in text:
        raise RejectedError("the kit's manifest is cut short; run the script again")
    faults = [
        f"`{command}` {_FAULTS[outcome]} (status {status})"
        for status, outcome, command in steps
        if outcome in _FAULTS
    ]
    run = Run({"report_id": text_id(text), "tool": "kit", "tool_error": "; ".join(faults) or None})
    run.report["overall_status"] = "FAILED" if faults else "OK"
    absent = [f"not run, as it is absent: {line}" for _, how, line in steps if how == "absent"]
    return Reading([run], absent)


TOOL = Tool("kit manifest", lambda text: _COLUMNS in text[:1000], read_manifest)
