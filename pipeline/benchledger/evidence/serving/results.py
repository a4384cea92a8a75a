"""Reads the result files: one JSON document, or several appended. vLLM's and SGLang's are here."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import msgspec

from benchledger.core.errors import RejectedError
from benchledger.core.limits import MAX_DOCUMENT_BYTES, TOO_DEEP
from benchledger.evidence.serving import aiperf, guidellm
from benchledger.evidence.serving.runs import parsed_runs, strict_json
from benchledger.reading.frames import Parsed, Row
from benchledger.reading.text import check_depth

GENERATORS = {"guidellm": guidellm, "aiperf": aiperf}
_MARKS = ("completed", "output_throughput")
_SGLANG_MARK = "total_output_tokens_retokenized"
_KEY_BY_COLUMN = {
    "backend": "backend",
    "file_model": "model_id",
    "dataset": "dataset_name",
    "concurrency": "max_concurrency",
    "request_rate_per_s": "request_rate",
    "burstiness": "burstiness",
    "requests": "num_prompts",
    "completed": "completed",
    "failed": "failed",
    "duration_s": "duration",
    "input_tokens": "total_input_tokens",
    "output_tokens": "total_output_tokens",
    "retokenized_tokens": _SGLANG_MARK,
    "output_tokens_per_second": "output_throughput",
    "mean_ttft_ms": "mean_ttft_ms",
    "median_ttft_ms": "median_ttft_ms",
    "p99_ttft_ms": "p99_ttft_ms",
    "mean_tpot_ms": "mean_tpot_ms",
    "median_tpot_ms": "median_tpot_ms",
    "p99_tpot_ms": "p99_tpot_ms",
    "median_itl_ms": "median_itl_ms",
    "median_e2e_ms": "median_e2el_ms",
    "accept_length": "spec_decode_acceptance_length",
    "ramp_up": "ramp_up_strategy",
}
# A run starts a line, or follows the one before it directly. No JSON string can hold either.
_NEXT_RUN = re.compile(r'\n(?=\{)|\}(?=\{\s*"\w+":)')
_REMARK = re.compile(r"^(?:#|//|```).*", re.MULTILINE)
_LARGEST_MEMBER_BYTES = 4_000_000


def is_result(document: Any) -> bool:
    """Of a whole JSON document: one result, or a list of them."""
    tests = (_is_run, *(each.is_result for each in GENERATORS.values()))
    return any(test(record) for record in _records(document) for test in tests)


def is_result_text(text: str) -> bool:
    tools = (_MARKS, *(each.MARKS for each in GENERATORS.values()))
    return any(all(f'"{key}"' in text for key in marks) for marks in tools)


def parse_result(document: Any) -> Parsed:
    return parsed_runs((run for each in _records(document) for run in _runs(each)), "result")


def parse_result_text(text: str) -> Parsed:
    """Runs one after another. One that was cut off costs no other."""
    return parsed_runs(_appended_runs(_REMARK.sub("", text)), "result")


def _records(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]


def _runs(record: Any) -> Iterable[Row | str]:
    generator = next((each for each in GENERATORS.values() if each.is_result(record)), None)
    return generator.runs(record) if generator else [_run(record)]


def _is_run(record: Any) -> bool:
    return isinstance(record, dict) and all(key in record for key in _MARKS)


def _appended_runs(text: str) -> Iterator[Row | str]:
    start = 0
    for end in itertools.chain((each.end() for each in _NEXT_RUN.finditer(text)), [len(text)]):
        if piece := text[start:end].strip():
            try:
                record = _decode(piece)
                check_depth(piece)
                yield from _runs(record)
            except (RejectedError, RecursionError):
                yield TOO_DEEP
            except ValueError:
                yield "the JSON is invalid or truncated"
        start = end


def _decode(piece: str) -> Any:
    if len(piece) <= MAX_DOCUMENT_BYTES:
        return json.loads(piece)
    # With every request's details a run takes hundreds of megabytes, which are stepped over.
    members = msgspec.json.decode(strict_json(piece), type=dict[str, msgspec.Raw])
    return {
        key: json.loads(bytes(raw))
        for key, raw in members.items()
        if len(raw) <= _LARGEST_MEMBER_BYTES
    }


def _run(record: Any) -> Row | str:
    if not _is_run(record):
        return f"this is no serving run: it lacks {' or '.join(_MARKS)}"
    run = {column: record.get(key) for column, key in _KEY_BY_COLUMN.items()}
    run["form"] = "json"
    if _SGLANG_MARK not in record:
        run["backend"] = run["backend"] or record.get("endpoint_type")
        return run | {"tool": "vllm", "local_time": _local_time(record.get("date"))}
    run |= {
        "tool": "sglang",
        "median_e2e_ms": record.get("median_e2e_latency_ms"),
        "accept_length": record.get("accept_length"),
    }
    # Only the details, with an entry for each request, tell how many were sent.
    if isinstance(errors := record.get("errors"), list) and errors:
        run["requests"] = len(errors)
    return run | _server(record.get("server_info"))


def _local_time(date: Any) -> datetime | None:
    if isinstance(date, str) and re.fullmatch(r"\d{8}-\d{6}", date):
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(date.replace("-", "T"))
    return None


def _server(info: Any) -> Row:
    """A few named settings of SGLang's server. The others include its API keys."""
    if not isinstance(info, dict):
        return {}
    if "model_path" not in info:
        # A router lists some of its workers, so it gives the model but no count.
        lists = (info.get(key) for key in ("decode", "prefill", "internal_states"))
        workers = (worker for each in lists if isinstance(each, list) for worker in each)
        worker = next((each for each in workers if isinstance(each, dict)), {})
        return {"file_model": worker.get("model_path"), "server_version": worker.get("version")}
    server = {
        "file_model": info["model_path"],
        "server_version": info.get("version"),
        "server_quantization": info.get("quantization"),
    }
    tp, dp, pp = sizes = info.get("tp_size"), info.get("dp_size", 1), info.get("pp_size", 1)
    if all(type(size) is int and 0 < size < 10_000 for size in sizes):
        server["parallelism"] = f"tp{tp} dp{dp} pp{pp}"
        # Data-parallel attention divides the tensor-parallel GPUs, and adds none.
        server["server_accelerators"] = tp * pp * (1 if info.get("enable_dp_attention") else dp)
    return server
