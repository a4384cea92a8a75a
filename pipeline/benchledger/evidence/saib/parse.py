"""SAIB's layouts: the leaderboard table, result files, and the bodies that its client publishes."""

import re

from benchledger.core.errors import RejectedError
from benchledger.evidence.saib.schema import LlmRow, ProfileRow, VisionRow
from benchledger.reading.frames import Parsed
from benchledger.reading.rows import read_rows
from benchledger.reading.tables import Layout, Table

# Staged column: its names in result files, published bodies and the leaderboard table.
_COMMON = {
    "payload_hash": ["bench_info_benchmark_payload_hash", "benchmark_payload_hash"],
    "profile_id": ["bench_info_benchmark_profile_id", "benchmark_profile_id", "Profile"],
    "profile_hash": ["benchmark_profile_hash", "bench_info_benchmark_profile_hash"],
    "spec_version": ["bench_info_benchmark_spec_version", "benchmark_spec_version"],
    "saib_version": ["benchmark_version", "SAIB Version"],
    "benchmarked_at": ["Benchmark Date", "bench_info_date"],
    "accelerator": ["hw_info_accelerator", "accelerator", "AI Processor"],
    "cpu": ["hw_info_cpu", "cpu_name", "CPU"],
    "model": ["model", "bench_info_model", "AI Model"],
    "model_params": ["bench_info_model_params", "bench_info_num_parameters", "model_params"],
    "precision": ["bench_info_compute_precision", "benchmark_precision", "Precision"],
    "framework": ["sw_info_ai_framework_name", "ai_framework_name", "AI Framework"],
    "framework_version": ["sw_info_ai_framework_version", "ai_framework_version", "AI Fr. Version"],
    "python_version": ["sw_info_python_version", "python_version"],
    "operating_system": ["sw_info_os_version", "operating_system"],
    "duration_s": ["performance_duration_s", "duration_s"],
    "finished": ["performance_finished_successfully"],
}
_LLM = _COMMON | {
    "generated_tokens_per_second": [
        "generated_tokens_per_second",
        "performance_generated_tokens_per_second",
        "Generated tok/s",
    ],
    "total_tokens_per_second": ["performance_total_tokens_per_second", "total_tokens_per_second"],
    "ttft_s": ["performance_time_to_first_token_s", "time_to_first_token_s", "TTFT (s)"],
    "backend": ["backend", "bench_info_backend"],
    "engine": ["bench_info_serving_engine", "serving_engine", "Engine"],
    "quantization": ["bench_info_quantization", "quantization"],
    "context_length": ["context_length", "bench_info_context_length", "Context"],
    "prompt_tokens": ["prompt_tokens", "bench_info_prompt_tokens"],
    "generated_tokens": ["generated_tokens", "bench_info_generated_tokens"],
    "concurrency": ["concurrency", "bench_info_concurrency"],
    "requests": ["performance_requests", "requests"],
}
_VISION = _COMMON | {
    "iterations_per_second": ["performance_throughput", "score_iterations_per_second"],
    "workload": ["bench_info_workload_type", "benchmark_type"],
    "batch_size": ["batch_size", "bench_info_batch_size"],
    "input_shape": ["bench_info_sample_shape", "input_shape"],
    "classes": ["bench_info_num_classes", "model_num_classes"],
}

OBSOLETE = Layout("SAIB 2023 layout", VisionRow, ["train_performance_throughput"])
LAYOUTS = (
    OBSOLETE,
    Layout("SAIB leaderboard table", LlmRow, ["AI Processor", "Backend"], _LLM),
    Layout("SAIB LLM result file", LlmRow, ["bench_info_backend"], _LLM),
    Layout("SAIB LLM submission", LlmRow, ["backend", "benchmark_precision"], _LLM),
    Layout("SAIB vision result file", VisionRow, ["bench_info_workload_type"], _VISION),
    Layout("SAIB vision submission", VisionRow, ["score_iterations_per_second"], _VISION),
    Layout("SAIB profile", ProfileRow, ["benchmark_profile_hash", "benchmark_runner_id"], _COMMON),
)


def parse_saib(table: Table) -> Parsed:
    if table.layout is OBSOLETE:
        raise RejectedError(
            "this is SAIB's obsolete 2023 layout, with training and inference in one row. It names"
            " neither model nor date, so it cannot be compared. Run a current SAIB instead"
        )
    parsed = read_rows(table)
    rows = parsed.rows[table.layout.model]
    for row in rows:
        if row.get("finished") is False:
            parsed.reject(row["source_row"], "finished", "the run did not finish")
        # A spreadsheet takes version 2.0 for a number, and saves it as 2 or 2,0.
        if version := re.fullmatch(r"(\d+)(?:[.,](\d+))?", row.get("spec_version") or ""):
            row["spec_version"] = f"{version[1]}.{version[2] or 0}"
    rows[:] = [row for row in rows if row.get("finished") is not False]
    return parsed
