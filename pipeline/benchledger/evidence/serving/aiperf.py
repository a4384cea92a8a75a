"""Reads AIPerf's `profile_export_aiperf.json`, which is one run."""

import contextlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from benchledger.core.errors import RejectedError
from benchledger.evidence.serving.runs import at, scaled
from benchledger.reading.frames import Row

RESULT_FILE = "profile_export_aiperf.json"
MARKS = ("aiperf_version", "request_throughput")
_OPENINGS = (
    # The result again: as CSV, as printed, in slices of time, and over a sweep or several trials.
    r"Metric,avg,min,max,(?:sum,)?p1,p5,",
    r".{0,2000}NVIDIAAIPerf\|",
    r'Timeslice,(?:Start_NS|Metric),|\{"timeslices":',
    r'\{"aggregation_type":"sweep"|(?:[\w.]+,)+(\w+)_mean,\1_std,\1_min,\1_max,\1_cv',
    r'\{"schema_version":"[\d.]+","aiperf_version":"[^"]*","(?:metadata|description)":',
    r"metric,mean,std,min,max,cv,se,ci_low,",
    # Each request, its prompt and its answer.
    r'\{"metadata":\{"session_num":',
    r'\{(?:"schema_version":"[\d.]+",)?"data":\[\{"session_(?:id|num)":',
    # What it polled of the server and the GPUs.
    r'\{"schema_version":"[\d.]+","aiperf_version":"[^"]*","benchmark_id":"[^"]*","summary":',
    r'#AIPerfServerMetrics|\{"endpoint_url":"[^"]*","timestamp_ns":',
    r'\{"gpu_index":.*"(?:telemetry_source|dcgm)_url":',
    r'\{"data":(?:null,"phase"|\{"benchmark_id"|\{"endpoints"):',
    # Its settings, lists and log.
    r'\{"benchmark_id":"[^"]*",(?:"sweep_id":"[^"]*",)?"cfg":',
    r'\{"phases":\[\{"end_ns":|\{"ready":\w+,"was_cancelled":',
    r"\d{4}-\d\d-.*?\d-(?:aiperf[\w.]*|system_controller)-[A-Z]+-",
)
COMPANION = re.compile("|".join(_OPENINGS))
_ALL_FAILED = re.compile(r"[Aa]ll \d+ inference request\(s\) failed")
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "sec": 1}
# The units that a figure may have, as multiples of its column's.
_MILLISECONDS = {unit: 1000 * size for unit, size in _SECONDS.items()}
_TOKENS, _REQUESTS = {"tokens": 1}, {"requests": 1}
_FIGURES: dict[str, tuple[str, str, dict[str, Any]]] = {
    "completed": ("request_count", "avg", _REQUESTS),  # `completed_request_count` has failures too
    "failed": ("error_request_count", "avg", _REQUESTS),
    "duration_s": ("benchmark_duration", "avg", _SECONDS),
    "input_tokens": ("total_isl", "avg", _TOKENS),
    "output_tokens": ("total_osl", "avg", _TOKENS),
    "output_tokens_per_second": ("output_token_throughput", "avg", {"tokens/sec": 1}),
    "median_itl_ms": ("inter_chunk_latency", "p50", _MILLISECONDS),
    "median_e2e_ms": ("request_latency", "p50", _MILLISECONDS),
    **{
        f"{ours}_{latency}_ms": (metric, its, _MILLISECONDS)
        for latency, metric in (("ttft", "time_to_first_token"), ("tpot", "inter_token_latency"))
        for ours, its in (("mean", "avg"), ("median", "p50"), ("p99", "p99"))
    },
}
_RAMPS = ("rate_ramp", "rate_series", "concurrency_ramp", "adaptive_scale")


def is_result(record: Any) -> bool:
    return _is_summary(record) and not is_of_a_phase(record)


def is_of_a_phase(record: Any) -> bool:
    """With a warm-up, `phases/` has a summary of each phase, and none says which it is of."""
    has_warmup = any(at(phase, "kind") == "warmup" for phase in _phases(record))
    return has_warmup and _is_summary(record) and "warmup_metrics" not in record


def check_log(text: str) -> None:
    if _ALL_FAILED.search(text):
        raise RejectedError("every request of this AIPerf run failed, so it wrote no result")


def runs(record: Any) -> Iterator[Row | str]:
    config = at(record, "input_config")
    run = {
        "tool": "aiperf",
        "form": "json",
        "backend": at(config, "endpoint", "type"),
        "file_model": _model(config),
        "dataset": at(config, "datasets", 0, "dataset") or at(config, "datasets", 0, "type"),
        "accept_length": at(record, "spec_decode_acceptance_length", "avg"),
        "failed": 0,  # it leaves out a count of none
    }
    for column, (metric, statistic, sizes) in _FIGURES.items():
        if (value := at(record, metric, statistic)) is None:
            continue
        if not (size := sizes.get(str(at(record, metric, "unit")))):
            yield f"the unit of {metric} is not {' or '.join(sizes)}"
            return
        run[column] = scaled(value, size)
    if record.get("was_cancelled"):
        run["stopped_by"] = "user"
    elif record.get("is_complete") is False:
        run["stopped_by"] = "fault"
    yield run | _load(record) | _start(record.get("start_time"))


def _is_summary(record: Any) -> bool:
    return bool(at(record, "aiperf_version")) and any(
        key in record for key in ("request_count", "error_request_count", "was_cancelled")
    )


def _phases(record: Any) -> list[Any]:
    phases = at(record, "input_config", "phases")
    return phases if isinstance(phases, list) else []


def _model(config: Any) -> Any:
    """None for a mix of models."""
    models = at(config, "models", "items") or at(config, "endpoint", "model_names")
    return None if at(models, 1) else at(models, 0, "name") or at(models, 0)


def _load(record: Any) -> Row:
    phases = [each for each in _phases(record) if at(each, "kind") != "warmup"]
    if len(phases) > 1:  # its figures are of all of them together
        return {"ramp_up": "phases", "shared_id": record.get("benchmark_id")}
    phase = at(phases, 0) or _phase_of_version_0_5(at(record, "input_config"))
    pacing = at(phase, "type")
    rate = "inf" if pacing == "concurrency" else at(phase, "rate")
    return {
        "pacing": pacing,
        "concurrency": at(phase, "concurrency"),
        "request_rate_per_s": "trace" if pacing == "fixed_schedule" else rate,
        "burstiness": at(phase, "smoothness"),
        "time_limit_s": None if at(phase, "requests") else at(phase, "duration"),
        "ramp_up": next((name for name in _RAMPS if at(phase, name)), None),
    }


def _phase_of_version_0_5(config: Any) -> Row:
    """It has one load, and states only the flags that were given."""
    load = at(config, "loadgen")
    rate = at(load, "request_rate") or at(load, "user_centric_rate")
    paced = at(load, "arrival_pattern") if rate else at(load, "concurrency") and "concurrency"
    return {
        "type": "fixed_schedule" if at(config, "input", "fixed_schedule") else paced,
        "concurrency": at(load, "concurrency"),
        "rate": rate,
        "duration": at(load, "benchmark_duration"),
        "rate_ramp": at(load, "request_rate_ramp_duration"),
        "concurrency_ramp": at(load, "concurrency_ramp_duration"),
    }


def _start(stated: Any) -> Row:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        time = datetime.fromisoformat(stated)
        if time.tzinfo:
            return {"utc_time": time.astimezone(UTC).replace(tzinfo=None)}
        return {"local_time": time}
    return {}
