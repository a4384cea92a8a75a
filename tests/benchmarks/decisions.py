"""`plan` and `digest` on three real rounds, and `plan` on curves, against Python and DuckDB."""

import itertools
import sys

from tests.benchmarks import programs
from tests.benchmarks.measure import in_turns, measure
from tests.support import inferencex
from tests.support.homes import COMMAND, Site

ROUNDS = 15
TARGET = 3
QUESTIONS = {
    "`plan`": (
        ["plan", "--model", "gpt-oss-120b", "--scenario", "Server", "--throughput", "1000000"],
        "from plan('gpt-oss-120b', 'Server', 1000000)",
    ),
    "`plan` of two workloads": (
        ["plan", "--need", "gpt-oss-120b:Server:1m", "--need", "deepseek-r1:Server:200k"],
        "from plan(needs := [('gpt-oss-120b', 'Server', 1e6), ('deepseek-r1', 'Server', 2e5)])",
    ),
    "`digest`": (["digest"], "from round_leaders('v6.1')"),
}


def compare(site):
    """Rows of work, cost, baseline, the baseline's cost and the target for their ratio."""
    return [_compare(site, work, *question) for work, question in QUESTIONS.items()]


def on_curves(folder):
    """All 10,000 points are of the model that is asked for."""
    site = Site(folder / "curves")
    setups = itertools.product(
        ("h100", "h200", "b200", "b300", "mi355x"),
        ("fp4", "fp8"),
        (f"server{number}" for number in range(25)),
        (4, 8),
        (1024, 8192),
    )
    site.configure()
    site.store(
        [
            inferencex.row(
                2**step, speed=150 * 0.8**step + number / 100, gpus=gpus, isl=isl, **keys
            )
            for number, (chip, precision, framework, gpus, isl) in enumerate(setups)
            for keys in [{"hardware": chip, "precision": precision, "framework": framework}]
            for step in range(10)
        ]
    )
    site.publish()
    assert site.one("select count(*) from curve_points where left_out_as is null") == 10_000
    arguments = ["plan", "--need", "dsr1:8192/1024:20k", "--max-tpot-ms", "20"]
    sql = "from plan('dsr1', '8192/1024', 20000, max_tpot_ms := 20)"
    return _compare(site, "`plan` over 10,000 points", arguments, sql)


def _compare(site, work, arguments, sql):
    ours, bare = in_turns(
        ROUNDS,
        lambda: measure(COMMAND, "--home", site.root, *arguments),
        lambda: measure(sys.executable, "-c", programs.QUERY, site.warehouse, sql),
    )
    return work, ours, "Python and DuckDB", bare, TARGET
