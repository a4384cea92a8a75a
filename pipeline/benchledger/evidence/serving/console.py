"""Reads the block `Serving Benchmark Result` that both tools print, out of any log."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchledger.evidence.serving.runs import parsed_runs
from benchledger.reading.frames import Parsed, Row

TITLE = "Serving Benchmark Result"
_COLUMN_BY_LABEL = {
    "backend": "backend",
    "traffic request rate": "request_rate_per_s",
    "request rate configured (rps)": "request_rate_per_s",
    "traffic ramp-up strategy": "ramp_up",
    "burstiness factor": "burstiness",
    "maximum request concurrency": "concurrency",
    "max request concurrency": "concurrency",
    "max reqeuest concurrency": "concurrency",
    "successful requests": "completed",
    "failed requests": "failed",
    "benchmark duration (s)": "duration_s",
    "total input tokens": "input_tokens",
    "total generated tokens": "output_tokens",
    "total generated tokens (retokenized)": "retokenized_tokens",
    "output token throughput (tok/s)": "output_tokens_per_second",
    "mean ttft (ms)": "mean_ttft_ms",
    "median ttft (ms)": "median_ttft_ms",
    "p99 ttft (ms)": "p99_ttft_ms",
    "mean tpot (ms)": "mean_tpot_ms",
    "median tpot (ms)": "median_tpot_ms",
    "p99 tpot (ms)": "p99_tpot_ms",
    "median itl (ms)": "median_itl_ms",
    "median e2el (ms)": "median_e2e_ms",
    "median e2e latency (ms)": "median_e2e_ms",
    "accept length": "accept_length",
    "acceptance length": "accept_length",
}
_LABEL = re.compile(f"({'|'.join(map(re.escape, _COLUMN_BY_LABEL))})$")
_VALUE = re.compile(r"\s*(not set|\S*)")
# vLLM prints the load before the run, and older versions only there.
_ANNOUNCED = ("request_rate_per_s", "ramp_up", "burstiness", "concurrency")
_COLUMN_BY_ARGUMENT = {
    "backend": "backend",
    "model": "file_model",
    "dataset_name": "dataset",
    "num_prompts": "requests",
    "request_rate": "request_rate_per_s",
    "burstiness": "burstiness",
    "max_concurrency": "concurrency",
}
_ARGUMENT = re.compile(
    rf"[( ]({'|'.join(_COLUMN_BY_ARGUMENT)})=(?:'([^']{{0,1000}})'|([\w.]{{1,30}}))(?=[,)])"
)
_COMMAND = re.compile(r"(?:Namespace|TrafficArgs)\(")
_BAR = re.compile(
    r"\d%\|[^|]*\| *\d+/(?P<total>\d{1,12}) \[(?P<elapsed>\d{1,4}(?::\d\d){1,2})<[^]]*(?:it/s|s/it)"
)
_CLOSING_RULE = "=" * 20
_LINE_END_LENGTH = 200


class _Bar(NamedTuple):
    """The last state of a progress bar."""

    total: int
    elapsed_s: int
    word_before: str


def is_console_log(text: str) -> bool:
    return TITLE in text


def parse_console_log(text: str) -> Parsed:
    return parsed_runs(_blocks(text), "console log")


def _blocks(text: str) -> Iterator[Row | str]:
    announced: Row = {}
    block: Row | None = None
    bars: dict[int, _Bar] = {}
    prefix_word = ""
    for match in re.finditer(r".+", text):
        line = match[0].rstrip()
        is_title = TITLE in line
        is_command = "num_prompts=" in line and _COMMAND.search(line)
        if block is not None and (is_title or is_command or line.endswith(_CLOSING_RULE)):
            if block or not is_title:  # a heading may repeat the title above its block
                yield _run(announced, block, _sent(bars.values(), block, prefix_word))
                announced, bars = {}, {}
            block = None
        if is_title:
            block, prefix_word = {}, _last_word(line.partition(TITLE)[0].rstrip("= "))
        elif is_command:
            announced = _arguments(line)
        elif "%|" in line and (bar := _bar(line)):
            bars.pop(bar.total, None)  # so that the latest stands last
            bars[bar.total] = bar
        elif figure := _figure(line, prefix_word):
            column, value = figure
            if block is None:
                if column in _ANNOUNCED:
                    announced[column] = value
            elif match.end() < len(text) or re.search(r"\.\d\d$", value):  # else it may be cut off
                block.setdefault(column, value)
    if block is not None:
        yield _run(announced, block, _sent(bars.values(), block, prefix_word))


def _last_word(text: str) -> str:
    return "".join(text.lower().rsplit(maxsplit=1)[-1:])


def _figure(line: str, prefix_word: str) -> tuple[str, str] | None:
    """A word before a label makes it another label (`Peak ...`), unless it is the log's prefix."""
    head, colon, tail = line.rpartition(":")
    if not colon:
        return None
    label = _LABEL.search(" ".join(head[-_LINE_END_LENGTH:].lower().split()))
    if label is None:
        return None
    before = _last_word(label.string[: label.start()])
    value = _VALUE.match(tail)
    if value is None or (before[-1:].isalpha() and before != prefix_word):
        return None
    return _COLUMN_BY_LABEL[label[1]], value[1]


def _arguments(line: str) -> Row:
    """The client's `Namespace(...)` or `TrafficArgs(...)`, matched and never evaluated."""
    return {
        _COLUMN_BY_ARGUMENT[name]: quoted or bare
        for name, quoted, bare in reversed(_ARGUMENT.findall(line))
    }


def _bar(line: str) -> _Bar | None:
    """A line holds many states where a log has lost its carriage returns."""
    states = list(_BAR.finditer(line))
    if not states:
        return None
    parts = reversed(states[-1]["elapsed"].split(":"))
    return _Bar(
        int(states[-1]["total"]),
        sum(int(part) * 60**place for place, part in enumerate(parts)),
        _last_word(line[: states[0].start()].rstrip("0123456789")),
    )


def _sent(bars: Iterable[_Bar], block: Row, prefix_word: str) -> int | None:
    """The requests that a run's own bar counted: it has no caption, and lasts as long as the run.

    Its place in the log proves nothing, as a pipe delays the other lines and not the bar.
    """
    try:
        completed, duration_s = int(block["completed"]), float(block["duration_s"])
    except (KeyError, ValueError):
        return None
    totals = [
        bar.total
        for bar in bars
        if (bar.word_before == prefix_word or not bar.word_before.endswith(":"))
        and abs(bar.elapsed_s - duration_s) <= 5 + duration_s / 10
    ]
    # A bar of conversations counts fewer than the requests that they make.
    return totals[-1] if totals and totals[-1] >= completed else None


def _run(announced: Row, block: Row, sent: int | None) -> Row | str:
    if "output_tokens_per_second" not in block:
        return "the result block has no output token throughput: it is cut short, or of embeddings"
    run = announced | block | {"form": "console", "tool": "vllm"}
    if "retokenized_tokens" in block or "backend" in block:
        run["tool"] = "sglang"
        # Its other datasets set the number of requests themselves.
        if not run.get("dataset", "sharegpt").startswith(("random", "sharegpt")):
            run["requests"] = None
    elif "failed" in block:  # a vLLM this new states the rate whenever there is one
        run.setdefault("request_rate_per_s", "inf")
    return run | {"requests": sent} if sent else run
