"""`serve --publish`: hands each batch of uploads to a warm process, `builder.py`.

Whatever arrives during a run is the next batch. Only a run that starts after an upload was stored
answers for it, so that a duplicate too is judged by the settings of now.
"""

import contextlib
import importlib.util
import logging
import os
import signal
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

import msgspec

from benchledger.core.connection import Record
from benchledger.core.home import Home
from benchledger.core.installation import PACKAGE_DIR, PROJECT_DIR
from benchledger.ingest.uploads.sending import Subject
from benchledger.warehouse.builds import unpublished_entries

log = logging.getLogger(__name__)
BUILDER = ("-P", "-m", "benchledger.cli.builder")
RUNS_PER_BUILDER = 100
"""A new process gives back whatever the libraries have kept."""
STOP_S = 5
"""How long a run gets to end, and then Dagster to record that it was interrupted."""

_Verdict = Future[list[Record] | None]
_Batch = list[tuple[list[Subject], _Verdict]]


class Publisher:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._changed = threading.Condition()
        self._waiting: _Batch = []
        self._is_due, self._is_stopping = bool(unpublished_entries(home)), False
        self._builder: _Builder | None = None
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def publish(self) -> None:
        with self._changed:
            self._is_due = True
            self._changed.notify()

    def judge(self, files: list[Subject]) -> _Verdict:
        """The servers that the files are about, once that is published. None if it cannot be."""
        verdict: _Verdict = Future()
        verdict.set_running_or_notify_cancel()  # a sender who leaves cannot cancel it
        with self._changed:
            if self._is_stopping:
                verdict.set_result(None)
            else:
                self._waiting.append((files, verdict))
                self.publish()
        return verdict

    def stop(self) -> None:
        with self._changed:
            self._is_stopping = True
            self._changed.notify()
        for number in (signal.SIGINT, signal.SIGKILL):
            self._thread.join(STOP_S)
            if builder := self._builder:
                builder.process.send_signal(number)
        self._thread.join(STOP_S)

    def _work(self) -> None:
        with self._surviving():
            self._ready_builder()
        while self._await_batch():
            batch = None
            with self._surviving():
                builder = self._ready_builder()
                batch = self._take_batch()
                _answer(batch, builder.build([files for files, _ in batch]))
                self._ready_builder()  # replaces a worn one before the next sender comes
            _answer(self._take_batch() if batch is None else batch, None)
        _answer(self._take_batch(), None)
        self._discard_builder()

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # whatever the fault, the next upload must work
            if not self._is_stopping:
                log.warning("Publishing failed: %s. The next upload tries again.", error)
            self._discard_builder()

    def _await_batch(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._is_due or self._is_stopping)
            return not self._is_stopping

    def _take_batch(self) -> _Batch:
        with self._changed:
            batch, self._waiting, self._is_due = self._waiting, [], False
            return batch

    def _ready_builder(self) -> "_Builder":
        if self._builder:
            with contextlib.suppress(ChildProcessError):
                self._builder.await_ready()
            if self._builder.is_fit():
                return self._builder
            self._discard_builder()
        with self._changed:
            if self._is_stopping:
                raise ChildProcessError("the server stops")
            self._builder = _Builder(self._home)
        self._builder.await_ready()
        log.info("Ready to publish")
        return self._builder

    def _discard_builder(self) -> None:
        if builder := self._builder:
            self._builder = None
            builder.kill()


def _answer(batch: _Batch, found: list[list[Record]] | None) -> None:
    for number, (_, verdict) in enumerate(batch):
        if not verdict.done():
            verdict.set_result(found[number] if found else None)


class _Builder:
    def __init__(self, home: Home) -> None:
        self._home, self._loaded = home, _versions(home)
        self._runs, self._is_ready = 0, False
        self.process = subprocess.Popen(
            [sys.executable, *BUILDER, home.root],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # so that one signal ends dbt's processes too
        )

    def await_ready(self) -> None:
        if not self._is_ready:
            self._read()
            self._is_ready = True

    def is_fit(self) -> bool:
        is_alive = self._is_ready and self.process.poll() is None
        return is_alive and self._runs < RUNS_PER_BUILDER and self._loaded == _versions(self._home)

    def build(self, uploads: list[list[Subject]]) -> list[list[Record]] | None:
        """Returns once the warehouse is published, while the run goes on."""
        assert self.process.stdin
        self._runs, self._is_ready = self._runs + 1, False
        self.process.stdin.write(msgspec.json.encode(uploads) + b"\n")
        self.process.stdin.flush()
        return msgspec.json.decode(self._read(), type=list[list[Record]] | None)

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, BrokenPipeError), self.process:
            try:
                # Python's resource tracker outlives this signal, and frees dbt's semaphores.
                os.killpg(self.process.pid, signal.SIGTERM)
            finally:
                self.process.kill()

    def _read(self) -> bytes:
        assert self.process.stdout
        if not (line := self.process.stdout.readline()).endswith(b"\n"):
            raise ChildProcessError("the process that builds has ended")
        return line


def _versions(home: Home) -> dict[str, tuple[int, int]]:
    """Of all that a builder reads only once: the code, and what shapes Dagster's definitions."""
    assets = importlib.util.find_spec("benchledger_assets")
    assert assets and assets.origin  # noqa: PT018
    code = PACKAGE_DIR, PROJECT_DIR, Path(assets.origin).parent
    # The folder of the libraries changes when one is installed.
    paths = [str(home.settings), sysconfig.get_path("purelib")]
    for top in (*code, home.root / "models", home.root / "seeds"):
        for folder, _, names in os.walk(top):
            paths += [f"{folder}/{name}" for name in names if "__pycache__" not in folder]
    versions = {}
    for path in paths:
        with contextlib.suppress(OSError):
            status = os.stat(path)  # noqa: PTH116
            versions[path] = status.st_ctime_ns, status.st_size
    return versions
