"""Files that would take long are parsed on several cores, to the same result."""

import itertools
import math
import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import loky
import psutil
import pytest

from benchledger.core.errors import BenchledgerError
from benchledger.core.ledger import Ledger
from benchledger.ingest import parsing
from benchledger.ingest.uploads import inbox
from benchledger.reading.frames import Parsed
from tests.support.homes import as_bytes
from tests.support.processes import running, wait_for
from tests.support.repos import Repo, small_tree
from tests.support.stand_ins import amd_outputs, nvidia_outputs

ENDLESS = """
import itertools, os, loky
from benchledger.ingest import parsing
from benchledger.ingest.uploads import inbox
from benchledger.reading.frames import Parsed
loky.cpu_count = lambda: 2
parsing.LONG_S = 0
files = itertools.repeat(("", bytes(1_000_000), lambda _: Parsed(str(os.getpid()))))
parsed = parsing.parse_files(files, 10**9)
print(next(itertools.islice(parsed, 2 * parsing.SAMPLE_FILES, None)).parsed.kind, flush=True)
for _ in parsed:
    pass
"""


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    monkeypatch.setattr(parsing, "SAMPLE_FILES", 1)
    monkeypatch.setattr(parsing, "LONG_S", 0)
    monkeypatch.setattr(parsing, "_TASK_BYTES", 10_000)
    monkeypatch.setattr(parsing, "_AHEAD_BYTES", 20_000)
    monkeypatch.setattr(parsing, "_MOST_WAITING_TASKS", 5)


def parsed_by(count):
    files = [("", bytes(100), lambda _: Parsed(str(os.getpid())))] * count
    return {int(each.parsed.kind) for each in parsing.parse_files(files, count)}


def test_the_staged_tables_are_the_same(bare, github, tmp_path, two_cores, monkeypatch):
    def staged():
        states = bare.stage()
        tables = {path: path.read_bytes() for path in bare.staged.glob("*/*.parquet")}
        shutil.rmtree(bare.staged)
        return states, tables

    github.repos["acme/results"] = repo = Repo(tmp_path / "repo")
    repo.commit(small_tree())
    bare.configure(mlperf=[{"release": "v6.1", "repo": "acme/results"}], github=github.settings)
    bare.fetch()
    outputs = [*nvidia_outputs("a").values(), *amd_outputs("b").values()]
    bare.store(*outputs, *(as_bytes(each)[:400] for each in outputs), b"\0")
    spread = staged()
    assert spread[0]["mlperf"].files_parsed > 2
    monkeypatch.setattr(parsing, "LONG_S", math.inf)
    assert staged() == spread


def test_a_small_run_starts_no_process():
    assert parsed_by(3 * parsing.SAMPLE_FILES) == {os.getpid()}


def test_no_process_stays(two_cores):
    workers = parsed_by(500) - {os.getpid()}
    assert workers
    assert not any(map(psutil.pid_exists, workers))


def test_a_daemonic_process_parses_by_itself(two_cores, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert parsed_by(500) == {os.getpid()}


def test_files_are_read_only_a_little_ahead(two_cores):
    files = iter([("", bytes(10_000), lambda _: Parsed(None))] * 100)
    parsed = parsing.parse_files(files, 100)
    list(itertools.islice(parsed, 3))
    parsed.close()
    assert len(list(files)) > 90


def test_a_missing_blob_is_named_and_ends_the_processes(bare, two_cores):
    bare.store(*nvidia_outputs("a").values())
    ledger = Ledger(bare.ledger)
    Path(ledger._blob(max(each.sha256 for each in ledger.entries()))).unlink()
    with pytest.raises(BenchledgerError, match="is missing"):
        bare.stage()
    assert not multiprocessing.active_children()


def test_a_kill_leaves_no_process():
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    with running([sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE) as parent, parent.stdout:
        worker_id = int(parent.stdout.readline())
        children = psutil.Process(parent.pid).children(recursive=True)
        assert worker_id in [each.pid for each in children]
        parent.kill()
    wait_for(lambda: all(map(has_ended, children)), timeout_s=60)


def test_a_large_inbox_starts_the_helper_that_then_parses(bare, two_cores, monkeypatch):
    monkeypatch.setattr(inbox, "LONG_TO_PARSE_BYTES", 0)
    monkeypatch.setattr(inbox, "SETTLE_S", 0)
    bare.inbox.mkdir(parents=True)
    (bare.inbox / "a.log").write_text("a")
    before = set(multiprocessing.active_children())
    inbox.Inbox(bare).collect()
    [helper] = set(multiprocessing.active_children()) - before
    assert helper.pid in parsed_by(200)
