"""Made-up results of vLLM, SGLang and LoadGen, in the forms that the tools write."""

import json
import re
import uuid

from benchledger.core.ledger import Labels, Ledger, Upload, utc_now
from tests.support.homes import as_bytes
from tests.support.repos import detail_log

SECRET = "sk-do-not-show-0123"
GENERATED = "words that a model wrote"


def keep(site, *contents, host=None, **labels):
    """Stores files as `add` does, but leaves reading them to one batch at staging."""
    ledger = Ledger(site.ledger)
    digests = [ledger.store(as_bytes(content)) for content in contents]
    facts = {"batch": uuid.uuid4().hex, "at": utc_now()}
    ledger.append(
        [Upload(each, "run.txt", "add", host, Labels(**labels), **facts) for each in digests]
    )


def vllm_run(tokens_per_s=3000.0, *, cap=64, lengths=(1000, 500), day=1, tpot_ms=None, **changes):
    """A steady run of ten requests for each slot, whose figures agree with each other."""
    completed = changes.get("completed", 10 * (cap or 64))
    tpot_ms = 1000 * (cap or 64) / tokens_per_s if tpot_ms is None else tpot_ms
    return {
        "date": f"202605{day:02}-120000",
        "backend": "openai",
        "model_id": "/mnt/models/acme--Heron-70B/",
        "tokenizer_id": "/mnt/models/acme--Heron-70B/",
        "num_prompts": completed,
        "request_rate": "inf",
        "burstiness": 1.0,
        "max_concurrency": cap,
        "duration": completed * lengths[1] / tokens_per_s,
        "completed": completed,
        "total_input_tokens": completed * lengths[0],
        "total_output_tokens": completed * lengths[1],
        "output_throughput": tokens_per_s,
        "max_output_tokens_per_s": 2 * tokens_per_s,
        "mean_ttft_ms": 7.0 * (cap or 64),
        "median_ttft_ms": 5.0 * (cap or 64),
        "p99_ttft_ms": 40.0 * (cap or 64),
        "mean_tpot_ms": tpot_ms,
        "median_tpot_ms": tpot_ms,
        "p99_tpot_ms": 1.25 * tpot_ms,
        "median_itl_ms": 10 * tpot_ms,
        "median_e2el_ms": lengths[1] * tpot_ms,
    } | changes


def sglang_run(tokens_per_s=3000.0, *, model="acme/Heron-70B", server=None, **changes):
    run = vllm_run(tokens_per_s, **changes)
    for key in ("date", "model_id", "tokenizer_id", "burstiness"):
        del run[key]
    sent = run.pop("num_prompts")
    settings = {"model_path": model, "version": "0.5.8", "tp_size": 4, "dp_size": 2, "pp_size": 1}
    return run | {
        "backend": "sglang",
        "dataset_name": "random",
        "request_rate": float(run["request_rate"]),
        "total_output_tokens_retokenized": run["total_output_tokens"] - 3,
        "median_e2e_latency_ms": run.pop("median_e2el_ms"),
        "server_info": settings | {"api_key": SECRET, "admin_api_key": SECRET} | (server or {}),
        "generated_texts": [GENERATED + "\\frac{a}{"] * 2,
        "errors": [""] * run["completed"] + [GENERATED] * (sent - run["completed"]),
    }


def lines(*runs):
    return "".join(json.dumps(run) + "\n" for run in runs)


def console(run, *, prefix="", arguments=True):
    """What the tool prints of `run`."""
    is_sglang = "total_output_tokens_retokenized" in run
    figures = {
        "Backend": run["backend"] if is_sglang else None,
        "Traffic request rate": str(run["request_rate"]) if is_sglang else None,
        "Max reqeuest concurrency": (run["max_concurrency"] or "not set") if is_sglang else None,
        "Successful requests": run["completed"],
        "Failed requests": run.get("failed"),
        "Maximum request concurrency": None if is_sglang else run["max_concurrency"],
        "Benchmark duration (s)": run["duration"],
        "Total input tokens": run["total_input_tokens"],
        "Total generated tokens": run["total_output_tokens"],
        "Total generated tokens (retokenized)": run.get("total_output_tokens_retokenized"),
        "Peak output token throughput (tok/s)": run["max_output_tokens_per_s"],
        "Output token throughput (tok/s)": run["output_throughput"],
        **{
            f"{statistic.capitalize()} {latency.upper()} (ms)": run.get(f"{statistic}_{latency}_ms")
            for latency in ("ttft", "tpot", "itl", "e2el")
            for statistic in ("mean", "median", "p99")
        },
    }
    model = run["server_info"]["model_path"] if is_sglang else run["model_id"]
    sent = len(run["errors"]) if is_sglang else run["num_prompts"]
    namespace = (
        f"Namespace(header=['Authorization={SECRET}'], num_prompts={sent}, dataset_name='random',"
        f" served_model='other', model={model!r}, request_rate={run['request_rate']})"
    )
    text = [
        *([namespace, " 50%|#####     | 5/10 [00:02<00:02,  2.1it/s]"] if arguments else []),
        " Serving Benchmark Result ".center(50, "="),
        *(
            f"{label + ':':<40} {f'{value:.2f}' if isinstance(value, float) else value:<10}"
            for label, value in figures.items()
            if value is not None
        ),
        "=" * 50,
    ]
    return "".join(f"{prefix}{line}\n" for line in text)


def loadgen_run(tokens_per_s=30_000.0, scenario="Server", **changes):
    """A valid run of a language model within the Server limits, by the detail log's keys."""
    run = {
        "loadgen_version": "5.1.0",
        "test_datetime": "2026-05-01T12:00:00Z",
        "requested_server_ttft_latency": 2_000_000_000,
        "requested_server_tpot_latency": 200_000_000,
        "effective_scenario": scenario,
        "effective_min_duration_ms": 600_000,
        "effective_performance_issue_same": False,
        "result_validity": "VALID",
        "result_99.00_percentile_latency_ns": 50_000_000_000 + round(1000 * tokens_per_s),
    }
    if scenario == "Server":
        run |= {
            "result_scheduled_samples_per_sec": tokens_per_s / 290,
            "result_completed_samples_per_sec": tokens_per_s / 300,
            "result_completed_tokens_per_second": tokens_per_s,
            "result_first_token_99.00_percentile_latency_ns": 400_000_000,
            "result_time_per_output_token_99.00_percentile_ns": 70_000_000,
        }
    elif scenario == "Offline":
        run |= {
            "result_samples_per_second": tokens_per_s / 300,
            "result_tokens_per_second": tokens_per_s,
        }
    return run | changes


_SUMMARY_LABELS = {
    "sut_name": "SUT name ",
    "effective_scenario": "Scenario ",
    "result_samples_per_second": "Samples per second",
    "result_tokens_per_second": "Tokens per second",
    "result_completed_samples_per_sec": "Completed samples per second    ",
    "result_completed_tokens_per_second": "Completed tokens per second",
    "result_inferred_tokens_per_second": "Tokens per second (inferred)",
    "result_inferred_completed_tokens_per_second": "Completed tokens per second (inferred)",
    "result_validity": "Result is ",
    "early_stopping_latency_ss": " * Early stopping 90.0th percentile estimate",
    "result_scheduled_samples_per_sec": "Scheduled samples per second ",
    "result_99.00_percentile_latency_ns": "99.00 percentile latency (ns)   ",
    "result_first_token_99.00_percentile_latency_ns": "99.00 percentile first token latency (ns) ",
    "result_time_per_output_token_99.00_percentile_ns": (
        "99.00 percentile time to output token (ns)"
    ),
    "requested_server_ttft_latency": "ttft_latency (ns)",
    "requested_server_tpot_latency": "tpot_latency (ns)",
    "effective_min_duration_ms": "min_duration (ms)",
    "effective_performance_issue_same": "performance_issue_same ",
}


def summary(run):
    def printed(value):
        return format(value, {float: ".2f", bool: "d"}.get(type(value), ""))

    figures = (
        f"{label}: {printed(run[key])}"
        for key, label in _SUMMARY_LABELS.items()
        if run.get(key) is not None
    )
    return "\n".join(["=" * 48, "MLPerf Results Summary", "=" * 48, *figures, ""])


def detail(run):
    return detail_log(**{key: value for key, value in run.items() if value is not None})


def every_column():
    """Files that between them fill every column that the two sources stage."""
    every_figure = {
        "result_samples_per_second": 100.5,
        "result_tokens_per_second": 30_100.5,
        "result_inferred_tokens_per_second": 30_200.5,
        "result_inferred_completed_tokens_per_second": 30_300.5,
        "result_qps_without_loadgen_overhead": 99.5,
        "early_stopping_latency_ss": 10_000_000,
        "early_stopping_latency_ms": 20_000_000,
        "result_mean_query_latency_ns": 30_000_000,
        "result_90.00_percentile_latency_ns": 40_000_000,
        "effective_samples_per_query": 1,
        "effective_target_latency_ns": 100_000_000,
        "result_query_count": 60_000,
        "power_begin": "05-01-2026 12:00:00.100",
        "power_end": "05-01-2026 12:10:00.100",
    }
    files = [
        json.dumps(vllm_run(cap=4, request_rate=2.5, failed=0, ramp_up_strategy="linear")),
        lines(sglang_run(700.0, cap=2, server={"quantization": "fp8"})),
        lines(sglang_run(600.0, cap=2) | {"request_rate": "trace"}),
        lines(sglang_run(900.0, cap=2) | {"accept_length": 2.5}, sglang_run(500.0, cap=1)),
        console(vllm_run(2000.0, cap=32, failed=0)),
        console(sglang_run(900.0, cap=2)),
        summary(loadgen_run(scenario="Offline")),
        detail(loadgen_run(**every_figure)),
    ]
    return [text.encode() for text in files]


_ODD_VALUES = (
    *(b"0", b"-1", b"1e308", b"1e-320", b"1e999", b"NaN", b"Infinity", b"null", b"true", b"[]"),
    *(b"{}", b'"x"', b'"\\ud800"', b"9" * 30, b"9" * 5000, b"9999999999999", b"0.001", b"1,5"),
)


def mutated(data, chance):
    """`data` with a few values replaced, or pieces cut, repeated or overwritten."""
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.randint(1, 60)
        values = list(re.finditer(rb'(?<=[: =])(-?\d[\d.e+-]*|"[^"]*"(?!:))', data))
        if values and chance.random() < 0.7:
            (start, end), middle = chance.choice(values).span(), chance.choice(_ODD_VALUES)
        else:
            middle = chance.choice([b"", b"\n", 2 * data[start:end], chance.randbytes(2)])
        data = data[:start] + middle + data[end:]
    return data
