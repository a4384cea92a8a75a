"""From the post of a server's logs to its verdict, with `serve --publish` warm."""

import itertools
import sys
import time

import requests

from tests.benchmarks.measure import Cost, in_turns, measure, watch_memory
from tests.benchmarks.programs import IMPORT_THE_STACK
from tests.support.archives import packed
from tests.support.homes import Site
from tests.support.processes import TOKEN, serving
from tests.support.year import host_name, monthly_logs, write_year

ROUNDS = 5
SIZES = ((100, 1, 1.5), (1000, 12, 3))
"""Servers, months and the target."""


def run(folder, servers, months, target_ratio):
    """The work's name and cost, the baseline's name and cost, and the target for their ratio."""
    site = Site(folder / f"verdict{servers}")
    site.configure()
    write_year(site.inbox, servers, months)
    site.cli("run", own_process=True)
    numbers = itertools.count()
    with serving(site, publish=True) as (process, url):

        def post():
            number = next(numbers)
            host, logs = host_name(number), monthly_logs(number, months + 1)
            body = packed({f"hosts/{host}/{name}": text.encode() for name, text in logs.items()})
            with watch_memory(process.pid) as totals_bytes:
                started = time.perf_counter()
                answer = requests.post(
                    f"{url}/uploads?wait=true",
                    body,
                    headers={"Authorization": f"Token {TOKEN}"},
                    timeout=600,
                )
                wall_s = time.perf_counter() - started
                with site.lock("run"):  # the report follows, and must not slow the baseline
                    pass
            assert [each["host"] for each in answer.json()["servers"]] == [host]
            return Cost(wall_s, float("nan"), max(totals_bytes) / 1e6)

        post()  # it waits for the start
        cost, baseline = in_turns(
            ROUNDS, post, lambda: measure(sys.executable, "-c", IMPORT_THE_STACK)
        )
    work = f"From a post to its verdict, beside {servers:,} servers' {3 * servers * months:,} logs"
    return work, cost, "importing Dagster, dagster-dbt and pandera", baseline, target_ratio
