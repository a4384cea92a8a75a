"""Validates and stores files whose sender is waiting for the answer: `add` and HTTP.

A file with nothing valid in it is refused and not stored: its sender still has it, and is told why.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchledger import http
from benchledger.burnin.schema import Report
from benchledger.errors import BenchledgerError, RejectedError, UsageError
from benchledger.files import sha256
from benchledger.ledger import ID_LENGTH, Ledger, Retraction, Upload, utc_now
from benchledger.limits import MAX_FILE_BYTES, check_size
from benchledger.reading.frames import Frames, ParsedFile, Rejection, describe_rejection, read_batch
from benchledger.settings import Fetch
from benchledger.staging import BATCH_FILES
from benchledger.uploads.inbox import printable, walk
from benchledger.uploads.recognise import parse_upload


@dataclass
class Receipt:
    name: str
    status: str = "refused"
    """`stored`, `duplicate` or `refused`."""
    upload_id: str | None = None
    kind: str | None = None
    contents: str | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check_host(host: str | None) -> str | None:
    if host is not None and not (0 < len(host.strip()) <= 253 and host.isprintable()):
        raise UsageError("A host name must have 1 to 253 printable characters.")
    return host and host.strip()


class Intake:
    """Not for several threads at once."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._entries_seen = 0
        self._hosts: dict[str, str | None] = {}
        self._retracted: set[str] = set()

    def receive(
        self,
        files: list[tuple[str, bytes]],
        route: str,
        host: str | None = None,
        screen: Callable[[Frames, Receipt], None] | None = None,
    ) -> list[Receipt]:
        """Returns once the files are durable. `screen` may turn a receipt down before that."""
        digests = [sha256(data) for _, data in files]
        distinct = {digest: data for digest, (_, data) in zip(digests, files, strict=True)}
        frames = read_batch((digest, data, parse_upload) for digest, data in distinct.items())
        described = _describe(frames, host)
        self._catch_up()
        receipts: list[Receipt] = []
        uploads: dict[str, Upload] = {}
        for digest, (name, data) in zip(digests, files, strict=True):
            receipt = replace(described[digest], name=name)
            receipts.append(receipt)
            if screen and receipt.status == "stored":
                screen(frames, receipt)
            if receipt.status != "stored":
                continue
            receipt.upload_id = self.ledger.store(data)[:ID_LENGTH]
            if digest in uploads or (digest in self._hosts and host in (None, self._hosts[digest])):
                receipt.status = "duplicate"
            else:
                uploads[digest] = Upload(digest, name, route, host, at=utc_now())
            if receipt.upload_id in self._retracted:
                restore = f"it is retracted; `retract {receipt.upload_id} --undo` restores it"
                receipt.notes = [*receipt.notes, restore]
        self.ledger.append(list(uploads.values()))
        return receipts

    def add(self, places: Iterable[str], policy: Fetch, host: str | None) -> Iterator[Receipt]:
        """Files, folders and URLs, in batches that are bounded in count and in bytes."""
        batch: list[tuple[str, bytes]] = []
        size_bytes = 0
        for place in itertools.chain.from_iterable(map(_expand, places)):
            name = http.public_url(place) if _is_url(place) else printable(place)
            try:
                batch.append((name, _read(place, policy)))
            except BenchledgerError as error:
                yield Receipt(name, problems=[str(error)])
                continue
            size_bytes += len(batch[-1][1])
            if len(batch) == BATCH_FILES or size_bytes > MAX_FILE_BYTES:
                yield from self.receive(batch, "add", host)
                batch, size_bytes = [], 0
        if batch:
            yield from self.receive(batch, "add", host)

    def _catch_up(self) -> None:
        entries = self.ledger.entries()
        for entry in entries[self._entries_seen :]:
            if isinstance(entry, Upload):
                self._hosts[entry.sha256] = entry.host or self._hosts.get(entry.sha256)
            elif isinstance(entry, Retraction):
                (self._retracted.discard if entry.undo else self._retracted.add)(entry.target_id)
        self._entries_seen = len(entries)


def _describe(frames: Frames, host: str | None) -> dict[str, Receipt]:
    """A nameless receipt for each file of a batch, by SHA-256."""
    receipts = {
        file["sha256"]: Receipt(
            name="",
            status="stored" if file["valid_rows"] else "refused",
            kind=file["kind"],
            contents=f"{file['valid_rows']:,} row{'s' * (file['valid_rows'] != 1)}",
            notes=[file["warning"]] if file["warning"] else [],
        )
        for file in frames[ParsedFile].iter_rows(named=True)
    }
    for rejection in frames[Rejection].sort("source_row").iter_rows(named=True):
        receipts[rejection["sha256"]].problems.append(describe_rejection(rejection))
    for report in frames[Report].iter_rows(named=True) if Report in frames else ():
        receipt, server = receipts[report["sha256"]], host or report["hostname"]
        receipt.contents = f"{report['gpu_count']} GPUs in {server or 'an unnamed server'}"
        if server in (None, "localhost"):
            receipt.notes.append("add it again with --host NAME to say which server it is from")
    return receipts


def _is_url(place: str) -> bool:
    return re.match(r"https?://", place, re.IGNORECASE) is not None


def _expand(place: str) -> list[str]:
    is_folder = not _is_url(place) and Path(place).is_dir()
    return (list(map(str, walk(Path(place)))) if is_folder else None) or [place]


def _read(place: str, policy: Fetch) -> bytes:
    if _is_url(place):
        return http.get(place, policy).body
    try:
        check_size(Path(place).stat().st_size)
        with Path(place).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size until it is read
    except IsADirectoryError as error:
        raise RejectedError("the folder holds no files") from error
    except OSError as error:
        raise RejectedError(f"it cannot be read: {error.strerror}") from error
    check_size(len(data))
    return data
