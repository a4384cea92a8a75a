"""Validates and stores files whose sender is waiting for the answer: `add` and HTTP.

A file with nothing valid in it is refused and not stored: its sender still has it, and is told why.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from benchledger import http
from benchledger.errors import BenchledgerError, RejectedError, UsageError
from benchledger.files import sha256
from benchledger.ledger import (
    ID_LENGTH,
    NO_LABELS,
    Entry,
    Labels,
    Ledger,
    Retraction,
    Upload,
    utc_now,
)
from benchledger.limits import MAX_FILE_BYTES, check_size
from benchledger.reading.frames import Frames, ParsedFile, Rejection, describe_rejection, read_batch
from benchledger.settings import Fetch
from benchledger.staging import BATCH_FILES
from benchledger.uploads.inbox import printable, walk
from benchledger.uploads.recognise import READERS, parse_upload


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


def check_labels(
    chip: str | None, accelerators: int | str | None, model: str | None, precision: str | None
) -> Labels:
    for name, text in {"chip": chip, "model": model, "precision": precision}.items():
        if text is not None and not (0 < len(text.strip()) <= 253 and text.isprintable()):
            raise UsageError(f"A {name} must have 1 to 253 printable characters.")
    if accelerators is not None and not re.fullmatch(r"0*[1-9][0-9]{0,4}", str(accelerators)):
        raise UsageError("accelerators must be a whole number from 1 to 99999.")
    return Labels(
        chip and chip.strip(),
        None if accelerators is None else int(accelerators),
        model and model.strip(),
        precision and precision.strip(),
    )


def _stated(host: str | None, labels: Labels) -> dict[str, object]:
    """What a sender said of a file, without what was left out."""
    stated: dict[str, object] = msgspec.to_builtins(labels)
    return stated | {"host": host} if host else stated


def _changes(before: dict[str, object], now: dict[str, object]) -> list[str]:
    return [
        f"its {label} was given as {before[label]}, and is now {value}"
        for label, value in now.items()
        if before.get(label, value) != value
    ]


class Intake:
    """Not for several threads at once."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._entries_seen: list[Entry] = []
        self._stated: dict[str, dict[str, object]] = {}
        self._retracted: set[str] = set()

    def receive(
        self,
        files: list[tuple[str, bytes]],
        route: str,
        host: str | None = None,
        screen: Callable[[Frames, Receipt], None] | None = None,
        labels: Labels = NO_LABELS,
    ) -> list[Receipt]:
        """Returns once the files are durable. `screen` may turn a receipt down before that."""
        digests = [sha256(data) for _, data in files]
        distinct = {digest: data for digest, (_, data) in zip(digests, files, strict=True)}
        frames = read_batch((digest, data, parse_upload) for digest, data in distinct.items())
        described = _describe(frames, host, labels)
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
            known = self._stated.get(digest)
            if digest in uploads or (known is not None and known | _stated(host, labels) == known):
                receipt.status = "duplicate"
            else:
                uploads[digest] = Upload(digest, name, route, host, labels, at=utc_now())
                receipt.notes = [*receipt.notes, *_changes(known or {}, _stated(host, labels))]
            if receipt.upload_id in self._retracted:
                restore = f"it is retracted; `retract {receipt.upload_id} --undo` restores it"
                receipt.notes = [*receipt.notes, restore]
        self.ledger.append(list(uploads.values()))
        return receipts

    def add(
        self, places: Iterable[str], policy: Fetch, host: str | None, labels: Labels = NO_LABELS
    ) -> Iterator[Receipt]:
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
                yield from self.receive(batch, "add", host, labels=labels)
                batch, size_bytes = [], 0
        if batch:
            yield from self.receive(batch, "add", host, labels=labels)

    def _catch_up(self) -> None:
        entries = self.ledger.entries()
        if entries[: len(self._entries_seen)] != self._entries_seen:  # a backup was restored
            self._entries_seen, self._stated, self._retracted = [], {}, set()
        for entry in entries[len(self._entries_seen) :]:
            if isinstance(entry, Upload):
                self._stated.setdefault(entry.sha256, {}).update(_stated(entry.host, entry.labels))
            elif isinstance(entry, Retraction):
                (self._retracted.discard if entry.undo else self._retracted.add)(entry.target_id)
        self._entries_seen = entries


def _describe(frames: Frames, host: str | None, labels: Labels) -> dict[str, Receipt]:
    """A nameless receipt for each file of a batch, by SHA-256."""
    receipts = {
        file["sha256"]: Receipt(
            name="",
            status="stored" if file["valid_rows"] else "refused",
            kind=file["kind"],
            contents="1 row" if file["valid_rows"] == 1 else f"{file['valid_rows']:,} rows",
            notes=[file["warning"]] if file["warning"] else [],
        )
        for file in frames[ParsedFile].iter_rows(named=True)
    }
    for rejection in frames[Rejection].sort("source_row").iter_rows(named=True):
        receipts[rejection["sha256"]].problems.append(describe_rejection(rejection))
    for reader in READERS.values():
        for digest, description in reader.describe(frames, host, labels).items():
            receipts[digest].contents = description.contents
            receipts[digest].notes += description.notes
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
