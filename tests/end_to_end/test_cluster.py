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
from tests.support.processes import running, wait_for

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
            "postgres_url": f"postgresql://tests@127.0.0.1:{postgres_port}/postgres",
            "broker_url": f"redis://127.0.0.1:{redis_port}/0",
        }


def test_two_workers_give_the_marts_of_a_local_run(cluster, public, site, tmp_path):
    shutil.copytree(public.ledger, site.ledger)
    site.configure(cluster=cluster)
    site.settings.write_text(public.settings.read_text() + site.settings.read_text())
    logs = [tmp_path / f"worker{number}.log" for number in (1, 2)]
    with contextlib.ExitStack() as stack:
        for log in logs:
            output = stack.enter_context(log.open("w"))
            stack.enter_context(
                running([COMMAND, "--home", site.root, "worker"], stdout=output, stderr=output)
            )
        wait_for(lambda: all("ready." in log.read_text() for log in logs))
        site.cli("run")
    assert site.marts() == public.marts()
    assert all("succeeded" in log.read_text() for log in logs)
    with history(site) as instance:
        assert "Postgres" in type(instance.run_storage).__name__
        assert [run.is_success for run in instance.get_runs()] == [True]
