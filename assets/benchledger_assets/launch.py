"""What the commands that start Dagster call: a job, the UI, or a Celery worker."""

import os
import sys
from typing import NoReturn

import dagster as dg
import dagster_dbt  # noqa: F401  # the slowest import, so it is made while dbt parses
from sqlalchemy.exc import DBAPIError

from benchledger.home import Home
from benchledger.settings import Settings
from benchledger_assets.instance import configure, describe_failure

LOCATION = "benchledger_assets.definitions"
CLI_TAG = {"benchledger/launched_by": "cli"}


def run_job(home: Home, settings: Settings, name: str, verbose: bool) -> list[str]:
    """Run a job to its end, and return why steps failed. The caller holds the lock `run`."""
    configure(home, settings)
    job = dg.build_reconstructable_job(__name__, "load_job", reconstructable_args=(name,))
    loggers = {
        "loggers": {"console": {"config": {"log_level": "DEBUG" if verbose else "CRITICAL"}}}
    }
    try:
        with dg.DagsterInstance.get() as instance:
            unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
            for run in instance.get_runs(dg.RunsFilter(tags=CLI_TAG, statuses=unfinished)):
                instance.report_run_failed(run, "The process that ran it was killed.")
            with dg.execute_job(job, instance, run_config=loggers, tags=CLI_TAG) as result:
                failures = [each for each in result.all_events if each.is_step_failure]
                causes = [describe_failure(each.step_failure_data.error) for each in failures]
                return causes if result.success or causes else ["The run was interrupted."]
    except DBAPIError as error:
        return [f"Dagster's history cannot be written: {error.orig}"]


def load_job(name: str) -> dg.JobDefinition:
    from benchledger_assets.definitions import defs  # reads the home, so not before `configure`

    return defs.resolve_job_def(name)


def become_ui(home: Home, settings: Settings, port: int, verbose: bool) -> NoReturn:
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
