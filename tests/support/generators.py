"""Made-up results of GuideLLM and AIPerf, and the files that they write beside them."""

import csv
import io
import json

from tests.support.serving import GENERATED

KEY = "a key of no known shape"
HEADERS = {"X-Gate": KEY}
STARTED = 1_777_636_800  # 2026-05-01 12:00 UTC
TRIAL_LOG = "2026-05-01 12:00:00.135 - system_controller - INFO - Starting AIPerf System\n"
WARMUP = {"name": "warmup", "kind": "warmup", "type": "concurrency", "concurrency": 1}


def _statistics(median, total=0):
    def of(factor):
        return {
            "mean": 1.5 * factor * median,
            "median": factor * median,
            "total_sum": factor * total,
            "percentiles": {"p99": 2 * factor * median},
        }

    return {"successful": of(1), "total": of(3)}


def guidellm_load(tokens_per_s=800.0, *, ok=160, errored=0, incomplete=0, stream=True, **changes):
    """1,000 tokens in and 500 out, 300 ms to the first and 20 ms for each further one."""
    strategy = changes.pop("strategy", {"type_": "concurrent", "streams": 16})
    stop = changes.pop("stop", {"max_requests": {"request_processing": "stop_local"}})
    backend = {"model": "acme/Heron-70B", "request_format": "/v1/completions", "stream": stream}
    return {
        "type_": "generative_benchmark",
        "config": {"strategy": strategy, "backend": backend | {"extras": {"headers": HEADERS}}},
        "scheduler_state": {"end_processing_constraints": stop},
        "metrics": {
            "request_totals": {"successful": ok, "errored": errored, "incomplete": incomplete},
            "request_latency": _statistics(10.25),
            "prompt_token_count": _statistics(1000, 1000 * ok),
            "output_token_count": _statistics(500, 500 * ok),
            "time_to_first_token_ms": _statistics(300),
            "time_per_output_token_ms": _statistics(20.5),
            "inter_token_latency_ms": _statistics(20),
            "output_tokens_per_second": {"successful": {"mean": tokens_per_s, "median": 7}},
        },
        "requests": {
            "successful": [{"request_args": json.dumps({"headers": HEADERS}), "output": GENERATED}]
        },
        "start_time": STARTED,
        "duration": 500 * ok / tokens_per_s,
    } | changes


def time_limit(seconds):
    return {"max_duration": {"metadata": {"max_duration": seconds}}}


def guidellm(*loads):
    return {
        "metadata": {"version": 2, "guidellm_version": "0.8.1"},
        "config": {"spec": {"data": [{"kind": "synthetic_text"}]}},
        "benchmarks": list(loads),
    }


def aiperf(tokens_per_s=800.0, *, ok=160, phases=({},), **changes):
    """The same run. A change to None leaves the key out."""

    def latency(median):
        return {"unit": "ms", "avg": 1.5 * median, "p50": median, "p99": 2 * median}

    load = {"name": "profiling", "kind": "profiling", "type": "concurrency", "concurrency": 16}
    result = {
        "schema_version": "1.4",
        "aiperf_version": "0.13.0",
        "benchmark_id": "6a559241117c",
        "request_throughput": {"unit": "requests/sec", "avg": tokens_per_s / 500},
        "request_count": {"unit": "requests", "avg": float(ok)},
        "request_latency": latency(10_250),
        "time_to_first_token": latency(300),
        "inter_token_latency": latency(20),
        "inter_chunk_latency": latency(40),
        "output_token_throughput": {"unit": "tokens/sec", "avg": tokens_per_s},
        "benchmark_duration": {"unit": "sec", "avg": 500 * ok / tokens_per_s},
        "total_isl": {"unit": "tokens", "avg": 1000.0 * ok},
        "total_osl": {"unit": "tokens", "avg": 500.0 * ok},
        "input_config": {
            "models": {"items": [{"name": "acme/Heron-70B"}]},
            "endpoint": {"type": "chat", "headers": HEADERS},
            "datasets": [{"type": "synthetic"}],
            "phases": [load | phase for phase in phases],
        },
        "run_info": {"cli_command": f"aiperf profile --header 'X-Gate:{KEY}' --streaming"},
        "was_cancelled": False,
        "is_complete": True,
        "start_time": "2026-05-01T12:00:00.250000",
    }
    return {key: value for key, value in (result | changes).items() if value is not None}


def _csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def result_folder(tokens_per_s=800.0):
    """By path: what each tool leaves of one run, AIPerf's after a warm-up."""
    phases = (WARMUP, {})
    version = {"schema_version": "1.0", "aiperf_version": "0.13.0"}
    config = {"input_config": aiperf()["input_config"]}
    gpu = {"gpu_index": 0, "gpu_uuid": "GPU-1", "gpu_model_name": "NVIDIA H200"}
    request = {"metadata": {"session_num": 1}, "request_headers": HEADERS}
    files = {
        "benchmarks.json": guidellm(guidellm_load(tokens_per_s)),
        "benchmarks.csv": _csv(["Run Info"] * 2, ["Backend", "ID"], [json.dumps(config), 1]),
        "benchmarks.html": "<!DOCTYPE html>\n<head><title>GuideLLM Benchmark Report</title>",
        "benchmarks.yaml": f"benchmarks:\n- config:\n    headers:\n      X-Gate: {KEY}\n",
        "benchmarks.png": "\0PNG",
        "profile_export_aiperf.json": aiperf(tokens_per_s, phases=phases, warmup_metrics={}),
        "phases/profiling/profile_export_aiperf.json": aiperf(tokens_per_s, phases=phases),
        "phases/warmup/profile_export_aiperf.json": aiperf(50.0, ok=4, phases=phases),
        "phases/warmup/server_metrics.json": {"data": {"benchmark_id": "a"}},
        "phases/warmup/gpu_telemetry.json": {"data": None, "phase": {}},
        "phase_manifest.json": {"phases": [{"end_ns": 1}]},
        "profile_export_aiperf.csv": (
            "Metric,avg,min,max,sum,p1,p5,p10\nRequest Latency (ms),2,1,3,,1,1,1\n\n"
            "Endpoint,GPU_Index,GPU_Name,GPU_UUID,Platform,Metric,avg,min,max\n"
            "n1:9400,0,NVIDIA H200,GPU-1,nvidia,XID Errors (count),0.00,0.00,0.00\n"
        ),
        "profile_export_aiperf_timeslices.csv": "Timeslice,Start_NS,End_NS,Metric\n0,1,2,a\n",
        "profile_export_aiperf_timeslices.json": {"timeslices": []} | config,
        "profile_export_console.txt": "\n\n    NVIDIA AIPerf | LLM Metrics\n",
        "profile_export.jsonl": 2 * f"{json.dumps(request)}\n",
        "inputs.json": {"data": [{"session_id": "a", "payloads": [GENERATED]}]},
        "outputs.json": {"schema_version": "1.0", "data": [{"session_num": 0}]},
        "run_config.json": {"benchmark_id": "a", "sweep_id": "b", "cfg": config},
        ".aiperf_results_ready.json": {"ready": True, "was_cancelled": False},
        "gpu_telemetry_export.jsonl": 2 * f"{json.dumps(gpu | {'telemetry_source_url': 'a'})}\n",
        "server_metrics_export.json": version | {"benchmark_id": "a", "summary": {}} | config,
        "server_metrics_export.jsonl": {"endpoint_url": "a", "timestamp_ns": 1},
        "server_metrics_export.csv": "# AIPerf Server Metrics Export (CSV)\n",
        "server_metrics_export.parquet": "PAR1\0",
        "logs/aiperf.log": "2026-05-01 12:00:00.135 - aiperf.cli_runner - INFO - Starting\n",
        "trial_0001/logs/aiperf.log": TRIAL_LOG,
        "aggregate/profile_export_aiperf_aggregate.json": version | {"metadata": {}},
        "aggregate/profile_export_aiperf_aggregate.csv": "metric,mean,std,min,max,cv,se,ci_low,a\n",
        "sweep_aggregate/profile_export_aiperf_sweep.json": {"aggregation_type": "sweep"},
        "sweep_aggregate/profile_export_aiperf_sweep.csv": "rate,a_mean,a_std,a_min,a_max,a_cv\n",
    }
    return {
        path: (each if isinstance(each, str) else json.dumps(each, indent=2)).encode()
        for path, each in files.items()
    }


def every_column():
    """Files that fill the columns that vLLM and SGLang leave empty."""
    stopped = guidellm_load(stop=time_limit(60) | {"max_errors": {"stopping_scope": "all"}})
    results = (guidellm(stopped), aiperf(), aiperf(phases=({}, {})))
    return [json.dumps(each).encode() for each in results]
