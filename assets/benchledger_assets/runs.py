"""Tells a live run from a killed one, which Dagster would show as started for ever."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dagster as dg
from filelock import BaseFileLock, Timeout

from benchledger.core.home import Home

KILLED_TAG = "benchledger/killed"
# How long a run may take from its creation to its first step.
STARTUP_S = 180
UNDER_WAY = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def mark_alive(home: Home, run_id: str) -> BaseFileLock:
    """A lock for the process of a run to hold. The kernel releases it if that is killed."""
    return home.lock(f"alive_{run_id}")


class _MarkedExecutor(dg.Executor):
    def __init__(self, home: Home, inner: dg.Executor) -> None:
        self._home, self._inner = home, inner

    @property
    def retries(self) -> Any:
        return self._inner.retries

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)  # Celery's loop asks the run's executor for its settings

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        with mark_alive(self._home, plan_context.run_id):
            yield from self._inner.execute(plan_context, execution_plan)
            _mark_path(self._home, plan_context.run_id).unlink(missing_ok=True)


def marked_executor(
    home: Home, stock: dg.ExecutorDefinition, create: Callable[[Any], dg.Executor] | None = None
) -> dg.ExecutorDefinition:
    """The stock executor, or what `create` makes in its place, with its runs marked as alive."""
    inner = create or stock.executor_creation_fn
    assert inner
    return dg.ExecutorDefinition(
        stock.name,
        stock.config_schema.as_field(),
        stock.get_requirements,
        lambda context: _MarkedExecutor(home, inner(context)),
    )


def fail_killed_runs(home: Home, instance: dg.DagsterInstance) -> None:
    for record in instance.get_run_records(dg.RunsFilter(statuses=UNDER_WAY)):
        run_id = record.dagster_run.run_id
        mark = _mark_path(home, run_id)
        if not mark.exists() and time.time() - record.update_timestamp.timestamp() < STARTUP_S:
            continue
        try:
            with mark_alive(home, run_id).acquire(timeout=0):
                if (run := instance.get_run_by_id(run_id)) and not run.is_finished:
                    instance.report_run_failed(run, "The process that ran it was killed.")
                    instance.add_run_tags(run_id, {KILLED_TAG: "true"})
                mark.unlink(missing_ok=True)
        except Timeout:
            continue


def _mark_path(home: Home, run_id: str) -> Path:
    return Path(mark_alive(home, run_id).lock_file)
