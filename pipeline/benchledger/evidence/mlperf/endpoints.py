"""Reads the files that the endpoints harness writes in place of LoadGen's logs, from v6.1."""

import contextlib
import math
from typing import Any

from benchledger.core.errors import RejectedError
from benchledger.evidence.mlperf.schema import AccuracyValue, EndpointsLog
from benchledger.reading.frames import Parsed
from benchledger.reading.text import decode_json

# The official checker judges latency by these, which are a little above the plain percentiles.
_P99 = ("early_stopping_percentiles", "99.0")
_FIGURES = {
    "failed_samples": ("n_samples_failed",),
    "samples_per_s": ("qps",),
    "tokens_per_s": ("tps",),
    "mean_query_latency_ns": ("latency", "avg"),
    "p99_latency_ns": ("latency", *_P99),
    "p99_ttft_ns": ("ttft", *_P99),
    "p99_tpot_ns": ("tpot", *_P99),
}
UNNAMED_METRIC = "score"


def parse_result_summary(data: bytes) -> Parsed:
    document = decode_json(data)
    is_complete = _member(document, "complete")
    if not isinstance(is_complete, bool):
        raise RejectedError("the endpoints log does not say whether its run is `complete`")
    row = {column: _number(_member(document, *keys)) for column, keys in _FIGURES.items()}
    return Parsed("endpoints log", {EndpointsLog: [row | {"is_complete": is_complete}]})


def parse_accuracy_results(data: bytes) -> Parsed:
    """A run that is incomplete, or scored in several parts, gives no figure for the whole."""
    scores = _member(decode_json(data), "accuracy_scores")
    if not isinstance(scores, list):
        raise RejectedError("the endpoints accuracy file has no list of `accuracy_scores`")
    runs = [each for each in scores if _member(each, "dataset_type") in (None, "accuracy")]
    values: dict[str, Any] = {}
    if len(runs) == 1 and _member(runs[0], "complete") is not False:
        score = _member(runs[0], "score")
        values["tokens_per_sample"] = _member(runs[0], "output_sequence_lengths", "avg")
        named = score if isinstance(score, dict) else {UNNAMED_METRIC: score}
        values |= {name.lower(): value for name, value in named.items()}
    rows = [
        {"metric": metric, "value": number}
        for metric, value in values.items()
        if (number := _number(value)) is not None
    ]
    return Parsed("endpoints accuracy", {AccuracyValue: rows})


def _member(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _number(value: Any) -> float | None:
    """ROUGE scores are written as text."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and math.isfinite(number := float(value)):
            return number
    return None
