"""A tool's output as launchers and log collectors leave it: tagged, stamped and interleaved."""

import contextlib
import functools
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from benchledger.core.errors import RejectedError
from benchledger.evidence.gpu_tests.schema import report_id
from benchledger.reading.text import check_depth

_ISO_TIME = r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| UTC| ?[+-]\d\d:?\d\d)?"
_SHORT_TIME = r"(?:[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:\.\d{1,9})?"
_MPI_TAG = r"\[[\w@.-]{1,80},(?P<rank>\d{1,9})\](?:\[[\w.:-]{1,80}\])?<std(?:out|err)>: ?"
# One prefix: a time; or the source of a line, as mpirun, srun, pdsh, compose and kubectl write it.
_PREFIX = re.compile(
    rf"\[?(?P<time>{_ISO_TIME})\]?(?: std(?:out|err) [FP])?:?(?: |$)"
    rf"|\[?{_SHORT_TIME}\]?(?: [\w.-]{{1,253}} [\w.-]{{1,80}}\[\d{{1,9}}\]:)?(?: |$)"
    rf"|(?:\w{{3}} \w{{3}} [ \d]\d [\d:]{{8}} \d{{4}})?{_MPI_TAG}"
    r"| {0,8}(?P<label>\w[\w.-]{0,252}):(?: |$)"
    r"|(?P<service>\w[\w.-]{0,252}) {1,40}\|(?: |$)"
    r"|\[(?P<task>[\w./:-]{1,253})\](?: |$)"
)
_RANK_TAG = r"\[\d{1,9}\](?!\S)|(?<!\S)\d{1,9}:(?!\S)"
_INNER_TAG = re.compile(rf"{_MPI_TAG}|\[?{_ISO_TIME}\]?|{_RANK_TAG}")
_DIGIT_AND_COLON = re.compile(r":(?<=\d:)")  # every tag has this or a bracket
_KERNEL_PREFIX = re.compile(r"kern(el)?|NVRM|amdgpu|nvidia.*")
_JSON_START = re.compile(r'(?m)^(?=(?:\[\s{0,40})?\{\s{0,40}")')
_MAX_PREFIXES = 4
_TELLING_RATES = 4
_NO_HOST = re.compile(r"(?i)\d+|info|debug|warn(ing)?|error|log|(std)?(out|err)|output|gpu.burn")


class Line(NamedTuple):
    text: str
    """Without its prefixes."""
    time: str | None
    raw: str


@dataclass
class Stream:
    """The lines that one process wrote."""

    label: str | None = None
    host: str | None = None
    lines: list[Line] = field(default_factory=list)


def streams(text: str, opening: re.Pattern[str]) -> list[Stream]:
    """Sorts lines by their source. Tools and scripts print `word: ` themselves, so a prefix names a
    source only if more of the lines that `opening` matches carry it than carry none. Other lines
    stay with the line before: a carriage return starts a line, but gets no prefix."""
    text = _without_docker_json(text)
    lines = list(filter(None, text.split("\n")))
    openings = Counter(_split(raw)[:2] for raw in filter(opening.search, lines))
    found = {
        source: Stream(label, label if label and not _NO_HOST.fullmatch(label) else None)
        for (source, label), count in openings.items()
        if count > openings[None, None]
    }
    current = next(iter(found.values()), Stream())
    for raw in lines:
        source, _, line = _split(raw)
        if source in found:
            current = found[source]
        elif source is not None:
            line = Line(raw, line.time, raw)
        current.lines.append(line)
    return list(found.values()) or [current]


def host_before(line: str) -> str | None:
    """The host that pdsh puts before a line. A kernel's own prefixes also end in a colon."""
    label = _split(line)[1]
    is_host = label and not _NO_HOST.fullmatch(label) and not _KERNEL_PREFIX.fullmatch(label)
    return label if is_host else None


def opens_message(before: str) -> bool:
    """Whether this start of a line is only what a launcher or a log collector put there."""
    return _split(before)[2].text.strip() in ("", "[")


def json_documents(text: str) -> Iterator[Any]:
    """The JSON objects and arrays that begin a line of a log."""
    end = 0
    while start := _JSON_START.search(text, end):
        try:
            document, end = json.JSONDecoder().raw_decode(text, start.end())
        except (ValueError, RecursionError) as error:
            raise RejectedError("the JSON is invalid or truncated; add the whole output") from error
        check_depth(text[start.end() : end])
        yield document


def without_inner_tags(text: str, label: str | None = None) -> str:
    """A launcher tags each piece that a tool flushes, so tags also stand inside lines."""
    text = text.replace(f"{label}: ", " ") if label else text
    return _INNER_TAG.sub(" ", text) if "[" in text or _DIGIT_AND_COLON.search(text) else text


def run_ids(text: str, runs: Sequence[Sequence[Line]], finished: Sequence[bool]) -> list[str]:
    """A run is known by its own lines, so that it counts once in a log that grows. Where only one
    run can have finished, that one is known by the whole file, as stored homes know it."""
    ids = [text_id("".join(line.raw for line in lines)) for lines in runs]
    if ids and sum(finished) <= 1:
        ids[finished.index(True) if any(finished) else -1] = text_id(text)
    return ids


def has_gap(marks: Sequence[float]) -> bool:
    """Whether a fifth of a run has no record, though its records come far more often elsewhere."""
    steps = sorted(later - mark for mark, later in itertools.pairwise(sorted(set(marks))))
    return len(steps) > 1 and steps[-1] > max(sum(steps) / 5, 3 * steps[-2])


def rates_id(rates: Sequence[float]) -> str | None:
    """None for so few different figures that two runs could share them."""
    return text_id(repr(rates)) if len(set(rates)) >= _TELLING_RATES else None


def text_id(text: str) -> str:
    return report_id("".join(text.split()).encode())


@functools.lru_cache(maxsize=1024)  # each tool splits a log again, and servers print the same lines
def _split(raw: str) -> tuple[str | None, str | None, Line]:
    """A line's source, its label if that is of the form `label: `, and the line."""
    source = label = time = None
    start = 0
    for _ in range(_MAX_PREFIXES):
        prefix = _PREFIX.match(raw, start)
        if prefix is None or (prefix["label"] and source):
            break
        label = label or prefix["label"]
        source = source or label or prefix["rank"] or prefix["service"] or prefix["task"]
        time, start = time or prefix["time"], prefix.end()
    return source, label, Line(raw[start:], time, raw)


class _DockerEntry(msgspec.Struct):
    log: str
    time: str


def _without_docker_json(text: str) -> str:
    """Docker's own log file holds one JSON object per line."""
    if text.startswith('{"log":'):
        with contextlib.suppress(msgspec.MsgspecError):
            entries = msgspec.json.Decoder(_DockerEntry).decode_lines(text)
            return "".join(f"{each.time} {each.log}" for each in entries).replace("\r", "\n")
    return text
