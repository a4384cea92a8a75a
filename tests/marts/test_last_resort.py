"""An upload is set aside only for a build that it fails, and never because dbt was killed."""

import psutil
import pytest

from benchledger.core.settings import Settings
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.unread import UnreadFile
from benchledger.reading.frames import ParsedFile
from benchledger.warehouse import last_resort
from benchledger.warehouse.builds import publish
from benchledger.warehouse.dbt_process import DbtProcess
from benchledger.warehouse.drafts import Draft, build_draft
from benchledger.warehouse.set_aside import load_set_aside
from tests.support.fleet import gpu_burn_log
from tests.support.processes import wait_for

BUILDS = ("first", "trial without the upload", "trial with it", "last")


@pytest.fixture
def suspect(blank):
    blank.store(gpu_burn_log(["GPU-a", "GPU-b"], ["OK", "FAULTY"]))
    blank.stage()
    return blank


def is_left_out(site):
    return Store(site, "gpu_tests").read(ParsedFile)["set_aside_for"].count() > 0


def search(site, monkeypatch, real_build):
    """No valid upload fails today's models, so all other builds pretend that this one does."""
    names = iter(BUILDS)

    def build(home, anew=False):
        if next(names) == real_build:
            return build_draft(home, anew)
        if is_left_out(site):
            return Draft({}, {})
        return Draft({}, {}, error="a test failed", may_be_the_data=True)

    monkeypatch.setattr(last_resort, "build_draft", build)
    return last_resort.build_what_can_be_built(site, Settings())


def forks(process):
    """dbt also starts a helper of `multiprocessing`."""
    return [each for each in process.children() if each.cmdline() == process.cmdline()]


def kill_dbt_as_it_builds(monkeypatch, victim):
    send = DbtProcess._send

    def send_and_kill(self, home, target, arguments):
        send(self, home, target, arguments)
        if arguments[0] == "build":
            launcher = psutil.Process(self._process.pid)
            [fork] = wait_for(lambda: forks(launcher), timeout_s=60)
            {"launcher": launcher, "fork": fork}[victim].kill()

    monkeypatch.setattr(DbtProcess, "_send", send_and_kill)


@pytest.mark.parametrize(
    ("build", "victim"), [*((each, "fork") for each in BUILDS), ("first", "launcher")]
)
def test_a_killed_dbt_fails_the_run_and_sets_nothing_aside(suspect, monkeypatch, build, victim):
    kill_dbt_as_it_builds(monkeypatch, victim)
    draft = search(suspect, monkeypatch, real_build=build)
    assert "killed by signal 9" in draft.error
    assert (draft.set_aside, load_set_aside(suspect), is_left_out(suspect)) == ([], {}, False)


def test_an_upload_without_a_host_that_fails_the_build_holds_back_any_server(suspect, monkeypatch):
    draft = search(suspect, monkeypatch, real_build="last")
    assert (draft.error, len(draft.set_aside), len(load_set_aside(suspect))) == (None, 1, 1)
    publish(suspect, keep_builds=1)
    assert "a test failed" in suspect.one("select reason from rejected_inputs")
    assert Store(suspect, "gpu_tests").read(UnreadFile)["host"].to_list() == [None]
