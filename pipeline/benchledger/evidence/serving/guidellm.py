"""Reads GuideLLM's `benchmarks.json`, which has a run for each load."""

import contextlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from benchledger.core.limits import MAX_DOCUMENT_BYTES
from benchledger.evidence.serving.runs import at, scaled, strict_json
from benchledger.reading.frames import ANY_FAULT, Row
from benchledger.reading.text import decode_text, looks_like_json

RESULT_FILE = "benchmarks.json"
_TYPE = "generative_benchmark"
MARKS = ("benchmarks", _TYPE)
COMPANION = re.compile(
    r"RunInfo,RunInfo"  # the CSV
    r"|<!DOCTYPEhtml>.{0,300}<title>GuideLLM"
    r"|benchmarks:-(?:args|config):"  # the YAML
)
_STOPPED_BY_CONSTRAINT = {
    "max_errors": "errors",
    "max_error_rate": "errors",
    "max_global_error_rate": "errors",
    "over_saturation": "saturation",
}
_Members = dict[str, msgspec.Raw]


def is_result(record: Any) -> bool:
    return bool(at(record, "benchmarks", 0, "type_") == _TYPE)


def runs(record: Any) -> Iterator[Row | str]:
    dataset = at(record, "config", "spec", "data", 0, "kind")
    return (_run(each) | {"dataset": dataset} for each in record["benchmarks"])


def without_requests(data: bytes) -> bytes:
    """Every prompt and answer is in the file, which takes a long run past the limit of JSON."""
    if len(data) > MAX_DOCUMENT_BYTES and looks_like_json(data) and _TYPE.encode() in data:
        with contextlib.suppress(*ANY_FAULT):  # reading it whole will say what is wrong
            report = msgspec.json.decode(strict_json(decode_text(data)), type=_Members)
            loads = msgspec.json.decode(report["benchmarks"], type=list[_Members])
            kept = [each | {"requests": None} for each in loads]
            return msgspec.json.encode(report | {"benchmarks": kept})
    return data


def _run(benchmark: Any) -> Row:
    def successful(metric: str, *statistic: str) -> Any:
        return at(benchmark, "metrics", metric, "successful", *statistic)

    # Files without a version have `args`, `worker` and their own `request_totals`.
    config = at(benchmark, "config") or at(benchmark, "args")
    totals = at(benchmark, "metrics", "request_totals") or at(benchmark, "request_totals")
    stops = at(benchmark, "scheduler_state", "end_processing_constraints")
    run = {
        "tool": "guidellm",
        "form": "json",
        "backend": at(config, "backend", "request_format"),
        "file_model": at(config, "backend", "model") or at(benchmark, "worker", "backend_model"),
        "utc_time": _utc_time(at(benchmark, "start_time")),
        "time_limit_s": at(stops, "max_duration", "metadata", "max_duration")
        or (None if at(config, "max_number") else at(config, "max_duration")),
        "completed": at(totals, "successful"),
        "failed": at(totals, "errored"),
        "cut_off": at(totals, "incomplete"),
        "stopped_by": next(
            (why for name, why in _STOPPED_BY_CONSTRAINT.items() if at(stops, name)), None
        ),
        "duration_s": at(benchmark, "duration"),
        "input_tokens": successful("prompt_token_count", "total_sum"),
        "output_tokens": successful("output_token_count", "total_sum"),
        "output_tokens_per_second": successful("output_tokens_per_second", "mean"),
        "median_e2e_ms": scaled(successful("request_latency", "median"), 1000),
    }
    if at(config, "backend", "stream") is not False:
        # Its own `time_per_output_token_ms` includes the wait for the first token.
        for ours, its in (("ttft", "time_to_first_token_ms"), ("tpot", "inter_token_latency_ms")):
            run[f"mean_{ours}_ms"] = successful(its, "mean")
            run[f"median_{ours}_ms"] = successful(its, "median")
            run[f"p99_{ours}_ms"] = successful(its, "percentiles", "p99")
    return run | _load(at(config, "strategy"), at(benchmark, "warmup_duration"))


def _load(strategy: Any, warmup_s: Any) -> Row:
    pacing = at(strategy, "type_")
    load: Row = {"pacing": pacing}
    with contextlib.suppress(TypeError):  # it states no ramp
        if at(strategy, "rampup_duration") > (warmup_s or 0):
            load["ramp_up"] = "linear"
    match pacing:
        case "synchronous":
            load |= {"request_rate_per_s": "inf", "concurrency": 1}
        case "concurrent":
            load |= {"request_rate_per_s": "inf", "concurrency": at(strategy, "streams")}
        case "throughput":
            load |= {"request_rate_per_s": "inf", "concurrency": at(strategy, "max_concurrency")}
        case "constant" | "poisson":  # their `max_concurrency` is only a safeguard
            load["request_rate_per_s"] = at(strategy, "rate")
        case "trace":
            load["request_rate_per_s"] = "trace"
    return load


def _utc_time(seconds: Any) -> datetime | None:
    with contextlib.suppress(TypeError, ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
    return None
