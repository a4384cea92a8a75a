"""All of MLPerf Training v5.1, and a night that adds one day to a year of rental prices."""

import itertools
import json
import shutil
import sys
from datetime import date, timedelta

from benchledger.core import settings
from benchledger.ingest.staging import Store
from benchledger.warehouse.builds import published_build
from tests.benchmarks.measure import LONG_ROUNDS, in_turns, measure
from tests.support.dagster_runs import history, last_materialization
from tests.support.github import GitHub
from tests.support.homes import COMMAND, Site
from tests.support.inferencex import JUNE, InferenceX, real
from tests.support.needs import shared
from tests.support.public import make_repos, training_repo
from tests.support.rents import day_of, snapshot
from tests.support.reports import healthy_report
from tests.support.repos import Repo
from tests.support.saib import llm_body

DAYS, SNAPSHOTS_KEPT = 365, 90
STAGE_TRAINING = """
from benchledger.core.home import Home
from benchledger.core.settings import load_settings
from benchledger.ingest.fetching.stage import stage_fetched
from benchledger.sources import FETCHED
stage_fetched(Home.locate(), load_settings(Home.locate()), FETCHED["mlperf_training"])
"""
READ_HASH_AND_DECODE_EVENTS = """
import hashlib, json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).glob("*/results/*/*/result_*.txt"):
    data = path.read_bytes()
    hashlib.sha256(data).hexdigest()
    for line in data.decode("latin-1").splitlines():
        if ":::MLLOG " in line:
            json.loads(line.rpartition(":::MLLOG ")[2])
"""


def _run(site):
    return measure(COMMAND, "--home", site.root, "run")


def training(folder, sample):
    """Rows of work, cost, baseline, the baseline's cost and the target for their ratio."""
    repo, site = training_repo(folder / "training"), Site(folder / "training home")
    with GitHub() as github:
        name = "mlcommons/training_results_v5.1"
        github.repos[name] = repo
        site.configure(mlperf_training=[{"release": "v5.1", "repo": name}], github=github.settings)
        yield "First run of Training v5.1", _run(site), "the sample run", sample, None
        github.requests.clear()
        _run(site)
        with history(site) as instance:
            staged = last_materialization(instance, "staged/mlperf_training").asset_materialization
        assert staged.metadata["files_parsed"].value == 0
        assert github.paths("/raw") + github.paths("/git") == []

    def stage():
        shutil.rmtree(Store(site, "mlperf_training").folder)
        environment = {"BENCHLEDGER_HOME": str(site.root)}
        return measure(sys.executable, "-c", STAGE_TRAINING, env=environment)

    cost, baseline = in_turns(
        LONG_ROUNDS,
        stage,
        lambda: measure(sys.executable, "-c", READ_HASH_AND_DECODE_EVENTS, repo.path),
    )
    yield "Staging its 373 MB of logs", cost, "reading, hashing, decoding events", baseline, 2


def rents(folder):
    """Each day has the offers of a real one, and was fetched as a commit of its own."""
    [latest] = shared("data/cloud_prices").glob("ae6435ad*/data/latest.json")
    offers = json.loads(latest.read_text())["offers"]
    for each in offers:
        del each["fetched_at"]
    repo, site = Repo(folder / "rents"), Site(folder / "rents home")
    days = (date(2025, 1, 1) + timedelta(number) for number in itertools.count())

    def commit_a_day():
        day = next(days)
        dropped = snapshot(day - timedelta(SNAPSHOTS_KEPT))
        repo.commit(
            day_of(day, *offers) | ({dropped: None} if (repo.path / dropped).exists() else {})
        )

    site.configure(rental_prices={"repo": repo.path})
    for _ in range(DAYS):
        commit_a_day()
        site.fetch()
    results = make_repos(folder / "rented results")["v6.1"]
    site.store(healthy_report("node"), llm_body())
    points = json.loads(real(JUNE))
    responses = {
        name: [each | {"model": name} for each in points] for name in settings.InferenceX().models
    }

    def one_more_day():
        commit_a_day()
        cost = _run(site)
        with history(site) as instance:
            unchanged = ("gpu_servers", "gpu_checks", "saib_runs", "serving_runs")
            for mart in (*unchanged, "inferencex_points", "rental_prices"):
                built = last_materialization(instance, mart).asset_materialization
                assert built.metadata["reused"].value == (mart != "rental_prices")
        return cost

    def no_change():
        before = published_build(site).built_at
        cost = _run(site)
        assert published_build(site).built_at == before
        return cost

    with InferenceX(responses) as upstream:
        site.configure(
            mlperf=[{"release": "v6.1", "repo": results.path, "official": True}],
            rental_prices={"repo": repo.path},
            **upstream.settings(),
        )
        _run(site)
        cost, quiet = in_turns(LONG_ROUNDS, one_more_day, no_change)
    work = "One more day after a year of rents (no GPU or SAIB model built)"
    return work, cost, "a night with no change", quiet, None
