"""Kills, a full disk and two runs at once. None may lose an upload or need cleaning up after."""

import os
import re
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from benchledger.core.ledger import Ledger
from tests.support.dagster_runs import history
from tests.support.homes import COMMAND, Site
from tests.support.needs import program
from tests.support.processes import running
from tests.support.reports import write_fleet
from tests.support.repos import Repo, sample_rows, small_tree, summary_csv

pytestmark = pytest.mark.slow

# The real command, which sends itself SIGKILL at the first audit event that matches.
DOOMED = """
import os, re, signal, sys
pattern = re.compile(sys.argv.pop(1))
def watch(event, arguments):
    is_watched = event.startswith(("os.", "open", "subprocess.", "shutil."))
    if is_watched and pattern.search(f"{event} {arguments[:2]}"):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
from benchledger.cli import main
main()
"""
# `library/test_crash_points.py` has the other points.
AS_IT_FETCHES, AS_IT_PUBLISHES = (
    r"^subprocess.Popen \('git'.*cat-file",
    r"^os.rename .*next_warehouse",
)
COUNTS = "select (select count(*) from mlperf_results), count(distinct report_id) from gpu_scores"
BEFORE, AFTER = (2, 0), (4, 4)


@pytest.fixture(scope="session")
def evening(once, empty):
    """A published home, with a new commit upstream, an acknowledged upload and a full inbox."""

    def fill(root):
        site, repo = empty.copy(root / "home"), Repo(root / "repo")
        repo.commit({"summary.csv": summary_csv(sample_rows(2))})
        site.configure(mlperf=[{"release": "v6.1", "repo": repo.path}])
        site.fetch()
        site.publish()
        repo.commit({"summary.csv": summary_csv(sample_rows(4))} | small_tree())
        write_fleet(site.inbox, 4)
        site.store(next(site.inbox.iterdir()).rename(root / "added.json").read_bytes())

    return Site(once("evening", fill) / "home")


def _assert_recovered(site):
    assert site.one(COUNTS) == AFTER
    assert Ledger(site.ledger).verify()[1] == []
    assert list(site.inbox.iterdir()) == []


def test_kill_9_three_times_over(evening, tmp_path):
    site = evening.copy(tmp_path / "home")

    def doomed(pattern):
        command = [sys.executable, "-c", DOOMED, pattern, "--home", site.root, "run"]
        assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
        assert site.one(COUNTS) == BEFORE

    doomed(AS_IT_FETCHES)
    with running([COMMAND, "--home", site.root, "run"], stderr=subprocess.PIPE, text=True) as run:
        assert any("steps done" in line for line in run.stderr)  # dbt is part of the way through
        run.kill()
    assert site.one(COUNTS) == BEFORE
    doomed(AS_IT_PUBLISHES)
    site.cli("run")
    _assert_recovered(site)
    with history(site) as instance:
        assert [run.status.name for run in instance.get_runs()] == ["SUCCESS", *["FAILURE"] * 3]


def test_two_runs_and_a_job_at_once(evening, tmp_path):
    """The job is as the daemon starts one, without the command's lock."""
    site = evening.copy(tmp_path / "home")
    job = "from benchledger_assets.launch import load_job; load_job('nightly').execute_in_process()"
    environment = os.environ | {"BENCHLEDGER_HOME": str(site.root)}
    with ThreadPoolExecutor() as pool:
        daemon = pool.submit(
            subprocess.run, [sys.executable, "-c", job], env=environment, capture_output=True
        )
        said = [done.stderr for done in pool.map(partial(site.cli, own_process=True), ["run"] * 2)]
    assert daemon.result().returncode == 0
    assert sorted("Waiting for another run" in text for text in said) == [False, True]
    _assert_recovered(site)


@pytest.mark.parametrize("free_kb", [0, 9000])
def test_a_full_disk(evening, tmp_path, free_kb):
    """On a small file system of the test's own, which ends with its namespace."""
    disk, kept = tmp_path / "disk", tmp_path / "kept"
    disk.mkdir()
    script = f"""
        set -e
        mount -t tmpfs -o size=200m tmpfs {shlex.quote(str(disk))}
        cd {shlex.quote(str(disk))}
        cp -a {shlex.quote(str(evening.root))} home
        cat /dev/zero > filler 2> /dev/null || truncate --size=-{free_kb}K filler
        status=0; {shlex.quote(str(COMMAND))} --home home run || status=$?
        cp -a home {shlex.quote(str(kept))}
        exit $status
    """
    done = subprocess.run(
        [program("unshare"), "-rm", "sh", "-c", script], capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert re.search("No space left|disk (is )?full", done.stderr), done.stderr
    site = Site(kept)
    assert site.one(COUNTS) == BEFORE
    site.cli("run")
    _assert_recovered(site)
