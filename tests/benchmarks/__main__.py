"""Prints a Markdown table of every figure, its baseline and their ratio."""

import functools
import itertools
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchledger.core.files import sha256
from benchledger.core.installation import PROJECT_DIR
from benchledger.evidence.mlperf.logs import parse_detail_log
from benchledger.reading.frames import read_batch
from benchledger.warehouse.project import environment
from tests.benchmarks import (
    captures,
    cluster,
    decisions,
    fetched,
    gate,
    page,
    prices,
    programs,
    serving,
    signing,
    verdict,
)
from tests.benchmarks.measure import LONG_ROUNDS, Cost, in_turns, measure
from tests.support.dagster_runs import history, last_materialization
from tests.support.github import GitHub
from tests.support.homes import COMMAND, Site
from tests.support.own_models import write
from tests.support.public import make_repos
from tests.support.reports import healthy_report, write_fleet

RELEASES = ("v5.1", "v6.0", "v6.1")
FLEET_SERVERS = 100
SHORT_RUN_ROUNDS = 3
QUERY_ROUNDS = 15


def report(work, cost, baseline, baseline_cost, target):
    ratio = cost.wall_s / baseline_cost.wall_s
    judged = f"{target}{', missed' * (ratio > target)}" if target else "-"
    print(
        f"| {work} | {cost.wall_s:.2f} | {baseline} | {baseline_cost.wall_s:.2f} | {ratio:.2f}"
        f" | {judged} | {cost.peak_mb:,.0f} |".replace("nan", "-"),
        flush=True,
    )


def python(program, *arguments, site=None):
    variables = {"BENCHLEDGER_HOME": str(site.root)} if site else {}
    return measure(sys.executable, "-c", program, *arguments, env=variables)


def command(site, *arguments):
    return measure(COMMAND, "--home", site.root, *arguments)


def first_run(site, inbox=None, **settings):
    """In an empty home, so it includes parsing the dbt project."""
    new_home(site, inbox)
    if settings:
        site.configure(**settings)
    return command(site, "run")


def new_home(site, inbox=None):
    shutil.rmtree(site.root, ignore_errors=True)
    if inbox:
        shutil.copytree(inbox, site.inbox)
    os.sync()


def bare_dbt_build(site):
    """The same models and data tests, from the same staged files, with nothing parsed yet."""
    shutil.rmtree(site.dbt)
    site.draft.mkdir(parents=True)
    options = ["--project-dir", PROJECT_DIR, "--profiles-dir", PROJECT_DIR]
    options += ["--target-path", site.dbt / "target", "--log-path", site.dbt / "target"]
    options += ["--exclude-resource-type", "unit_test"]
    return measure(
        sys.executable, "-c", programs.DBT_BUILD, site.root, "build", *options, env=environment()
    )


def query(work, site, arguments, sql):
    ours, bare = in_turns(
        QUERY_ROUNDS,
        lambda: command(site, *arguments),
        lambda: python(programs.QUERY, site.warehouse, sql),
    )
    report(work, ours, "Python and DuckDB", bare, 3)


def sample_run(folder):
    site = Site(folder / "sample")
    sample, bare = in_turns(LONG_ROUNDS, lambda: first_run(site), lambda: bare_dbt_build(site))
    report("The sample run", sample, "`dbt build`", bare, 2)
    return sample


def mlperf(folder, sample):
    repos, site = make_repos(folder / "repos"), Site(folder / "releases")
    with GitHub() as github:
        github.repos = {f"mlcommons/inference_results_{name}": repos[name] for name in RELEASES}
        releases = [{"release": repo[-4:], "repo": repo} for repo in github.repos]
        [first] = in_turns(
            LONG_ROUNDS, lambda: first_run(site, mlperf=releases, github=github.settings)
        )
        report("First run of v5.1 with logs, v6.0 and v6.1", first, "the sample run", sample, 2)
        own = {f"models/own_{n}.sql": "from {{ ref('mlperf_results') }}" for n in range(5)}
        write(site, own)
        site.cli("run")
        github.requests.clear()
        night, importing = in_turns(
            SHORT_RUN_ROUNDS,
            lambda: command(site, "run"),
            lambda: python("import benchledger_assets.definitions", site=site),
        )
        downloads = len(github.paths("/raw") + github.paths("/git"))
        work = f"A night with no change and five own models ({downloads} downloads)"
        report(work, night, "importing the definitions", importing, 1.5)
        shutil.rmtree(site.root / "models")
        site.cli("run")
        one_more_report(site)

    sql = "select release, count(*) from mlperf_pairs group by all"
    query("`sql`", site, ["sql", sql], sql)
    query(
        "`rank`",
        site,
        ["rank", "--model", "gpt-oss-120b", "--scenario", "Server"],
        "from leaders('gpt-oss-120b', 'Server')",
    )
    for row in decisions.compare(site):
        report(*row)
    detail_logs(sorted(repos["v5.1"].path.glob("**/performance/run_1/mlperf_log_detail.txt")))


def one_more_report(site):
    """On the home of three releases, with a fleet."""
    site.store(*(healthy_report(f"node{number:03}") for number in range(FLEET_SERVERS)))
    command(site, "run")
    numbers = itertools.count()

    def one_more():
        site.store(healthy_report(f"late{next(numbers)}"))
        return command(site, "run")

    added, importing = in_turns(
        SHORT_RUN_ROUNDS, one_more, lambda: python(programs.IMPORT_THE_STACK)
    )
    with history(site) as instance:
        for mart in ("mlperf_results", "platform_rankings", "saib_runs"):
            assert (
                last_materialization(instance, mart).asset_materialization.metadata["reused"].value
            )
    work = f"One more report, beside three releases and {FLEET_SERVERS} servers"
    report(work, added, "importing Dagster, dagster-dbt and pandera", importing, 4)


def detail_logs(paths):
    def ours():
        contents = (path.read_bytes() for path in paths)
        read_batch((sha256(data), data, parse_detail_log) for data in contents)

    def every_line():
        for path in paths:
            with path.open() as log:
                for line in log:
                    if line.startswith(":::MLLOG"):
                        json.loads(line.removeprefix(":::MLLOG"))

    def cpu_time(work):
        started = time.process_time()
        work()
        cpu_s = time.process_time() - started
        return Cost(cpu_s, cpu_s, float("nan"))

    cost, baseline = in_turns(
        SHORT_RUN_ROUNDS, lambda: cpu_time(ours), lambda: cpu_time(every_line)
    )
    work = f"Reading {len(paths):,} detail logs (CPU time)"
    report(work, cost, "decoding every line", baseline, 0.2)


def fleet(folder, sample):
    few, many, site = folder / "1000", folder / "10000", Site(folder / "fleet")
    write_fleet(few, 1000)
    write_fleet(many, 10_000)

    def store_and_stage():
        new_home(site, many)
        return python(programs.STORE_AND_STAGE, site=site)

    staging, reading = in_turns(
        LONG_ROUNDS, store_and_stage, lambda: python(programs.READ_HASH_AND_DECODE, many)
    )
    report("Storing and staging 10,000 reports", staging, "reading, hashing, JSON", reading, 4)
    small, large = first_run(site, few), first_run(site, many)
    report("First run of 10,000 reports", large, "that of 1,000", small, 10)

    numbers = itertools.count()

    def one_more():
        site.add(healthy_report(f"late{next(numbers)}"))
        return command(site, "run")

    [added] = in_turns(LONG_ROUNDS, one_more)
    with history(site) as instance:
        staged = last_materialization(instance, "staged/gpu_tests").asset_materialization
    work = f"One more report ({staged.metadata['files_parsed'].value} file parsed)"
    report(work, added, "the sample run", sample, 1.5)
    query("`gpus`, 2,503 servers", site, ["gpus"], "from gpu_servers order by verdict")


def main():
    """Arguments choose parts by name."""
    print("| Work | s | Baseline | s | Ratio | Target | Peak MB |\n|---|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sample = functools.cache(lambda: sample_run(folder))
        parts = {
            "sample": sample,
            "mlperf": lambda: mlperf(folder, sample()),
            "fleet": lambda: fleet(folder, sample()),
            "gate": lambda: report(*gate.run(folder)),
            "verdict": lambda: [report(*verdict.run(folder, *size)) for size in verdict.SIZES],
            "captures": lambda: report(*captures.run(folder)),
            "archives": lambda: report(*cluster.archives(folder)),
            "kernel": lambda: report(*cluster.kernel_log(folder)),
            "prices": lambda: report(*prices.run(folder)),
            "rents": lambda: report(*fetched.rents(folder)),
            "training": lambda: [report(*row) for row in fetched.training(folder, sample())],
            "serving": lambda: report(*serving.run(folder)),
            "curves": lambda: report(*decisions.on_curves(folder)),
            "signing": lambda: report(*signing.run(folder)),
            "page": lambda: print("", *page.run(folder), sep="\n"),
        }
        for part in sys.argv[1:] or parts:
            parts[part]()


if __name__ == "__main__":
    main()
