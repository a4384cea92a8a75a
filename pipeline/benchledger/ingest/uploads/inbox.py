"""The inbox folder. A file leaves it only once it is in the ledger and was read without fault."""

import contextlib
import fcntl
import functools
import logging
import os
import signal
import stat
import sys
import time
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from benchledger.core.errors import RejectedError
from benchledger.core.files import wait_together, write_atomically
from benchledger.core.home import Home
from benchledger.core.ledger import (
    FORMAT_VERSION,
    SYNC_THREADS,
    Arriving,
    Ledger,
    Refusal,
    Upload,
    new_batch,
    utc_now,
)
from benchledger.core.limits import check_size
from benchledger.ingest.uploads.admission import Admission
from benchledger.ingest.uploads.archives import opened
from benchledger.ingest.uploads.hosts import host_key
from benchledger.ingest.uploads.secrets import to_store
from benchledger.ingest.uploads.states import NOT_READABLE
from benchledger.ingest.uploads.trees import (
    NOT_FOR_THE_INBOX,
    REASON_SUFFIX,
    File,
    place_of,
    printable,
    walk,
)

log = logging.getLogger(__name__)

SETTLE_S = 2.0
# NFS may refuse leases on any file, so a refusal holds a file back only this long.
STALLED_COPY_S = 3600
LONG_TO_PARSE_BYTES = 20_000_000


class _Seen(msgspec.Struct, array_like=True):
    version: str
    upload_id: str
    members: list[tuple[str, str | None]] = []
    """Of an archive: the id and the host of each file, which stand in its place."""
    names: dict[str, str] = {}
    """Of those files, by id."""


@dataclass(frozen=True)
class Inbox:
    home: Home

    def waiting(self) -> dict[Path, str]:
        """Files that are not in the ledger as they are now, each with its version."""
        return {Path(path): _version(status) for path, status in self._waiting().items()}

    def collect(self) -> int:
        """Store the waiting files that are whole, and return how many were new to the ledger."""
        with self.home.lock("inbox"):
            self.home.inbox.mkdir(exist_ok=True)
            waiting = self._waiting()
            if any(_age_s(status) < SETTLE_S for status in waiting.values()):
                time.sleep(SETTLE_S)
            if sum(each.st_size for each in waiting.values()) > LONG_TO_PARSE_BYTES:
                from benchledger.ingest.parsing import start_helpers  # queries import the inbox

                start_helpers("benchledger.ingest.uploads.recognise")
            ledger, seen, batch = Ledger(self.home.ledger), self._seen(), new_batch()
            entries: list[Arriving] = []
            for count, (path, status) in enumerate(waiting.items()):
                if count and count % 1000 == 0:
                    log.info("Storing the inbox: %d of %d files", count, len(waiting))
                if stored := self._store(ledger, path, status, batch):
                    seen[self._key(path)] = _Seen(_version(status), stored[0].id)
                    if stored[0].name != printable(self._name(path)):
                        seen[self._key(path)].members = [(each.id, each.host) for each in stored]
                        seen[self._key(path)].names = {each.id: each.name for each in stored}
                    entries += stored
            admitted = Admission(ledger).admit(entries)
            self._save(seen)
            return sum(each is not None for each in admitted)

    def holds_collected_files(self) -> bool:
        return bool(self._seen())

    def sweep(self, problems: Mapping[tuple[str, str | None], list[str]]) -> None:
        """Given the staged problems by upload and host: remove clean files, annotate the rest."""
        with self.home.lock("inbox"):
            remaining = self._seen()
            paths = {key: self._path(key) for key in remaining}

            def remove_if_clean(key: str) -> None:
                path, seen = paths[key], remaining[key]
                with contextlib.suppress(PermissionError):  # another user's folder
                    if not _is_unchanged(path, seen.version):
                        del remaining[key]
                    elif all(problems.get(each) == [] for each in self._arrivals(path, seen)):
                        Path(path).unlink(missing_ok=True)
                        del remaining[key]

            wait_together(remove_if_clean, list(paths), SYNC_THREADS)
            notes: dict[str, list[str]] = {_note_beside(path): [] for path in paths.values()}
            for key, seen in remaining.items():
                for arrival in self._arrivals(paths[key], seen):
                    if reasons := problems.get(arrival):
                        name = seen.names.get(arrival[0]) or printable(self._name(paths[key]))
                        heading = f"Upload {arrival[0]}: {name}"
                        notes[_note_beside(paths[key])] += [heading, *reasons, ""]
            for note, lines in notes.items():
                with contextlib.suppress(PermissionError):
                    if lines:
                        Path(note).write_text("\n".join(lines))
                    elif os.path.lexists(note):
                        os.unlink(note)
            self._save(remaining)

    def remove(self, withdrawn: Container[tuple[str, str | None]]) -> int:
        """Removes the unchanged files of these uploads and hosts, and returns how many."""
        with self.home.lock("inbox"):
            remaining, removed = self._seen(), []
            for key, seen in list(remaining.items()):
                path = self._path(key)
                is_withdrawn = all(each in withdrawn for each in self._arrivals(path, seen))
                if is_withdrawn and _is_unchanged(path, seen.version):
                    with contextlib.suppress(PermissionError):
                        Path(path).unlink(missing_ok=True)
                        removed.append(path)
                        del remaining[key]
            shared = {_note_beside(self._path(key)) for key in remaining}
            for note in set(map(_note_beside, removed)) - shared:
                with contextlib.suppress(PermissionError):
                    Path(note).unlink(missing_ok=True)
            self._save(remaining)
            return len(removed)

    def _waiting(self) -> dict[str, os.stat_result]:
        versions = {key: seen.version for key, seen in self._seen().items()}
        return {
            path: status
            for path in walk(self.home.inbox, NOT_FOR_THE_INBOX)
            if (status := _status(path)) and _version(status) != versions.get(self._key(path))
        }

    def _store(
        self, ledger: Ledger, path: str, status: os.stat_result, batch: str
    ) -> list[Arriving]:
        """Nothing for a file that is still being written, or is no longer as `status` found it."""
        name = printable(self._name(path))
        host, is_attached = place_of(name)
        stamped: dict[str, Any] = {"batch": batch, "modified_ns": status.st_mtime_ns}
        if not _is_unchanged(path, _version(status)):
            return []
        try:
            if stat.S_ISDIR(status.st_mode):
                raise RejectedError("the folder is not readable")
            if not stat.S_ISREG(status.st_mode):
                raise RejectedError("it is a link or a special file; copy the file itself")
            with open(path, "rb", buffering=0) as file:
                if _age_s(status) < STALLED_COPY_S and _has_writer(file.fileno()):
                    return []
                check_size(status.st_size)
                data = file.read()
        except FileNotFoundError:
            return []
        except (RejectedError, PermissionError) as error:
            reason = str(error) if isinstance(error, RejectedError) else NOT_READABLE
            return [Refusal(name, reason, host, is_attached=is_attached, **stamped, at=utc_now())]
        if not _is_unchanged(path, _version(status)):
            return []
        files = opened(File(name, data, status.st_mtime_ns, host, is_attached))
        return [_entry(ledger, file, batch) for file in files]

    @functools.cached_property
    def _prefix(self) -> str:
        return f"{self.home.inbox}/"

    def _name(self, path: str) -> str:
        return path.removeprefix(self._prefix)

    def _arrivals(self, path: str, seen: _Seen) -> list[tuple[str, str | None]]:
        arrivals = seen.members or [(seen.upload_id, place_of(self._name(path))[0])]
        return [(upload_id, host_key(host)) for upload_id, host in arrivals]

    def _key(self, path: str) -> str:
        return os.fsencode(self._name(path)).hex()

    def _path(self, key: str) -> str:
        return self._prefix + os.fsdecode(bytes.fromhex(key))

    def _seen(self) -> dict[str, _Seen]:
        path = self.home.state / "inbox.json"
        return (
            msgspec.json.decode(path.read_bytes(), type=dict[str, _Seen]) if path.exists() else {}
        )

    def _save(self, seen: dict[str, _Seen]) -> None:
        write_atomically(self.home.state / "inbox.json", msgspec.json.encode(seen))


def _entry(ledger: Ledger, file: File, batch: str) -> Arriving:
    if file.is_packed:
        from benchledger.ingest.uploads import recognise  # queries import the inbox

        if recognise.sets_terms(file.data):  # without its host, which it must not hold back
            return Refusal(file.name, recognise.IN_AN_ARCHIVE, batch=batch, at=utc_now())
    data, of_secrets = to_store(file.data, ledger)
    if of_secrets:
        log.warning("%s: %s", file.name, of_secrets)
    return Upload(
        *(ledger.store(data), file.name, "inbox", file.host),
        is_attached=file.is_attached,
        batch=batch,
        modified_ns=file.modified_ns,
        ledger_format=FORMAT_VERSION,
        at=utc_now(),
    )


def _note_beside(path: str) -> str:
    """Cut to fit a file name, so files with long names that begin alike share a note."""
    folder, _, name = path.rpartition("/")
    return f"{folder}/{name[:60]}{REASON_SUFFIX}"


def _status(path: str) -> os.stat_result | None:
    """None once the file is gone."""
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _version(status: os.stat_result) -> str:
    """Changes whenever the file is written to or replaced."""
    return f"{status.st_ino}:{status.st_size}:{status.st_ctime_ns}"


def _is_unchanged(path: str, version: str) -> bool:
    status = _status(path)
    return status is not None and _version(status) == version


def _age_s(status: os.stat_result) -> float:
    return time.time() - status.st_mtime


def _has_writer(descriptor: int) -> bool:
    """Linux refuses a read lease on a file that is open for writing, as in a stalled copy."""
    if sys.platform == "linux":
        try:
            # A broken lease sends SIGIO, which would end this process. SIGURG is ignored.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            # Other errors mean that no lease is to be had here: SETTLE_S must do.
            return isinstance(error, BlockingIOError)
    return False
