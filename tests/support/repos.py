"""Git repositories of results, and a small made-up release to put in them."""

import csv
import io
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchledger.sample import FOLDER, SUMMARY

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
