"""Git repositories of results, and a small made-up release to put in them."""

import csv
import io
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchledger.ingest.sample import FOLDER, SUMMARY
from benchledger.warehouse.project import PROJECT_DIR

RESULT = "closed/Acme/results/box/llama3.1-8b/Server"


@dataclass(frozen=True)
class Repo:
    path: Path

    def git(self, *arguments):
        identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.invalid"]
        command = ["git", "-C", self.path, *identity, "-c", "core.compression=1", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    def commit(self, files=None):
        """Commits the work tree with these files changed; None removes one."""
        self.path.mkdir(parents=True, exist_ok=True)
        if not (self.path / ".git").exists():
            self.git("init", "--initial-branch=main")
        for name, content in (files or {}).items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Results")
        return self.git("rev-parse", "HEAD")


def sample_rows(count=4):
    return list(json.loads((FOLDER / SUMMARY).read_text()).values())[:count]


def summary_csv(rows):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()


def detail_log(**values):
    lines = [
        json.dumps({"key": key, "value": value, "time_ms": 0}) for key, value in values.items()
    ]
    return "".join(f":::MLLOG {line}\n" for line in lines)


def small_tree(tokens_per_s=1000.5):
    """One result with its evidence, and a file that is none."""
    system = {
        "system_name": "Box",
        "status": "available",
        "system_type": "datacenter",
        "number_of_nodes": "2",
        "accelerators_per_node": 4,
        "accelerator_model_name": "NVIDIA H100-SXM-80GB",
    }
    return {
        "closed/Acme/systems/box.json": json.dumps(system),
        "closed/Acme/code/weights.bin": b"\0" * 1000,
        f"{RESULT}/accuracy/accuracy.txt": "{'rouge1': '38.7'}\n",
        f"{RESULT}/performance/run_1/mlperf_log_detail.txt": detail_log(
            effective_scenario="Server",
            result_validity="VALID",
            result_completed_tokens_per_second=tokens_per_s,
        ),
    }


def result(organization, platform, model, scenario, value, chip="NVIDIA B300", count=8, **fields):
    """A made-up row of `summary.csv`. `fields` replace any of its columns."""
    division = fields.get("Division", "closed")
    nodes = max(count // 8, 1)
    return {
        "Organization": organization,
        "Availability": "available",
        "Division": division,
        "SystemType": "datacenter",
        "SystemName": f"{organization} {platform}",
        "Platform": platform,
        "Model": model,
        "MlperfModel": model,
        "Scenario": scenario,
        "Result": value,
        "Accuracy": "",
        "number_of_nodes": nodes,
        "accelerator_model_name": chip,
        "accelerators_per_node": count // nodes,
        "Location": f"./{division}/{organization}/results/{platform}/{model}/{scenario}"
        "/performance/run_1",
        "Units": "Tokens/s",
        "weight_data_types": "fp4",
    } | fields


def folder_of(row):
    return row["Location"].removeprefix("./").removesuffix("/performance/run_1")


def loadgen_files(row, *, ttft_ms=100, tpot_ms=10, accuracy=None, **values):
    """A detail log that agrees with a row in Tokens/s, unless `values` say otherwise."""
    is_offline = row["Scenario"] == "Offline"
    key = "result_tokens_per_second" if is_offline else "result_completed_tokens_per_second"
    log = {
        "effective_scenario": "Offline" if is_offline else "Server",
        "result_validity": "VALID",
        key: row["Result"],
        "result_first_token_99.00_percentile_latency_ns": ttft_ms * 10**6,
        "result_time_per_output_token_99.00_percentile_ns": tpot_ms * 10**6,
    }
    files = {
        f"{folder_of(row)}/performance/run_1/mlperf_log_detail.txt": detail_log(**log | values)
    }
    if accuracy:
        files[f"{folder_of(row)}/accuracy/accuracy.txt"] = accuracy
    return files


def endpoints_files(row, *, score=None, latency_ms=1000, **members):
    """What the endpoints harness writes, agreeing with the row unless `members` say otherwise."""

    def latencies(milliseconds):
        return {
            "avg": milliseconds * 0.5e6,
            "percentiles": {"99.0": milliseconds * 0.9e6},
            "early_stopping_percentiles": {"99.0": milliseconds * 1e6},
        }

    in_tokens = row["Units"] == "Tokens/s"
    summary = {
        "complete": True,
        "n_samples_failed": 0,
        "qps": 3 if in_tokens else row["Result"],
        "tps": row["Result"] if in_tokens else 3,
        "ttft": latencies(100),
        "tpot": latencies(10),
        "latency": latencies(latency_ms),
    }
    files = {f"{folder_of(row)}/performance/result_summary.json": json.dumps(summary | members)}
    if score is not None:
        run = {"score": score, "complete": True, "output_sequence_lengths": {"avg": 3700}}
        files[f"{folder_of(row)}/accuracy/accuracy_results.json"] = json.dumps(
            {"accuracy_scores": [run]}
        )
    return files


POWER_WINDOW = {"power_begin": "07-28-2025 08:00:00.000", "power_end": "07-28-2025 08:00:10.000"}


def power_samples(row, *watts):
    """A reading each second inside `POWER_WINDOW`, and one after it."""
    readings = [*enumerate(watts, start=1), (30, 1)]
    lines = [f"Time,07-28-2025 08:00:{second:02}.000,Watts,{each}\n" for second, each in readings]
    return {f"{folder_of(row)}/performance/run_1/spl.txt": "".join(lines)}


def every_column():
    """The files of commits that, between them, fill every column of MLPerf's staged tables."""
    extra = {"ID": "9.9-0001", "notes": "Made up", "design_power_watts": 9000, "PrivateID": "p"}
    row = sample_rows(1)[0] | extra | {"Power_Result": 8000, "Power_Units": "Watts"}
    figures = (
        *("result_samples_per_second", "result_inferred_tokens_per_second", "result_query_count"),
        *("result_completed_samples_per_sec", "result_scheduled_samples_per_sec"),
        *("result_completed_tokens_per_second", "result_inferred_completed_tokens_per_second"),
        *("result_qps_without_loadgen_overhead", "effective_samples_per_query"),
        *("early_stopping_latency_ss", "early_stopping_latency_ms", "result_mean_query_latency_ns"),
        *("result_90.00_percentile_latency_ns", "result_99.00_percentile_latency_ns"),
    )
    served = result("Acme", "box", "deepseek-r1", "Server", 5000)
    faulty = row | {"Location": served["Location"], "Result": "fast"}
    return [
        {"summary.csv": summary_csv([row, faulty])}
        | small_tree()
        | loadgen_files(row, **dict.fromkeys(figures, 1), **POWER_WINDOW)
        | power_samples(row, 8000)
        | endpoints_files(served, score=81)
    ]


def every_reference_column():
    """Uploads, by file name, that between them fill every column of the reference tables."""
    # Only some seeds can be extended by an upload.
    extended = (PROJECT_DIR / "models" / "reference").glob("*.sql")
    seeds = filter(Path.exists, (PROJECT_DIR / f"seeds/seed_{each.stem}.csv" for each in extended))
    prices = (
        "organization,platform,accelerator,accelerators,price_usd,launch_price_usd,"
        "price_usd_per_hour,declared_power_w,price_date,source,source_grade\n"
        "Acme,box,B300,8,1000,2000,3,14000,2026-10-01,made up for a test,E\n"
    )
    return {seed.name: seed.read_text() for seed in seeds} | {"prices.csv": prices}
