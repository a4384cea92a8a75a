"""Made-up bodies as SAIB's client publishes them, and the result files behind them."""

from benchledger.core.files import sha256
from tests.support.repos import summary_csv

_COMMON = {
    "ai_framework_version": "2.8.0",
    "python_version": "3.12.3",
    "cpu_name": "Made-up CPU",
    "accelerator": "NVIDIA L4",
    "model_params": 1000,
    "benchmark_precision": "BF16",
    "operating_system": "Linux",
    "benchmark_version": "0.17.1",
    "benchmark_date": "2026-06-06T12:08:00.123456",
    "benchmark_profile_hash": "c" * 64,
    "duration_s": 40.5,
}
PROFILE = {
    "benchmark_profile_hash": "c" * 64,
    "benchmark_profile_id": "made_up",
    "benchmark_runner_id": "saib.llm.generation.v2",
}


def llm_body(run=0, **changes):
    figures = {"generated_tokens_per_second": 600.2549 + run, "time_to_first_token_s": 0.06049}
    return (
        _COMMON
        | figures
        | {
            "benchmark_payload_hash": sha256(f"llm {run}".encode()),
            "benchmark_spec_version": "2.3",
            "benchmark_profile_id": "llm_huggingface-causal_pytorch_acme/tiny_inference_v2",
            "ai_framework_name": "huggingface-causal",
            "backend": "huggingface-causal",
            "serving_engine": "pytorch",
            "model": "Acme/Tiny",
            "quantization": "none",
            "context_length": 128,
            "prompt_tokens": 64,
            "generated_tokens": 8,
            "concurrency": 2,
            "requests": 6,
            "total_tokens_per_second": 5400.5,
        }
        | changes
    )


def vision_body(run=0, **changes):
    return (
        _COMMON
        | {
            "benchmark_payload_hash": sha256(f"vision {run}".encode()),
            "benchmark_spec_version": "2.1",
            "benchmark_profile_id": "made_up",
            "ai_framework_name": "torch",
            "model": "ResNet50",
            "benchmark_type": "inference",
            "score_iterations_per_second": 90.5 + run,
            "batch_size": 8,
            "input_shape": "(224, 224, 3)",
            "model_num_classes": 100,
        }
        | changes
    )


def result_file(*bodies):
    """The CSV that the client writes before it publishes: it has no version of the client."""
    renamed = {"backend": "bench_info_backend", "benchmark_type": "bench_info_workload_type"}
    rows = [
        {
            renamed.get(name, name): value
            for name, value in body.items()
            if name != "benchmark_version"
        }
        | {"performance_finished_successfully": True}
        for body in bodies
    ]
    return summary_csv(rows)


def table_row(body):
    """The run as the public leaderboard shows it: rounded, and without its hash."""
    hidden = ("benchmark_payload_hash", "duration_s", "accelerator", "time_to_first_token_s")
    row = {name: value for name, value in body.items() if name not in hidden}
    row["generated_tokens_per_second"] = round(body["generated_tokens_per_second"], 2)
    shown = {
        "AI Processor": body["accelerator"],
        "TTFT (s)": round(body["time_to_first_token_s"], 3),
    }
    return summary_csv([row | shown | {"Status": "Known profile"}])


def every_column():
    bodies = [llm_body(), vision_body()]
    return [*bodies, *map(result_file, bodies), table_row(llm_body()), PROFILE]
