"""A writer dies before each of its changes to the disk in turn. The next one needs no cleaning up.

A copy of the home at that moment stands in for the kill. `test_faults.py` kills real runs.
"""

import contextlib
import itertools
import os
import shutil
import threading

import duckdb
import pytest

from benchledger.core.ledger import Ledger, utc_now
from benchledger.evidence.mlperf.schema import SummaryRow
from benchledger.evidence.saib.schema import LlmRow
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.warehouse import builds
from tests.support.homes import as_bytes
from tests.support.repos import Repo, sample_rows, small_tree, summary_csv
from tests.support.saib import llm_body

CHANGES = ("rename", "replace", "unlink", "symlink", "fsync")


def crash_states(site, work, folder, only=""):
    """Copies of the home as `work` has left it before each change whose path has `only` in it."""
    states, numbers = [], itertools.count()
    is_copying = False
    one_at_a_time = threading.RLock()  # or another thread changes the home while it is copied

    def watched(change):
        def call(*arguments, **options):
            nonlocal is_copying
            with one_at_a_time:
                if not is_copying and only in str(arguments):
                    is_copying = True
                    with contextlib.suppress(shutil.Error):  # another thread wrote a file
                        states.append(site.copy(folder / f"crash{next(numbers)}"))
                    is_copying = False
                return change(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in CHANGES:
            patch.setattr(os, name, watched(getattr(os, name)))
        work()
    assert len(states) > 1
    return states


def _drop(site, *runs):
    site.inbox.mkdir(parents=True, exist_ok=True)
    for run in runs:
        path = site.inbox / f"{run}.json"
        path.write_bytes(as_bytes(llm_body(run)))
        os.utime(path, (0, 0))


def test_collecting_loses_no_file_and_names_no_missing_blob(bare, tmp_path):
    _drop(bare, 1, 2)
    for site in crash_states(bare, Inbox(bare).collect, tmp_path):
        assert Ledger(site.ledger).verify()[1] == []
        Inbox(site).collect()
        assert Ledger(site.ledger).verify() == (2, [])
        assert len(Ledger(site.ledger).entries()) == 2


def test_fetching_records_a_revision_once(bare, tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"summary.csv": summary_csv(sample_rows())} | small_tree())
    bare.configure(mlperf=[{"release": "v6.1", "repo": repo.path}])
    for site in crash_states(bare, bare.fetch, tmp_path, only=str(bare.ledger)):
        assert site.fetch()["v6.1"].error is None
        assert (len(Ledger(site.ledger).entries()), Ledger(site.ledger).verify()[1]) == (1, [])
    site.stage()
    assert len(Store(site, "mlperf").read(SummaryRow)) == 4


@pytest.mark.parametrize("only", ["/.saib.draft", "/.uploads.draft", "/inbox/"])
def test_staging_and_sweeping_end_with_every_row_once(bare, tmp_path, only):
    bare.store(llm_body(0))
    bare.stage_uploads()
    _drop(bare, 1, 2)
    Inbox(bare).collect()
    for site in crash_states(bare, lambda: bare.stage_uploads(), tmp_path, only):
        Inbox(site).collect()
        site.stage_uploads()
        assert len(Store(site, "saib").read(LlmRow)) == 3
        assert list(site.inbox.iterdir()) == []


def _build(site, number):
    builds.discard_draft(site)
    site.draft.mkdir(parents=True)
    with duckdb.connect(site.draft / site.warehouse.name) as connection:
        connection.execute(f"create table mart as select {number}")
    contents = builds.Contents(False, {}, [], {})
    builds.stamp_draft(
        site, builds.Build(str(number), utc_now(), contents, [], "", {}, (0, ""), {})
    )
    builds.publish(site, keep_builds=1)


def test_publishing_leaves_a_whole_build_with_its_own_record(bare, tmp_path):
    _build(bare, 1)
    seen = set()
    for site in crash_states(bare, lambda: _build(bare, 2), tmp_path):
        seen.add(number := site.one("from mart"))
        assert builds.published_build(site).fingerprint == str(number)
        _build(site, 3)
        assert (site.one("from mart"), len(list(site.builds.iterdir()))) == (3, 1)
    assert seen == {1, 2}
