"""Parses files in their order: in this process or, if that would take long, on several cores."""

import gc
import importlib
import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice

from benchledger.core.processes import RARELY, exit_with_parent
from benchledger.reading.frames import Parser, Unvalidated, parse_file

SAMPLE_FILES = 50
LONG_S = 2
"""Less work may not repay starting processes and sending them the files."""
MOST_CORES = 4
_TASK_BYTES = 1_000_000
_AHEAD_BYTES = 16_000_000
"""Enough for a helper to stay busy while this process validates a batch."""
_MOST_WAITING_TASKS = 200
_IDLE_S = 30
_ENVIRONMENT = {"POLARS_MAX_THREADS": "1", "PYTHONSAFEPATH": "1"}

_File = tuple[str, bytes, Parser]


def parse_files(files: Iterable[_File], count: int) -> Generator[Unvalidated, None, None]:
    """A sample tells how long the rest will take: some kinds cost ten times as much a byte."""
    files = iter(files)
    yield from map(parse_file, islice(files, SAMPLE_FILES))  # these also fill caches
    started_s = time.thread_time()
    sample = _parse_all(islice(files, SAMPLE_FILES))
    rest_s = (time.thread_time() - started_s) * (count / SAMPLE_FILES - 2)
    yield from sample
    if rest_s >= LONG_S and _helpers():
        yield from _on_several_cores(files)
    else:
        yield from map(parse_file, files)


def start_helpers(module: str) -> None:
    """So that they have imported `module` by the time that its files come."""
    for _ in range(_helpers()):
        _pool().submit(_load, module)


def _helpers() -> int:
    import loky  # slow to import, and few runs need it

    # A daemonic process, as Celery's workers are, may have no children.
    is_daemon = multiprocessing.current_process().daemon
    return 0 if is_daemon else int(min(loky.cpu_count(), MOST_CORES)) - 1


def _pool() -> Executor:
    """loky neither forks, which polars does not survive, nor runs the main module again."""
    import loky

    pool: Executor = loky.get_reusable_executor(
        _helpers(), timeout=_IDLE_S, initializer=_prepare, initargs=[os.getpid()], env=_ENVIRONMENT
    )
    return pool


def _load(module: str) -> None:
    importlib.import_module(module)


def _on_several_cores(files: Iterable[_File]) -> Iterator[Unvalidated]:
    helpers = _helpers()
    with _pool() as pool:
        pending: deque[tuple[int, Future[list[Unvalidated]]]] = deque()
        for size_bytes, task in _tasks(files):
            if sum(size for size, each in pending if not each.done()) < helpers * _AHEAD_BYTES:
                result = pool.submit(_parse_all, task)
            else:  # the helpers are busy, or still starting
                result = Future()
                result.set_result(_parse_all(task))
            pending.append((size_bytes, result))
            while pending and (pending[0][1].done() or len(pending) > _MOST_WAITING_TASKS):
                yield from pending.popleft()[1].result()
        while pending:
            yield from pending.popleft()[1].result()


def _tasks(files: Iterable[_File]) -> Iterator[tuple[int, list[_File]]]:
    size_bytes, task = 0, []
    for file in files:
        size_bytes += len(file[1])
        task.append(file)
        if size_bytes >= _TASK_BYTES:
            yield size_bytes, task
            size_bytes, task = 0, []
    yield size_bytes, task


def _prepare(parent_id: int) -> None:
    exit_with_parent(parent_id)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(RARELY)


def _parse_all(files: Iterable[_File]) -> list[Unvalidated]:
    return list(map(parse_file, files))
