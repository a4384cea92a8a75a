"""Reads kernel logs, from dmesg and journalctl: the errors of NVIDIA's and AMD's drivers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from benchledger.core.limits import MAX_ROWS, MAX_RUNS_PER_FILE, check_count
from benchledger.evidence.gpu_tests.capture import host_before, text_id
from benchledger.evidence.gpu_tests.run import Reading, Run
from benchledger.evidence.gpu_tests.schema import KernelError
from benchledger.evidence.gpu_tests.tool import Tool
from benchledger.reading.frames import Row

_ADDRESS = r"(?P<address>[\dA-Fa-f]{4,8}:[\dA-Fa-f]{2}:[\dA-Fa-f]{2})"
# Each pattern begins with plain text, which `re` finds quickly in a large log.
_NVIDIA = re.compile(
    rf"NVRM: (?:Xid \((?:PCI:)?|GPU at (?:PCI:)?|(?:The NVIDIA )?GPU ){_ADDRESS}(?:\.\d)?\)?(?:"
    r": (?P<code>\d{1,6})\b(?P<rest>.{0,400})"
    r"|: (?P<uuid>GPU-[\w-]{1,60})"
    r"|(?s:.{0,400}?)fallen off the bus)"
)
_LOST = re.compile(r"NVRM: (?:GPU )?(?:has )?fallen off the bus")
_SWITCH = re.compile(
    rf"SXid \((?:PCI:)?{_ADDRESS}(?:\.\d)?\): (?P<code>\d{{1,6}})\b(?P<rest>.{{0,400}})"
)
_AMD = re.compile(rf"amdgpu(?: {_ADDRESS}\.\d)?[ :\]](?P<rest>.{{0,400}})")
# The first that fits names the line. A register dump is no error of the GPU that prints it.
_AMD_ERRORS = {
    "fatal error": r"ERREVENT_ATHUB",
    "uncorrectable error": r"\b[1-9]\d{0,18} (?:new )?uncorrectable hardware errors",
    "deferred error": r"\b[1-9]\d{0,18} (?:new )?deferred hardware errors",
    "correctable error": r"\b[1-9]\d{0,18} (?:new )?correctable hardware errors",
    "poison consumed": r"[Pp]oison is consumed",
    "poison created": r"[Pp]oison is created",
    "bad pages": r"reaches threshold",
    "failed reset": r"GPU reset\(\d{1,9}\) failed",
    "reset": r"GPU reset begin",
    "timeout": r"ring \S{1,40} timeout",
    "other error": r"\*ERROR\*",
}
_AMD_ERROR = re.compile("|".join(f"({each})" for each in _AMD_ERRORS.values()))
_FIRST_WORDS = r"Linux version \d|NVRM: |nvidia[ :-]|amdgpu |pci [\da-f]{4}:|mlx5_core "
_KERNEL_LINE = re.compile(
    r"(?m)^.{0,300}?(?:\[ {0,5}\d{1,10}\.\d{6}\] (?![\[ ])|\bkern ?:|\bkern  :|(?<= )kernel: "
    rf"|[\]\d] (?:{_FIRST_WORDS}))"
)
_MAY_BE_KERNEL_LINE = re.compile(rf"\] |kern|{_FIRST_WORDS}")  # far quicker to rule out
_SYSLOG_HOST = re.compile(r"\d\d:\d\d:\d\d\S{0,16} (\w[\w.-]{0,252}) kernel: ")
_HEAD = 65_536
_KEPT_BYTES = 8192
_STAMP = (
    r"^(?:\[[ 0-9]{5,10}\.[0-9]{6}\] |\[[A-Z][A-Za-z0-9: ]{23}\] |kern *:"
    r"|[A-Za-z0-9 -]{5,11}[0-9]{2}:[0-9]{2}:[0-9]{2}[0-9.:+Z-]* [A-Za-z0-9._-]+ kernel: )"
)
_OWN_WORDS = re.compile(rb"Linux version \d|pci [\da-f]{4}:|mlx5_core |audit: ")
_LINK_XIDS = range(144, 151)


class _Error(NamedTuple):
    position: int
    address: str | None
    code: str
    message: str


def without_chatter(data: bytes) -> bytes:
    """Nearly all that a kernel says is of other things. A log's ends stay, to tell it by."""
    if len(data) < _HEAD and b"\0" not in data:
        return data
    opening = data[:_KEPT_BYTES].split(b"\n", 40)[:40]
    if not any(_OWN_WORDS.search(each) and re.match(_STAMP.encode(), each) for each in opening):
        return data
    if b"\0" in data:  # a crash leaves them in a log file
        data = data.replace(b"\0", b"")
    start, end = data.find(b"\n", _KEPT_BYTES) + 1, data.rfind(b"\n", 0, -_KEPT_BYTES) + 1
    if not 0 < start < end:
        return data
    line = pl.col("line")
    is_kept = ~line.str.contains(_STAMP) | line.str.contains("NVRM|SXid|amdgpu|\r.")
    try:
        lines = pl.scan_lines(data[start:end]).filter(is_kept)
        kept = lines.collect(engine="streaming", optimizations=pl.QueryOptFlags.none())
    except pl.exceptions.ComputeError:  # it is not UTF-8
        return data
    return b"".join([data[:start], *(f"{each}\n".encode() for each in kept["line"]), data[end:]])


def _claims(text: str) -> bool:
    """A clean log must begin like one, since other programs stamp their lines much the same."""
    opening = filter(_MAY_BE_KERNEL_LINE.search, text[:_HEAD].split("\n", 40)[:40])
    lines = (line for line in opening if "[RESULT]" not in line)
    return any(map(_KERNEL_LINE.match, lines)) or bool(_syslog_host(text)) or any(_errors(text))


def _syslog_host(text: str) -> str | None:
    """In a whole system log, the kernel's first message may come late."""
    start = text.find(" kernel: ")
    named = start > 0 and _SYSLOG_HOST.search(text, max(start - 300, 0), start + 9)
    return named[1] if named else None


def _errors(text: str) -> Iterator[_Error]:
    lost_until = 0
    for found in _NVIDIA.finditer(text):
        if found["code"]:
            code = _xid(int(found["code"]), found["rest"])
            yield _Error(found.start(), found["address"], code, found[0])
        elif not found["uuid"]:  # a GPU can be lost without an Xid
            yield _Error(found.start(), found["address"], "Xid 79", " ".join(found[0].split()))
            lost_until = found.end()
    if not lost_until and (lost := _LOST.search(text)):
        yield _Error(lost.start(), None, "Xid 79", lost[0])
    for found in _SWITCH.finditer(text):
        if not found["rest"].startswith((", Severity", ", Data")):  # details of the line before
            yield _Error(found.start(), found["address"], f"SXid {found['code']}", found[0])
    for found in _AMD.finditer(text):
        if (kind := _AMD_ERROR.search(found["rest"])) and kind.lastindex:
            code = f"amdgpu {list(_AMD_ERRORS)[kind.lastindex - 1]}"
            yield _Error(found.start(), found["address"], code, found[0])


def _xid(number: int, rest: str) -> str:
    """For some, the number alone does not say how grave they are."""
    if number in _LINK_XIDS and "Nonfatal" in rest:
        return f"Xid {number} nonfatal"
    if number == 154 and not rest.rstrip().endswith("(None)"):
        return "Xid 154 recovery"
    return f"Xid {number}"


def _host(text: str, position: int) -> str | None:
    """As syslog or pdsh names it, at the start of the line."""
    window = text[max(position - 400, 0) : position].rpartition("\n")[2]
    named = _SYSLOG_HOST.search(window)
    return named[1] if named else host_before(window)


def read_kernel_log(text: str) -> Reading:
    rows: dict[str | None, dict[tuple[str | None, str], Row]] = {}
    for error in _errors(text):
        address = error.address and error.address.lower()
        errors = rows.setdefault(_host(text, error.position), {})
        message = error.message[:300].rstrip()
        row = {"bus_id": address, "code": error.code, "lines": 0, "message": message}
        errors.setdefault((address, error.code), row)["lines"] += 1
        check_count(len(errors), MAX_ROWS, "rows")
        check_count(len(rows), MAX_RUNS_PER_FILE, "runs")
    for found in _NVIDIA.finditer(text) if rows else ():
        if found["uuid"]:
            for row in rows.get(_host(text, found.start()), {}).values():
                if row["bus_id"] == found["address"].lower():
                    # Over several boots a slot can hold several cards. The first is blamed.
                    row.setdefault("uuid", found["uuid"])
    if not rows:
        first = _KERNEL_LINE.search(text, 0, _HEAD)
        rows[_host(text, first.end()) if first else _syslog_host(text)] = {}
    runs = []
    for host, errors in rows.items():
        # Its ends and its errors tell a log from any other, at less cost than all of its text.
        content = f"{host}{text[:_KEPT_BYTES]}{text[-_KEPT_BYTES:]}{errors}"
        run = Run({"report_id": text_id(content), "tool": "dmesg", "hostname": host})
        run.add(KernelError, list(errors.values()))
        runs.append(run)
    return Reading(runs, [])


TOOL = Tool("kernel log", _claims, read_kernel_log, is_aside=True)
