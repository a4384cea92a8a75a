"""Output that no parser reads. Alone it is refused; beside a test it must not go unnoticed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchledger.evidence.gpu_tests.run import Run

_DCGM_TABLE = r"\| Diagnostic {1,80}\| Result "
_NO_DRIVER = "NVIDIA-SMI has failed|Failed to initialize NVML|No devices were found"
# What to run instead. Any benchmark's log can open with nvidia-smi's output, so that counts only
# where it is all that the file holds.
_ALONE = {
    re.compile(_DCGM_TABLE): (
        "this is the console table of dcgmi diag, which lacks the error ids; run it with -j"
    ),
    re.compile(r"(?s)\A(?>.{0,500}?\| NVIDIA-SMI \d).{0,30000}-\+\n.{0,100}\Z"): (
        "this is nvidia-smi's overview, which lacks serials and faults; run `nvidia-smi -q -x`"
    ),
    re.compile(rf"(?s)\A({_NO_DRIVER}).{{0,300}}\Z"): (
        "nvidia-smi reached no GPU; mend the driver, and run it again"
    ),
}


class _Sign(NamedTuple):
    patterns: Sequence[re.Pattern[str]]
    """Each begins with plain text, which `re` finds far faster than one of several alternatives."""
    phrase: str


def _sign(phrase: str, *patterns: str) -> _Sign:
    return _Sign([re.compile(each) for each in patterns], phrase)


# Each asks for more than a word, so that the echo of `dmesg | grep Xid` is no sign.
_SIGNS = (
    _sign(
        "kernel messages of GPU errors; find their cause, and test again",
        r"Xid \((?:PCI:)?[\dA-Fa-f]{4,8}:",
        r"NVRM: (?:GPU (?:at )?\S{1,40} )?(?:GPU )?(?:has )?fallen off the bus",
        r"amdgpu[ :].{0,200}?(?:\b[1-9]\d{0,18} (?:new )?\w{1,20} hardware errors|ERREVENT_ATHUB"
        r"|[Pp]oison is |reaches threshold|GPU reset|\*ERROR\*|ring \S{1,40} timeout)",
    ),
    _sign("the console table of dcgmi diag; run it with -j", _DCGM_TABLE),
    _sign(
        "a message that nvidia-smi did not reach a GPU; mend that, and run it again",
        *_NO_DRIVER.split("|"),
        "Unable to determine the device handle",
    ),
    _sign(
        "inactive links in `nvidia-smi nvlink -s`; bring them up, and test again",
        r"Link \d{1,3}: <inactive>",
        r"all links are in[aA]ctive",
    ),
    _sign("nccl-tests' JSON; hand in what it prints instead", r'"nccl_version" {0,9}:'),
    _sign("a burn-in report; hand it in as a file of its own", r'"overall_status" {0,9}:'),
    _sign(
        "a message that a test could not use its GPUs; mend that, and run it again",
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
        "met: FALSE",
        "pass: FALSE",
    ),
    _sign(
        "memory errors in amd-smi; find their cause, and test again",
        r"_(?:UNCORRECTABLE|DEFERRED)_COUNT: {1,9}[1-9]",
        r'_(?:uncorrectable|deferred)_count": {0,9}"?[1-9]',
    ),
    _sign(
        "a failure of ibstat or ib_write_bw; mend the adapter, and run it again",
        r"ibpanic: \[",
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
