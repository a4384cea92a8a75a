"""The inbox folder. A file leaves it only once it is in the ledger and was read without fault."""

import contextlib
import fcntl
import fnmatch
import functools
import logging
import os
import re
import signal
import stat
import sys
import time
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from benchledger.core.errors import RejectedError
from benchledger.core.files import wait_together, write_atomically
from benchledger.core.home import Home
from benchledger.core.ledger import (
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
from benchledger.ingest.uploads.api_keys import to_store
from benchledger.ingest.uploads.standing import NOT_READABLE, host_key

log = logging.getLogger(__name__)

SETTLE_S = 2.0
# NFS may refuse leases on any file, so a refusal holds a file back only this long.
STALLED_COPY_S = 3600
HOSTS_FOLDER = "hosts"
"""A file in `inbox/hosts/NAME/` is from the server NAME."""
ATTACHMENTS_FOLDER = "attachments"
"""A file in `inbox/hosts/NAME/attachments/` is kept for that server, as with `add --attach`."""
REASON_SUFFIX = ".rejected.txt"
LITTER = (
    *(".*", "~*", "*~", "#*#", "*.sw?", "*.bak", "thumbs.db", "desktop.ini", "__macosx"),
    "lost+found",
    *("*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload", "*:zone.identifier"),
    *("mlperf_log_accuracy.json", "mlperf_log_trace.json"),  # LoadGen leaves them beside its logs
    f"*{REASON_SUFFIX}",
)
_LITTER = re.compile("|".join(map(fnmatch.translate, LITTER)), re.IGNORECASE)


def is_litter(name: str) -> bool:
    return _LITTER.match(name) is not None


def walk(folder: Path) -> Iterator[Path]:
    """The files below a folder, in order, without editors' and browsers' leftovers."""
    return map(Path, _walk(folder))


def _walk(folder: Path) -> Iterator[str]:
    """A folder that may not be listed stands for its files, so that it is refused by name."""
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield from (f"{parent}/{name}" for name in sorted(names) if not is_litter(name))
    yield from (each.filename for each in errors if isinstance(each, PermissionError))


def printable(name: str) -> str:
    """A file name may be any bytes."""
    return name.encode(errors="replace").decode()


class _Seen(msgspec.Struct, array_like=True):
    version: str
    upload_id: str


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
            ledger, seen, batch = Ledger(self.home.ledger), self._seen(), new_batch()
            entries: list[Arriving] = []
            for count, (path, status) in enumerate(waiting.items()):
                if count and count % 1000 == 0:
                    log.info("Storing the inbox: %d of %d files", count, len(waiting))
                if entry := self._store(ledger, path, status, batch):
                    seen[self._key(path)] = _Seen(_version(status), entry.id)
                    entries.append(entry)
            admitted = Admission(ledger).admit(entries)
            self._save(seen)
            return sum(each is not None for each in admitted)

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
                    elif problems.get(self._arrival(path, seen)) == []:
                        Path(path).unlink(missing_ok=True)
                        del remaining[key]

            wait_together(remove_if_clean, list(paths), SYNC_THREADS)
            notes: dict[str, list[str]] = {_note_beside(path): [] for path in paths.values()}
            for key, seen in remaining.items():
                if reasons := problems.get(self._arrival(paths[key], seen)):
                    heading = f"Upload {seen.upload_id}: {printable(self._name(paths[key]))}"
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
                if self._arrival(path, seen) in withdrawn and _is_unchanged(path, seen.version):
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
            for path in _walk(self.home.inbox)
            if (status := _status(path)) and _version(status) != versions.get(self._key(path))
        }

    def _store(
        self, ledger: Ledger, path: str, status: os.stat_result, batch: str
    ) -> Arriving | None:
        """None for a file that is still being written, or is no longer as `status` found it."""
        name = printable(self._name(path))
        host, is_attached = _host_of(name), _is_attachment(name)
        stamped: dict[str, Any] = {"batch": batch, "modified_ns": status.st_mtime_ns}
        if not _is_unchanged(path, _version(status)):
            return None
        try:
            if stat.S_ISDIR(status.st_mode):
                raise RejectedError("the folder is not readable")
            if not stat.S_ISREG(status.st_mode):
                raise RejectedError("it is a link or a special file; copy the file itself")
            with open(path, "rb", buffering=0) as file:
                if _age_s(status) < STALLED_COPY_S and _has_writer(file.fileno()):
                    return None
                check_size(status.st_size)
                data = file.read()
        except FileNotFoundError:
            return None
        except (RejectedError, PermissionError) as error:
            reason = str(error) if isinstance(error, RejectedError) else NOT_READABLE
            return Refusal(name, reason, host, is_attached=is_attached, **stamped, at=utc_now())
        if not _is_unchanged(path, _version(status)):
            return None
        data, of_keys = to_store(data, ledger)
        if of_keys:
            log.warning("%s: %s", name, of_keys)
        digest = ledger.store(data)
        return Upload(digest, name, "inbox", host, is_attached=is_attached, **stamped, at=utc_now())

    @functools.cached_property
    def _prefix(self) -> str:
        return f"{self.home.inbox}/"

    def _name(self, path: str) -> str:
        return path.removeprefix(self._prefix)

    def _arrival(self, path: str, seen: _Seen) -> tuple[str, str | None]:
        return seen.upload_id, host_key(_host_of(printable(self._name(path))))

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


def _host_of(name: str) -> str | None:
    folders = name.split("/")[:-1]
    if len(folders) > 1 and folders[0].lower() == HOSTS_FOLDER:
        return folders[1].strip() or None
    return None


def _is_attachment(name: str) -> bool:
    return _host_of(name) is not None and name.lower().split("/")[:-1][2:3] == [ATTACHMENTS_FOLDER]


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
