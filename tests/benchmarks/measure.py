"""Times a command in a process of its own, and watches the memory of all its processes."""

import contextlib
import os
import statistics
import subprocess
import threading
import time
from dataclasses import dataclass

import psutil

SAMPLE_INTERVAL_S = 0.2
LONG_ROUNDS = int(os.environ.get("ROUNDS", "3"))
"""For work that takes half a minute or more."""


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float


def measure(*command, env=None):
    started = time.perf_counter()
    with (
        subprocess.Popen(
            list(map(str, command)),
            env=os.environ | (env or {}),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process,
        watch_memory(process.pid) as totals_bytes,
    ):
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - started
    if status:
        raise SystemExit(f"{command} failed:\n{said}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, max(totals_bytes, default=0) / 1e6)


@contextlib.contextmanager
def watch_memory(process_id):
    """Yields a growing list of the memory of the process and its children."""
    totals_bytes, ended = [], threading.Event()
    watcher = threading.Thread(target=_watch, args=[process_id, totals_bytes, ended])
    watcher.start()
    try:
        yield totals_bytes
    finally:
        ended.set()
        watcher.join()


def _watch(process_id, totals_bytes, ended):
    """The kernel's own peak is that of the largest process, and dbt runs beside Dagster."""
    interval_s = 0.02
    while not ended.wait(interval_s):
        interval_s = min(interval_s * 1.2, SAMPLE_INTERVAL_S)
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(process_id)
            family = [root, *root.children(recursive=True)]
            totals_bytes.append(sum(each.memory_info().rss for each in family))


def in_turns(rounds, *works):
    """The median cost of each work. They take turns, so that a busy moment slows all alike."""
    costs = zip(*([work() for work in works] for _ in range(rounds)), strict=True)
    return [
        Cost(
            statistics.median(cost.wall_s for cost in each),
            statistics.median(cost.cpu_s for cost in each),
            max(cost.peak_mb for cost in each),
        )
        for each in costs
    ]
