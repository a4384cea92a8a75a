"""What the commands that start Dagster call: a job, the UI, or a Celery worker."""

import os
import re
import sys
import uuid
from collections.abc import Callable, Sequence
from typing import NoReturn

import dagster as dg
import dagster_dbt  # noqa: F401  # the slowest import, so it is made while dbt parses
from dagster._core.definitions.reconstruct import ReconstructableJob
from dagster._core.execution.api import execute_run
from dagster._core.remote_origin import (
    ManagedGrpcPythonEnvCodeLocationOrigin,
    RemoteJobOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from sqlalchemy.exc import DBAPIError

from benchledger.core.errors import UsageError
from benchledger.core.home import Home
from benchledger.core.settings import Settings
from benchledger_assets.instance import configure, describe_failure, open_instance
from benchledger_assets.resources import PUBLISHED
from benchledger_assets.runs import fail_killed_runs, mark_alive

LOCATION = "benchledger_assets.definitions"
CLI_TAG = {"benchledger/launched_by": "cli"}
INTERRUPTED = "The run was interrupted."


def run_job(
    home: Home,
    settings: Settings,
    name: str,
    verbose: bool,
    on_published: Callable[[], None] = lambda: None,
) -> list[str]:
    """Run a job to its end, and return why steps failed. The caller holds the lock `run`."""
    job = _job(name)

    def listen(event: dg.EventLogEntry) -> None:
        if event.user_message == PUBLISHED:
            on_published()

    loggers = {
        "loggers": {"console": {"config": {"log_level": "DEBUG" if verbose else "CRITICAL"}}}
    }
    try:
        with open_instance(home, settings) as instance:
            fail_killed_runs(home, instance)
            run_id = str(uuid.uuid4())
            with mark_alive(home, run_id):
                run = instance.create_run_for_job(
                    job.get_definition(),
                    run_id=run_id,
                    run_config=loggers,
                    tags=CLI_TAG,
                    remote_job_origin=_origin_in_the_ui(home, name),
                    job_code_origin=job.get_python_origin(),
                )
                instance.add_event_listener(run_id, listen)
                result = execute_run(job, run, instance)
            return [] if result.success else _causes(result.all_events)
    except DBAPIError as error:
        return [f"Dagster's history cannot be written: {error.orig}. Is its disk full?"]


def warm_up(name: str) -> None:
    """Does ahead what a process's first run would do."""
    _job(name).get_definition().get_job_index()


def _job(name: str) -> ReconstructableJob:
    return dg.build_reconstructable_job(__name__, "load_job", reconstructable_args=(name,))


def _origin_in_the_ui(home: Home, name: str) -> RemoteJobOrigin:
    """The UI's overview and job pages list only the runs of their own code location."""
    target = LoadableTargetOrigin(module_name=LOCATION, working_directory=str(home.dagster))
    location = ManagedGrpcPythonEnvCodeLocationOrigin(target, LOCATION)
    return RemoteJobOrigin(RemoteRepositoryOrigin(location, "__repository__"), name)


def _causes(events: Sequence[dg.DagsterEvent]) -> list[str]:
    errors = [each.step_failure_data.error for each in events if each.is_step_failure]
    if causes := [describe_failure(error) for error in errors if error]:
        return causes
    error = next((each.job_failure_data.error for each in events if each.is_job_failure), None)
    if error is None or "Interrupt" in str(error.cls_name):
        return [INTERRUPTED]
    # A cluster's lost step fails the run itself, whose error quotes the cause.
    return re.findall(r"BenchledgerError: (.*)", str(error))[:1] or [describe_failure(error)]


def load_job(name: str) -> dg.JobDefinition:
    from benchledger_assets.definitions import defs  # it reads the home

    return defs.resolve_job_def(name)


def become_ui(home: Home, settings: Settings, port: int, verbose: bool) -> NoReturn:
    if re.search(r"\[.+\]", str(home.root)):
        raise UsageError("Dagster's UI cannot use a home with [ ] in its path. Rename the folder.")
    configure(home, settings)
    level = "info" if verbose else "error"
    _become(
        *("dagster", "dev", "--module-name", LOCATION, "--host", "127.0.0.1", "--port", str(port)),
        *("--working-directory", str(home.dagster), "--log-level", level),
        *("--code-server-log-level", level),
    )


def become_worker(home: Home, settings: Settings) -> NoReturn:
    configure(home, settings)
    _become(
        *("celery", "--app", "benchledger_assets.worker", "worker", "--queues", "dagster"),
        # One step per process: Dagster's steps start children, and code may change between nights.
        *("--hostname", f"{os.getpid()}@%h", "--concurrency", "1", "--max-tasks-per-child", "1"),
        *("--loglevel", "info"),
    )


def _become(module: str, *arguments: str) -> NoReturn:
    """Replaces this process, so that a signal to it reaches the server."""
    environment = os.environ | {"PYTHONWARNINGS": "ignore"}
    os.execve(sys.executable, [sys.executable, "-P", "-m", module, *arguments], environment)
