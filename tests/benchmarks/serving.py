"""Storing and staging 10,000 serving runs, each in a file of its own, as the tools write them."""

import json
import os
import random
import shutil
import sys

from benchledger.evidence.serving.schema import ServingResult
from benchledger.ingest.staging import Store
from tests.benchmarks import programs
from tests.benchmarks.measure import LONG_ROUNDS, in_turns, measure
from tests.support.homes import Site
from tests.support.serving import lines, sglang_run, vllm_run

RUNS = 10_000
TARGET_RATIO = 10
TARGET_MB = 1000
# An SGLang server reports some 330 settings, and repeats them for its scheduler.
SETTINGS = {f"setting_of_the_server_{number}": number % 3 or None for number in range(330)}


def write_runs(folder, count):
    """Half are vLLM's, of 1 KB, and half SGLang's, of 25 KB."""
    folder.mkdir(parents=True)
    chance = random.Random(16)
    for number in range(count):
        cap = 2 ** (number % 7)
        tokens_per_s = 90 * cap**0.8 * chance.gauss(1, 0.01)
        if number % 2:
            server = SETTINGS | {"internal_states": [SETTINGS]}
            text = lines(sglang_run(tokens_per_s, cap=cap, server=server))
        else:
            text = json.dumps(vllm_run(tokens_per_s, cap=cap))
        (folder / f"{number:05}.json").write_text(text)


def run(folder):
    files, site = folder / "serving runs", Site(folder / "serving home")
    write_runs(files, RUNS)

    def store_and_stage():
        shutil.rmtree(site.root, ignore_errors=True)
        shutil.copytree(files, site.inbox)
        os.sync()
        environment = {"BENCHLEDGER_HOME": str(site.root)}
        return measure(sys.executable, "-c", programs.STORE_AND_STAGE, env=environment)

    ours, bare = in_turns(
        LONG_ROUNDS,
        store_and_stage,
        lambda: measure(sys.executable, "-c", programs.READ_HASH_AND_DECODE, files),
    )
    assert Store(site, "serving").read(ServingResult).height == RUNS
    assert ours.peak_mb < TARGET_MB
    work = f"Storing and staging {RUNS:,} serving runs"
    return work, ours, "reading, hashing and decoding them", bare, TARGET_RATIO
