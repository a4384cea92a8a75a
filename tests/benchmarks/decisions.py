"""`plan` and `digest` on three real rounds, against bare Python and DuckDB."""

import sys

from tests.benchmarks import programs
from tests.benchmarks.measure import in_turns, measure
from tests.support.homes import COMMAND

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


def _compare(site, work, arguments, sql):
    ours, bare = in_turns(
        ROUNDS,
        lambda: measure(COMMAND, "--home", site.root, *arguments),
        lambda: measure(sys.executable, "-c", programs.QUERY, site.warehouse, sql),
    )
    return work, ours, "Python and DuckDB", bare, TARGET
