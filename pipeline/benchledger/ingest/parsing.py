"""Parses files in their order: a few in this process, and thousands on several cores."""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future

import loky

from benchledger.core.processes import RARELY, exit_with_parent
from benchledger.reading.frames import Parser, Unvalidated, parse_file

MANY_FILES = 5000
"""Fewer may not repay the second that a process takes to start."""
MOST_PROCESSES = 4
_TASK_BYTES = 1_000_000
_AHEAD_BYTES = 32_000_000
_ENVIRONMENT = {"POLARS_MAX_THREADS": "1", "PYTHONSAFEPATH": "1"}

_File = tuple[str, bytes, Parser]


def parse_files(files: Iterable[_File], count: int) -> Generator[Unvalidated, None, None]:
    # A daemonic process, as Celery's workers are, may have no children.
    is_alone = count < MANY_FILES or multiprocessing.current_process().daemon
    processes = 1 if is_alone else min(loky.cpu_count(), MOST_PROCESSES)
    if processes == 1:
        yield from map(parse_file, files)
        return
    # loky neither forks, which polars does not survive, nor runs the main module again.
    with loky.ProcessPoolExecutor(
        processes, initializer=_prepare, initargs=[os.getpid()], env=_ENVIRONMENT
    ) as pool:
        pending: deque[tuple[int, Future[list[Unvalidated]]]] = deque()
        for size_bytes, task in _tasks(files):
            pending.append((size_bytes, pool.submit(_parse_all, task)))
            while sum(size for size, _ in pending) > _AHEAD_BYTES:  # `map` would hold every file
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


def _parse_all(files: list[_File]) -> list[Unvalidated]:
    return list(map(parse_file, files))
