"""Kills, a full disk and two runs at once. None may lose an upload or need cleaning up after."""

import os
import random
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchledger.ledger import Ledger
from tests.support.dagster_runs import history
from tests.support.homes import COMMAND, Site
from tests.support.needs import program
from tests.support.reports import write_fleet
from tests.support.repos import Repo, sample_rows, small_tree, summary_csv

pytestmark = pytest.mark.slow

# The real command, which sends itself SIGKILL at the nth audit event that matches, or after it.
DOOMED = """
import os, re, signal, sys, threading
pattern, left, delay_s = re.compile(sys.argv.pop(1)), int(sys.argv.pop(1)), float(sys.argv.pop(1))
def die():
    os.kill(os.getpid(), signal.SIGKILL)
def watch(event, arguments):
    global left
    is_watched = event.startswith(("os.", "open", "subprocess.", "shutil."))
    if is_watched and pattern.search(f"{event} {arguments[:2]}"):
        left -= 1
        if left == 0:
            threading.Timer(delay_s, die).start() if delay_s else die()
sys.addaudithook(watch)
from benchledger.cli import main
main()
"""
# Stage: the event, how many of them there are to choose from, the longest delay, and the kills.
STAGES = {
    "fetch": (r"^subprocess.Popen \('git'", 6, 0.02, 3),
    "ledger blob": (r"^os.rename .*ledger/blobs", 6, 0, 3),
    "ledger journal": (r"^open .*journal\.lock", 2, 0.002, 2),
    "staging": (r"^open .*\.draft/ready", 4, 0.05, 2),
    "staging swap": (r"^os.rename .*/ready', ", 2, 0, 2),
    "inbox sweep": (r"^os.remove .*inbox/.*json'", 3, 0, 1),
    "dbt": (r"^subprocess.Popen .*launcher.*'build'", 1, 9, 3),
    "stamp": (r"^os.rename .*draft/build\.json", 1, 0, 1),
    "publish move": (r"^os.rename .*dbt/draft', ", 1, 0, 1),
    "publish link": (r"^os.rename .*next_warehouse", 1, 0, 1),
    "published": (r"^open .*report\.html", 1, 0, 1),
}
_chance = random.Random(7)
KILLS = [
    pytest.param(pattern, nth, _chance.uniform(0, delay_s), id=f"{stage} {number}")
    for stage, (pattern, events, delay_s, kills) in STAGES.items()
    for number, nth in enumerate(
        _chance.sample(range(1, events + 1), kills) if events > 1 else [1] * kills
    )
]
COUNTS = "select (select count(*) from mlperf_results), count(distinct report_id) from gpu_scores"
BEFORE, AFTER = (2, 0), (4, 4)


@pytest.fixture(scope="session")
def evening(once, warm):
    """A published home, with a new commit upstream, an acknowledged upload and a full inbox."""

    def fill(root):
        site, repo = warm(root / "home"), Repo(root / "repo")
        repo.commit({"summary.csv": summary_csv(sample_rows(2))})
        site.configure(mlperf=[{"release": "v6.1", "repo": repo.path}])
        site.cli("run")
        repo.commit({"summary.csv": summary_csv(sample_rows(4))} | small_tree())
        write_fleet(site.inbox, 4)
        site.cli("add", next(site.inbox.iterdir()).rename(root / "added.json"))

    return Site(once("evening", fill) / "home")


def _assert_recovered(site):
    assert site.one(COUNTS) == AFTER
    assert Ledger(site.ledger).verify()[1] == []
    assert list(site.inbox.iterdir()) == []


@pytest.mark.parametrize(("pattern", "nth", "delay_s"), KILLS)
def test_kill_9(evening, tmp_path, pattern, nth, delay_s):
    site = evening.copy(tmp_path / "home")
    command = [
        sys.executable,
        "-c",
        DOOMED,
        pattern,
        str(nth),
        str(delay_s),
        "--home",
        site.root,
        "run",
    ]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert site.one(COUNTS) in (BEFORE, AFTER)
    site.cli("run")
    _assert_recovered(site)
    with history(site) as instance:
        assert all(run.is_finished for run in instance.get_runs())


def test_two_runs_at_once(evening, tmp_path):
    site = evening.copy(tmp_path / "home")
    with ThreadPoolExecutor() as pool:
        said = [done.stderr for done in pool.map(site.cli, ["run", "run"])]
    assert sorted("Waiting for another run" in text for text in said) == [False, True]
    _assert_recovered(site)


def test_two_jobs_at_once_without_the_command_s_lock(evening, tmp_path):
    """As when the daemon starts a run beside another."""
    site = evening.copy(tmp_path / "home")
    job = "from benchledger_assets.launch import load_job; load_job('nightly').execute_in_process()"
    environment = os.environ | {"BENCHLEDGER_HOME": str(site.root)}
    with ThreadPoolExecutor() as pool:
        runs = pool.map(
            lambda _: subprocess.run(
                [sys.executable, "-c", job], env=environment, capture_output=True
            ),
            "12",
        )
        assert [run.returncode for run in runs] == [0, 0]
    _assert_recovered(site)


@pytest.mark.parametrize("free_kb", [0, 1500, 9000])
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
    assert "No space left" in done.stderr or "disk is full" in done.stderr, done.stderr
    site = Site(kept)
    assert site.one(COUNTS) == BEFORE
    site.cli("run")
    _assert_recovered(site)
