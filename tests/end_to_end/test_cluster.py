import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.dagster_runs import history
from tests.support.github import free_port
from tests.support.homes import COMMAND
from tests.support.needs import program
from tests.support.processes import kill_with_its_children, running, wait_for
from tests.support.repos import Repo, sample_rows, summary_csv
from tests.support.saib import llm_body

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster():
    """PostgreSQL and Redis on loopback, as the `[cluster]` settings."""
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    postgres_port, redis_port = free_port(), free_port()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if user:
            shutil.chown(folder, user)
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL}
        subprocess.run(
            [program("initdb"), "-A", "trust", "-U", "tests", "-E", "UTF8", "data"],
            user=user,
            check=True,
            **quiet,
        )
        postgres = [
            program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            postgres_port,
            "-k",
            folder,
        ]
        stack.enter_context(running(postgres, user=user, **quiet))
        stack.enter_context(
            running([program("redis-server"), "--bind", "127.0.0.1", "--port", redis_port], **quiet)
        )
        ready = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(postgres_port)]
        wait_for(lambda: subprocess.run(ready).returncode == 0)
        yield {
            "postgres_url": f"postgresql://tests:secret@127.0.0.1:{postgres_port}/postgres",
            "broker_url": f"redis://127.0.0.1:{redis_port}/0",
        }


@contextlib.contextmanager
def _worker(site, log):
    command = [COMMAND, "--home", site.root, "worker"]
    with log.open("w") as output, running(command, stdout=output, stderr=output) as process:
        yield process


def test_a_lost_worker_fails_the_run_and_two_workers_give_the_local_marts(cluster, blank, tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"summary.csv": summary_csv(sample_rows())})
    settings = {"mlperf": [{"release": "v6.1", "repo": repo.path}]}
    blank.configure(cluster=cluster | {"lost_step_s": 8}, **settings)
    blank.store(llm_body())
    said = tmp_path / "run.log"
    command = [COMMAND, "--home", blank.root, "run"]
    with contextlib.ExitStack() as stack:
        run = stack.enter_context(running(command, stderr=stack.enter_context(said.open("w"))))
        wait_for(lambda: "No worker is up" in said.read_text())
        doomed = stack.enter_context(_worker(blank, tmp_path / "doomed.log"))
        wait_for(blank.draft.exists)
        kill_with_its_children(doomed)
        logs = [tmp_path / f"worker{number}.log" for number in (1, 2)]
        for log in logs:
            stack.enter_context(_worker(blank, log))
        assert run.wait(600) == 1
        assert "The worker that had the step dbt_build is gone" in said.read_text()
        blank.cli("run")
    assert all("succeeded" in log.read_text() for log in logs)
    assert "secret" not in (blank.dagster / "dagster.yaml").read_text()
    with history(blank) as instance:
        assert "Postgres" in type(instance.run_storage).__name__
        assert [each.is_success for each in instance.get_runs()] == [True, False]

    from_the_cluster = blank.marts()
    blank.configure(**settings)
    blank.build_anew()
    assert blank.marts() == from_the_cluster
    assert blank.one("select count(*) from mlperf_pairs") == 2
