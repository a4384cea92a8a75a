"""Reads a result's evidence: LoadGen logs, accuracy output, power samples and system files."""

import contextlib
import json
import re
from datetime import datetime
from typing import Any

from benchledger.core.errors import RejectedError
from benchledger.evidence.mlperf.schema import AccuracyValue, JsonField, PerformanceLog, PowerSample
from benchledger.reading.frames import Parsed, Row
from benchledger.reading.text import decode_json

_NUMBER = rb"([0-9]+(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?)"

# Column: its key in mlperf_log_detail.txt, and its label in mlperf_log_summary.txt.
_FIGURES = {
    "scenario": ("effective_scenario", "Scenario"),
    "validity": ("result_validity", "Result is"),
    "samples_per_s": ("result_samples_per_second", "Samples per second"),
    "tokens_per_s": ("result_tokens_per_second", "Tokens per second"),
    "inferred_tokens_per_s": ("result_inferred_tokens_per_second", "Tokens per second (inferred)"),
    "completed_samples_per_s": ("result_completed_samples_per_sec", "Completed samples per second"),
    "scheduled_samples_per_s": ("result_scheduled_samples_per_sec", "Scheduled samples per second"),
    "completed_tokens_per_s": ("result_completed_tokens_per_second", "Completed tokens per second"),
    "inferred_completed_tokens_per_s": (
        "result_inferred_completed_tokens_per_second",
        "Completed tokens per second (inferred)",
    ),
    "qps_without_overhead": ("result_qps_without_loadgen_overhead", "QPS w/o loadgen overhead"),
    "single_stream_latency_ns": ("early_stopping_latency_ss", None),
    # "ms" stands for multi-stream: the value is in nanoseconds.
    "multi_stream_latency_ns": ("early_stopping_latency_ms", None),
    "mean_query_latency_ns": ("result_mean_query_latency_ns", None),
    "p90_latency_ns": ("result_90.00_percentile_latency_ns", "90.00 percentile latency (ns)"),
    "p99_latency_ns": ("result_99.00_percentile_latency_ns", "99.00 percentile latency (ns)"),
    "p99_ttft_ns": (
        "result_first_token_99.00_percentile_latency_ns",
        "99.00 percentile first token latency (ns)",
    ),
    "p99_tpot_ns": (
        "result_time_per_output_token_99.00_percentile_ns",
        "99.00 percentile time to output token (ns)",
    ),
    "samples_per_query": ("effective_samples_per_query", "samples_per_query"),
    "query_count": ("result_query_count", None),
    "power_begin": ("power_begin", None),
    "power_end": ("power_end", None),
}
_COLUMN_BY_KEY = {key.encode(): column for column, (key, _) in _FIGURES.items()}
_COLUMN_BY_LABEL = {label.encode(): column for column, (_, label) in _FIGURES.items() if label}
_WANTED_LINE = re.compile(
    rb'[ \t]*:::MLLOG\s*\{\s*"key"\s*:\s*"(%b)"\s*,\s*"value"\s*:\s*"?([^",}\n]{0,64})'
    % b"|".join(map(re.escape, _COLUMN_BY_KEY))
)


def _dict_member(name: bytes) -> bytes:
    return rb"['\"]" + name + rb"['\"]:\s*(?:np\.\w+\()?['\"]?"


# What stands before each metric's value in accuracy.txt.
_ACCURACY_PREFIXES = {
    "acc": rb'^(?:accuracy=|\{"accuracy"[ \t]*:[ \t]*"?)',
    "mAP": rb"(?:mAP=|'Total':\s*)",
    "AUC": rb"AUC=",
    "DLRM_NE": rb"metric/lifetime_ne/rating:\s*",
    "DLRM_ACC": rb"metric/lifetime_accuracy/rating:\s*",
    "DLRM_AUC": rb"metric/lifetime_gauc/rating:\s*",
    "DICE": rb"Accuracy:\s*mean\s*=\s*",
    "F1": _dict_member(b"f1"),
    "F1_HIERARCHICAL": _dict_member(b"f1"),
    "ACCURACY": rb"Word Error Rate:[^\n]{0,40}accuracy=",
    "E2E_ACCURACY": rb"^Accuracy:\s*",
    "ROUGE1": _dict_member(b"rouge1"),
    "ROUGE2": _dict_member(b"rouge2"),
    "ROUGEL": _dict_member(b"rougeL"),
    "ROUGELSUM": _dict_member(b"rougeLsum"),
    "GEN_LEN": _dict_member(b"gen_len"),
    "TOKENS_PER_SAMPLE": _dict_member(b"tokens_per_sample"),
    "exact_match": _dict_member(b"exact_match"),
    "gsm8k_accuracy": _dict_member(b"gsm8k"),
    "mbxp_accuracy": _dict_member(b"mbxp"),
    "CLIP_SCORE": _dict_member(b"CLIP_SCORE"),
    "FID_SCORE": _dict_member(b"FID_SCORE"),
    "vbench_score": _dict_member(b"vbench_score"),
}
_ACCURACY = {
    metric: re.compile(prefix + _NUMBER, re.MULTILINE)
    for metric, prefix in _ACCURACY_PREFIXES.items()
}


def parse_detail_log(data: bytes) -> Parsed:
    """Looks only at the start of each line: most of a log's bytes are lists of sample ids."""
    found: dict[str, bytes] = {}
    start = 0
    while True:
        if line := _WANTED_LINE.match(data, start):
            found.setdefault(_COLUMN_BY_KEY[line[1]], line[2])  # the checker takes the first too
        if not (start := data.find(b"\n", start) + 1):
            return _performance_log("detail log", found)


def parse_text_log(data: bytes) -> Parsed:
    found: dict[str, bytes] = {}
    for line in data.splitlines():
        label, _, value = line.partition(b":")
        if column := _COLUMN_BY_LABEL.get(label.strip()):
            found.setdefault(column, value.strip())
    estimate = rb"Early stopping %b percentile estimate\s*:\s*" + _NUMBER
    for column, percentile in (
        ("single_stream_latency_ns", rb"\S+"),
        ("multi_stream_latency_ns", rb"99(?:\.0)?th"),
    ):
        if match := re.search(estimate % percentile, data):
            found[column] = match[1]
    return _performance_log("text log", found)


def _performance_log(kind: str, found: dict[str, bytes]) -> Parsed:
    if "validity" not in found:
        raise RejectedError(f"the {kind} has no LoadGen verdict: it is cut short, or not a log")
    row: Row = {}
    for column, value in found.items():
        if column in ("scenario", "validity"):
            row[column] = value.decode(errors="replace").replace(" ", "")
        elif column.startswith("power_"):
            row[column] = _meter_time(value)
        elif re.fullmatch(_NUMBER, value.strip()):  # LoadGen writes nan for what it did not measure
            row[column] = float(value)
    return Parsed(kind, {PerformanceLog: [row]})


def parse_accuracy(data: bytes) -> Parsed:
    rows = [
        {"metric": metric, "value": float(match[1])}
        for metric, pattern in _ACCURACY.items()
        if (match := pattern.search(data))
    ]
    return Parsed("accuracy", {AccuracyValue: rows})


def parse_power_samples(data: bytes) -> Parsed:
    readings = re.findall(rb"^Time,([^,\n]+),[^,\n]*,(-?[0-9]+\.?[0-9]*)", data, re.MULTILINE)
    rows = [
        {"sampled_at": sampled_at, "power_w": float(watts)}
        for time, watts in readings
        if (sampled_at := _meter_time(time))
    ]
    return Parsed("power samples", {PowerSample: rows})


def _meter_time(text: bytes) -> datetime | None:
    """`07-28-2025 08:09:12.507`, month first."""
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat((text[6:10] + b"-" + text[:5] + text[10:23]).decode())
    return None


def parse_json_fields(data: bytes) -> Parsed:
    document: Any = decode_json(data)
    if not isinstance(document, dict):
        raise RejectedError("the JSON is not an object")
    rows = [
        {"name": name, "value": value if isinstance(value, str | None) else json.dumps(value)}
        for name, value in document.items()
    ]
    return Parsed("description", {JsonField: rows})
