"""Repositories made of the public MLPerf data."""

import shutil
import subprocess

from tests.support.needs import shared
from tests.support.repos import Repo

SUMMARY = "summary_results.json"
UNOFFICIAL_COMMITS = ("2bab7c6c", "12845d7c", "73228d45")


def make_repos(folder):
    """v5.1 has its earlier summary one commit back, and none on the branch `tree`."""
    data = shared("data/mlperf")
    repos = {name: Repo(folder / name) for name in ("v5.0", "v5.1", "v6.0", "v6.1")}
    repos["v6.0"].commit({SUMMARY: (data / "v6.0" / SUMMARY).read_bytes()})
    shutil.copytree(data / "v6.1/endpoints", repos["v6.1"].path, copy_function=shutil.copyfile)
    repos["v6.1"].commit({"summary.csv": (data / "v6.1/summary.csv").read_bytes()})
    for commit in UNOFFICIAL_COMMITS:
        [summary] = data.glob(f"unofficial_v5.0/{commit}*/summary.csv")
        repos["v5.0"].commit({"summary.csv": summary.read_bytes()})

    repo = repos["v5.1"]
    [earlier] = data.glob(f"v5.1/earlier/*/{SUMMARY}")
    repo.commit({SUMMARY: earlier.read_bytes()})
    subprocess.run(["tar", "-C", repo.path, "-xf", data / "v5.1/evidence.tar.xz"], check=True)
    repo.commit({SUMMARY: (data / "v5.1" / SUMMARY).read_bytes()})
    repo.git("switch", "--create", "tree")
    repo.commit({SUMMARY: None})
    repo.git("switch", "main")
    return repos


def training_repo(path):
    path.mkdir(parents=True)
    archive = shared("data/training/v5.1/evidence.tar.xz")
    subprocess.run(["tar", "-C", path, "-xf", archive], check=True)
    Repo(path).commit()
    return Repo(path)
