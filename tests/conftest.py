"""Warehouses are built once, by whichever worker needs one first, and then only read or copied."""

import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from benchledger.core.settings import Settings, load_settings
from benchledger.ingest.sample import FOLDER, UPLOADS
from benchledger.report.page import write_report
from tests.support import fleet as fleets
from tests.support.github import GitHub
from tests.support.homes import Site
from tests.support.needs import shared
from tests.support.public import make_repos, training_repo
from tests.support.repos import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

PRICES = """\
organization,platform,accelerator,price_usd,price_date,source,source_grade,declared_power_w
NVIDIA,B300-SXM-270GBx8_TRT,,9000,2026-01-01,made up and outdated,E,
NVIDIA,B300-SXM-270GBx8_TRT,,1000,2026-10-01,made up for a test,E,14000
,,GB300,500,2026-10-01,made up for a test,E,
"""


@pytest.fixture(scope="session", autouse=True)
def _own_environment():
    with pytest.MonkeyPatch.context() as patch:
        tokens = "GITHUB_TOKEN", "BENCHLEDGER_UPLOAD_TOKEN", "BENCHLEDGER_ADMIN_TOKEN"
        for name in ("BENCHLEDGER_HOME", "DAGSTER_HOME", "COLUMNS", *tokens):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def make(name, fill):
        with FileLock(root / f"{name}.lock"):
            if not (root / f"{name}.done").exists():
                shutil.rmtree(root / name, ignore_errors=True)
                fill(root / name)
                (root / f"{name}.done").touch()
        return root / name

    return make


@pytest.fixture(scope="session")
def sample(once):
    """A first run, in a home whose name SQL, YAML and globs would all trip over."""

    def fill(folder):
        said = Site(folder / "it's [a] hôme").cli("run", own_process=True).stderr
        (folder / "first run.txt").write_text(said)

    return Site(once("sample", fill) / "it's [a] hôme")


@pytest.fixture(scope="session")
def warm(sample):
    """Makes an empty home that need not parse the dbt project again."""

    def make(root):
        shutil.copytree(sample.dbt, root / "dbt")
        return Site(root)

    return make


@pytest.fixture
def site(tmp_path, warm):
    return warm(tmp_path / "home")


@pytest.fixture(scope="session")
def empty(once, sample):
    def fill(root):
        site = sample.copy(root)
        shutil.rmtree(site.dagster)
        site.configure()
        site.publish()
        write_report(site, Settings())

    return Site(once("empty", fill))


@pytest.fixture
def blank(tmp_path, empty):
    """A published home without evidence, whose next build is of the sources that get some."""
    return empty.copy(tmp_path / "home")


@pytest.fixture
def bare(tmp_path):
    """A home that does not exist yet."""
    return Site(tmp_path / "home")


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture(scope="session")
def public_repos(once):
    shared("data/mlperf")
    return {path.name: Repo(path) for path in once("repos", make_repos).iterdir()}


@pytest.fixture(scope="session")
def public(once, empty, public_repos):
    """All the public data, with the history of v5.1 and v5.0, and v5.1 without its summary."""

    def release(name, ref="main", repo=None, official=True):
        repo = public_repos[repo or name]
        commit = repo.git("rev-parse", ref)
        return {"release": name, "repo": repo.path, "ref": commit, "official": official}

    def fill(root):
        site, training = empty.copy(root), training_repo(root / "training repo").path
        for ref in ("main~2", "main~1"):
            site.configure(mlperf=[release("v5.0", ref, official=False), release("v5.1", "main~1")])
            site.fetch()
        site.configure(
            mlperf=[
                release("v5.0", official=False),
                *map(release, ("v5.1", "v6.0", "v6.1")),
                release("v5.1-tree", "tree", "v5.1", official=False),
            ],
            mlperf_training=[{"release": "v5.1", "repo": training, "official": True}],
        )
        site.fetch()
        shutil.rmtree(training)
        saib, logs = shared("data/saib"), shared("data/gpu_health")
        paths = [*(FOLDER / name for name in UPLOADS), *sorted(logs.glob("*.log"))]
        paths += [*sorted(saib.glob("written_*")), saib / "real_2024_benchmark_data.json"]
        site.store(*(path.read_bytes() for path in paths), PRICES)
        site.publish()
        write_report(site, load_settings(site))

    return Site(once("public", fill))


@pytest.fixture(scope="session")
def fleet(once, empty):
    def fill(root):
        site = empty.copy(root)
        site.store(*fleets.planted_fleet(), *fleets.odd_servers())
        site.store(
            fleets.nccl_log("braked", 400),
            fleets.nccl_log("links-only", 400),
            fleets.nccl_log("slow-links", 200, gpus=8),
            fleets.gpu_burn_log(["GPU-braked-0", "GPU-braked-1"], ["OK", "OK"]),
        )
        site.store(fleets.gpu_burn_log(["GPU-a", "GPU-b"], ["OK", "FAULTY"]), host="Faulty")
        site.store(fleets.gpu_burn_log(["GPU-c", "GPU-d"], []), host="hung")
        site.publish()
        write_report(site, Settings())

    return Site(once("fleet", fill))
