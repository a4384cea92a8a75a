"""Output that no parser reads. Alone it is refused; beside a test it must not go unnoticed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchledger.evidence.gpu_tests.run import Run

_NO_DRIVER = "NVIDIA-SMI has failed|Failed to initialize NVML|No devices were found"
# What to run instead. Any benchmark's log can quote these words, so they count only where they
# are all that the file holds.
_ALONE = {
    re.compile(rf"(?s)\A([#+].{{0,300}}?\n)?({_NO_DRIVER}).{{0,300}}\Z"): (
        "nvidia-smi reached no GPU; fix the driver, and run it again"
    ),
    re.compile(r"\A.{0,20}\d\d:\d\d:\d\d\S{0,16} \S{1,253} [\w.-]{1,60}\[\d{1,9}\]: "): (
        "this system log has no kernel messages; add the output of `dmesg` or `journalctl -k`"
    ),
}


class _Sign(NamedTuple):
    patterns: Sequence[re.Pattern[str]]
    """Each begins with plain text, which `re` finds far faster than one of several alternatives."""
    phrase: str


def _sign(phrase: str, *patterns: str) -> _Sign:
    return _Sign([re.compile(each) for each in patterns], phrase)


# Each asks for more than a word, so that the echo of a command is no sign.
_SIGNS = (
    _sign(
        "a message that nvidia-smi did not reach a GPU; fix that, and run it again",
        *_NO_DRIVER.split("|"),
        "Unable to determine the device handle",
    ),
    _sign("nccl-tests' JSON; add it as a file of its own", r'"nccl_version" {0,9}:'),
    _sign("a burn-in report; add it as a file of its own", r'"overall_status" {0,9}:'),
    _sign(
        "a message that a test could not use its GPUs; fix that, and run it again",
        "Couldn't init CUDA",
        "No CUDA devices",
        "Test HIP failure",
    ),
    _sign(
        "wrong values in a copy by nvbandwidth; find their cause, and test again",
        "Invalid value when checking the pattern",
    ),
    _sign(
        "a failure of rvs; find its cause, and test again",
        r"RVS-ERROR \[",
        "pass: FALSE",
    ),
    _sign(
        "memory errors in the text of amd-smi; run it with --json",
        r"_(?:UNCORRECTABLE|DEFERRED)_COUNT: {1,9}[1-9]",
    ),
    _sign(
        "a failure of ib_write_bw; fix the adapter, and run it again",
        "Completion with error at",
        "Failed to complete run_iter_",
    ),
)


def why_refused(text: str) -> str | None:
    """For a file that no tool claims. None if it is no known form."""
    return next((why for form, why in _ALONE.items() if form.search(text)), None)


def unread_in(text: str, runs: Sequence[Run]) -> Iterator[str]:
    """What may show a fault in a log, beside its runs. What a run quotes as its error was read."""
    quoted = "\n".join(str(run.report.get("tool_error")) for run in runs)
    for patterns, phrase in _SIGNS:
        if any(each.search(text) and not each.search(quoted) for each in patterns):
            yield phrase
