"""The ledger: immutable, content-addressed bytes and a journal of how they arrived.

    FORMAT                 the format version
    journal.jsonl          one entry a line, only ever appended to
    blobs/ab/<sha256>.zst  the original bytes, compressed

A blob is durable before an entry names it, and an entry counts once its newline is written.
Only its owner may enter the folder.
"""

import contextlib
import errno
import functools
import os
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import msgspec
import zstandard

from benchledger.core.errors import BenchledgerError
from benchledger.core.files import sha256, sync, wait_together, write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock

# The formats share a layout, and each only adds to the last. But a reader of format 1 would take an
# order for a table of chips, one of format 2 a repeated test for its first arrival, and one of
# format 3 would let an attachment hide a failure.
FORMAT_VERSION = 4
READABLE_FORMATS = ("1", "2", "3", "4")
ID_LENGTH = 16
SYNC_THREADS = 16


def utc_now() -> datetime:
    """Times are UTC without a zone, in the ledger as in the warehouse."""
    return datetime.now(UTC).replace(tzinfo=None)


def new_batch() -> str:
    return os.urandom(6).hex()


class _Entry(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag=str.lower):
    """A new field needs a default, so that the digest of older entries stays as it was."""

    at: datetime


class Labels(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a sender says of a benchmark file, which names none of it."""

    chip: str | None = None
    accelerators: int | None = None
    model: str | None = None
    precision: str | None = None


NO_LABELS = Labels()


class _Arrival(_Entry, frozen=True, kw_only=True):
    batch: str | None = None
    """Shared by the files of one `add`, collection or request. Formats 1 and 2 have none."""
    modified_ns: int | None = None
    """The file's modification time, where it came from a disk."""
    is_repeat: bool = False
    """A new test, whose bytes have come from this host before."""
    is_attached: bool = False
    """Kept for its host. `uploads/states.py` says when it then holds nothing back."""


class Upload(_Arrival, frozen=True):
    """A user's file arrived. `uploads/admission.py` says when the same bytes arrive again."""

    sha256: str
    name: str
    route: str
    host: str | None = None
    labels: Labels = NO_LABELS
    tested_at: datetime | None = None
    is_evidence_only: bool = False
    """It came with the upload token, which sets no terms and corrects nothing that is stored."""
    is_released: bool = False
    """An operator attached it once more, after the first time had left it holding its host back."""
    ledger_format: int = 3
    """The format that it was written in, or 3 for any up to that."""

    @property
    def id(self) -> str:
        return self.sha256[:ID_LENGTH]


class Refusal(_Arrival, frozen=True):
    """A file could not be stored, so only the reason is kept."""

    name: str
    reason: str
    host: str | None = None
    route: str = "inbox"

    @property
    def id(self) -> str:
        # In the inbox the host is part of the name.
        host = "" if self.route == "inbox" else f"\0{self.host}".lower()
        return sha256(f"{self.name}\0{self.reason}{host}".encode())[:ID_LENGTH]


class Sighting(_Entry, frozen=True):
    """A duplicate came as a file not seen before, which must never pass for a new test later."""

    upload_id: str
    name: str
    modified_ns: int
    host: str | None = None


class Retraction(_Entry, frozen=True):
    """An upload, report, run, waiver or retirement was withdrawn, or with `undo` restored."""

    target_id: str
    reason: str
    undo: bool = False
    host: str | None = None
    """For an upload that is withdrawn from this host alone."""
    upload_ids: tuple[str, ...] = ()
    """For a report or a run: the uploads that hold it."""


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """A finding as it was published when a person waived it."""

    gpu_index: int | None
    evidence_id: str | None
    outcome: str
    order_name: str | None
    term: str | None = None
    """What an order or a setting demanded then."""


class Waiver(_Entry, frozen=True):
    """A person accepted what one rule found of one server."""

    host: str
    rule: str
    reason: str
    by: str
    covers: tuple[Finding, ...]

    @property
    def id(self) -> str:
        parts = "waiver", self.at.isoformat(), self.host, self.rule, self.by
        return sha256("\0".join(parts).encode())[:ID_LENGTH]


class Retirement(_Entry, frozen=True):
    """A server was taken out of service."""

    host: str
    reason: str

    @property
    def id(self) -> str:
        return sha256(f"retirement\0{self.at.isoformat()}\0{self.host}".encode())[:ID_LENGTH]


class SignedServer(msgspec.Struct, frozen=True, omit_defaults=True):
    server_name: str
    status: str
    gpu_ids: tuple[str, ...]
    share_of_peak_pct: float | None
    """Of its slowest GPU."""
    busbw_gb_per_s: float | None
    terms: dict[str, str | int | float] | None = None
    """What the order demanded of it. Format 3 has that only in the signature's record."""


class Signoff(_Entry, frozen=True):
    """A person accepted an order."""

    order_name: str
    by: str
    dossier_sha256: str
    record_sha256: str
    """A blob of JSON: the checklist, thresholds, serials, waivers and retractions as they stood."""
    servers: tuple[SignedServer, ...]
    reason: str | None = None
    """Why it takes cards that stand signed in another order."""

    @property
    def id(self) -> str:
        return self.dossier_sha256[:ID_LENGTH]


class Revision(_Entry, frozen=True):
    """A release's ref was found at a commit."""

    release: str
    repo: str
    commit: str
    tree_url: str
    readable: bool
    summary_name: str | None = None
    summary_sha256: str | None = None
    manifest_sha256: str | None = None
    """A blob of JSON, `{path: [git object id, sha256]}`, for the commit's evidence files."""
    source: str = "mlperf"
    """Two suites may give a release the same name."""
    evidence_rules: int = 1
    """The version of the rules by which the manifest's files were chosen."""


Arriving = Upload | Refusal
Entry = Upload | Refusal | Sighting | Retraction | Waiver | Retirement | Signoff | Revision
Manifest = dict[str, tuple[str, str]]
_ENTRY_DECODER: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)


class Evidence(Protocol):
    """What staging reads: the ledger, or the bundled sample in its place."""

    def entries(self) -> list[Entry]: ...

    def read(self, digest: str) -> bytes: ...


def read_manifest(evidence: Evidence, digest: str) -> Manifest:
    return msgspec.json.decode(evidence.read(digest), type=Manifest)


def sent_entries(entries: Sequence[Entry]) -> list[Entry]:
    """What users did that a build must reflect: not what was fetched, and no duplicate."""
    return [entry for entry in entries if not isinstance(entry, Revision | Sighting)]


def first_uploads(entries: Sequence[Entry], digests: Container[str]) -> dict[str, Upload]:
    """How those of the files that the journal has first came, by SHA-256."""
    uploads = (entry for entry in reversed(entries) if isinstance(entry, Upload))
    return {entry.sha256: entry for entry in uploads if entry.sha256 in digests}


def digest_entries(entries: Sequence[Entry]) -> str:
    return sha256(msgspec.json.encode(entries))


@dataclass
class Ledger:
    """Safe from several processes; each thread needs its own instance."""

    root: Path
    _entries: list[Entry] = field(default_factory=list, init=False, repr=False)
    _bytes_read: int = field(default=0, init=False, repr=False)
    _last_line: bytes = field(default=b"", init=False, repr=False)
    _is_created: bool = field(default=False, init=False, repr=False)
    _unsynced: set[str] = field(default_factory=set, init=False, repr=False)

    def __post_init__(self) -> None:
        self._compressor = zstandard.ZstdCompressor(level=1)
        self._decompressor = zstandard.ZstdDecompressor()
        found = self._format()
        if found is not None and found not in READABLE_FORMATS:
            raise BenchledgerError(
                f"The ledger in {self.root} has format {found[:20]}, and this version reads up to"
                f" format {FORMAT_VERSION}. Nothing was changed. Upgrade Benchledger."
            )

    @property
    def journal(self) -> Path:
        return self.root / "journal.jsonl"

    def store(self, data: bytes) -> str:
        """Keep the bytes and return their SHA-256. Storing them again mends a damaged copy."""
        digest = sha256(data)
        path = self._blob(digest)
        if not os.path.exists(path) or self._damage(digest):
            with self._writing():
                write_atomically(path, self._compressor.compress(data), durable=False)
        # Flushing files together is quicker than one at a time, so `append` does it.
        self._unsynced.add(path)
        return digest

    def read(self, digest: str) -> bytes:
        path = self._blob(digest)
        try:
            with open(path, "rb", buffering=0) as blob:
                data = self._decompressor.decompressobj().decompress(blob.read())
        except (FileNotFoundError, zstandard.ZstdError):
            data = None
        if data is None or sha256(data) != digest:
            raise BenchledgerError(
                f"The blob {path} is {'damaged' if os.path.exists(path) else 'missing'}."
                " Restore it from a backup, or add the original file again."
            )
        return data

    def has_blob(self, digest: str) -> bool:
        """Whole or damaged."""
        return os.path.exists(self._blob(digest))

    def holds(self, digest: str) -> bool:
        return self._damage(digest) is None

    def append(self, entries: Sequence[Entry]) -> None:
        """Return once the entries, and the blobs stored before them, are on disk."""
        if entries:
            with self._writing():
                self._append(entries)

    @contextlib.contextmanager
    def locked(self) -> Iterator[list[Entry]]:
        """Every entry. Within the block, only this instance can append."""
        with self._writing(), self._lock:
            yield self.entries()

    @functools.cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock  # slow to import, and readers never lock

        return FileLock(self.root / "journal.lock")

    def _append(self, entries: Sequence[Entry]) -> None:
        folders = set(map(os.path.dirname, self._unsynced))
        paths = [*self._unsynced, *folders, *set(map(os.path.dirname, folders))]
        wait_together(sync, paths, SYNC_THREADS)
        self._unsynced.clear()
        with self._lock, self.journal.open("ab") as journal:
            self.entries()
            # Anything past the last newline is a killed writer's, and was never acknowledged.
            journal.truncate(self._bytes_read)
            journal.write(msgspec.json.Encoder().encode_lines(entries))
            journal.flush()
            os.fsync(journal.fileno())
        sync(self.root)

    def entries(self) -> list[Entry]:
        """Every entry, oldest first. Later calls read only what was appended since."""
        if self.journal.exists():
            with self.journal.open("rb") as journal:
                journal.seek(self._bytes_read - len(self._last_line))
                if journal.read(len(self._last_line)) != self._last_line:  # a backup was restored
                    self._entries, self._bytes_read, self._last_line = [], journal.seek(0), b""
                *lines, _unfinished = journal.read().split(b"\n")
            for line in lines:
                try:
                    self._entries.append(_ENTRY_DECODER.decode(line))
                except ValueError as error:
                    raise BenchledgerError(
                        f"Line {len(self._entries) + 1} of {self.journal} is damaged ({error})."
                        " Restore the file from a backup."
                    ) from error
                self._last_line = line + b"\n"
                self._bytes_read += len(self._last_line)
        return list(self._entries)

    def verify(self) -> tuple[int, list[str]]:
        """The number of blobs checked, and a message for each one that is damaged or missing."""
        digests = set(self._named())
        return len(digests), list(filter(None, map(self._damage, sorted(digests))))

    def _blob(self, digest: str) -> str:
        return f"{self.root}/blobs/{digest[:2]}/{digest}.zst"

    def _named(self) -> Iterator[str]:
        for entry in self.entries():
            if isinstance(entry, Upload):
                yield entry.sha256
            elif isinstance(entry, Signoff):
                yield entry.record_sha256
            elif isinstance(entry, Revision):
                yield from filter(None, (entry.summary_sha256, entry.manifest_sha256))
                if entry.manifest_sha256 and not self._damage(entry.manifest_sha256):
                    manifest = read_manifest(self, entry.manifest_sha256)
                    yield from (digest for _, digest in manifest.values())

    def _damage(self, digest: str) -> str | None:
        try:
            self.read(digest)
        except BenchledgerError as error:
            return str(error)
        return None

    def _format(self) -> str | None:
        try:
            return (self.root / "FORMAT").read_text().strip()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError as error:
            raise BenchledgerError(
                f"The ledger in {self.root} is private to its owner. Give the command as that user."
            ) from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            if not self._is_created:
                self._create()
            yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise BenchledgerError(
                f"The disk is full: free some space for {self.root}, and give the command again."
                " What was stored before is safe."
            ) from error

    def _create(self) -> None:
        """Before the first write. An older ledger needs only its marker raised."""
        self.root.mkdir(parents=True, exist_ok=True)
        # A file system may have no modes, and a folder's group may write but not change them.
        with contextlib.suppress(PermissionError):
            self.root.chmod(0o700)
        if self._format() in (None, *READABLE_FORMATS[:-1]):
            write_atomically(self.root / "FORMAT", f"{FORMAT_VERSION}\n".encode())
            sync(self.root)
            sync(self.root.parent)
        self._is_created = True
