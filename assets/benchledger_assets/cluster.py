"""dagster-celery's executor, which would wait for ever for a step whose worker has gone."""

import logging
import time
from collections.abc import Iterator
from typing import Any

import dagster as dg
from dagster._core.execution.retries import RetryMode
from dagster_celery import celery_executor
from dagster_celery.core_execution_loop import core_celery_execution_loop
from dagster_celery.executor import CeleryExecutor, _submit_task

from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.settings import Cluster
from benchledger_assets.runs import marked_executor

log = logging.getLogger("benchledger.cluster")
ASK_EVERY_S = 5
REMIND_EVERY_S = 60


class _WatchedStep:
    """Stands in for a step's Celery result, and fails if no worker is going to give it."""

    def __init__(self, result: Any, name: str, context: Any, cluster: Cluster) -> None:
        self._result, self._name, self._context, self._cluster = result, name, context, cluster
        self._asked_at = self._worker_seen_at = self._held_at = time.monotonic()
        self._reminded_at = float("-inf")
        self._failure: str | None = None

    def ready(self) -> bool:
        if not self._result.ready() and time.monotonic() - self._asked_at > ASK_EVERY_S:
            self._ask_workers()
        return bool(self._result.ready() or self._failure)

    def get(self) -> Any:
        if self._result.ready():
            return self._result.get()
        self.revoke()
        raise BenchledgerError(self._failure)

    def revoke(self) -> None:
        self._result.revoke()

    def _ask_workers(self) -> None:
        workers = self._result.app.control.inspect()
        busy_with = workers.active() or {}
        now = self._asked_at = time.monotonic()
        if busy_with:
            self._worker_seen_at = now
        elif now - self._reminded_at > REMIND_EVERY_S:
            self._reminded_at = now
            waiting = f"No worker is up. Waiting up to {self._cluster.worker_wait_s:g} s for one."
            log.warning(waiting)
            self._context.log.warning(waiting)
        # While all workers are busy or none is up, the step may still be in the queue.
        if all(busy_with.values()) or any((workers.query_task(self._result.id) or {}).values()):
            self._held_at = now
        if now - self._worker_seen_at > self._cluster.worker_wait_s:
            self._failure = "No worker came up. Start `benchledger worker`, and run again."
        elif now - self._held_at > self._cluster.lost_step_s:
            self._failure = f"The worker that had the step {self._name} is gone. Run again."


class _WatchedExecutor(CeleryExecutor):
    def __init__(self, cluster: Cluster) -> None:
        url = cluster.broker_url
        super().__init__(RetryMode.DISABLED, url, url)  # type: ignore[no-untyped-call]
        self._cluster = cluster

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        def submit(app: Any, context: Any, step: Any, *options: Any) -> _WatchedStep:
            result = _submit_task(app, context, step, *options)
            return _WatchedStep(result, step.key, context, self._cluster)

        yield from core_celery_execution_loop(plan_context, execution_plan, submit)


def cluster_executor(home: Home, cluster: Cluster) -> dg.ExecutorDefinition:
    return marked_executor(home, celery_executor, lambda _: _WatchedExecutor(cluster))
