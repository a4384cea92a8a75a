"""Validates and stores files whose sender is waiting for the answer: `add` and HTTP.

A file with nothing valid in it is refused. It is kept all the same if it is an archive, or about a
server or an order, as it may hold a failure; otherwise its sender still has it.
"""

import itertools
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchledger.core import http
from benchledger.core.addresses import public_address
from benchledger.core.errors import BenchledgerError, ForbiddenError, RejectedError
from benchledger.core.files import sha256
from benchledger.core.home import Home
from benchledger.core.ledger import (
    FORMAT_VERSION,
    ID_LENGTH,
    Arriving,
    Ledger,
    Refusal,
    Upload,
    first_uploads,
    utc_now,
)
from benchledger.core.limits import MAX_FILE_BYTES, check_size
from benchledger.core.output import counted, name_some
from benchledger.core.settings import Fetch
from benchledger.ingest.staging import BATCH_FILES
from benchledger.ingest.uploads.admission import Admission, Admitted
from benchledger.ingest.uploads.amendments import amendments
from benchledger.ingest.uploads.archives import opened
from benchledger.ingest.uploads.hosts import archive_stem, host_key
from benchledger.ingest.uploads.recognise import (
    ARCHIVE,
    IN_AN_ARCHIVE,
    NEEDS_ADMIN,
    READERS,
    parser_for,
    sets_terms,
)
from benchledger.ingest.uploads.secrets import to_store
from benchledger.ingest.uploads.sending import Sending, Subject
from benchledger.ingest.uploads.states import NOT_READABLE, ArrivalState
from benchledger.ingest.uploads.trees import NEVER_EVIDENCE, File, place_of, printable, walk
from benchledger.ingest.uploads.unread import holding_problem
from benchledger.reading.frames import (
    Frames,
    ParsedFile,
    Rejection,
    Row,
    describe_rejection,
    read_batch,
)
from benchledger.reading.reader import Description
from benchledger.sources import UPLOADED


@dataclass
class Receipt:
    name: str
    status: str = "refused"
    """`stored`, `duplicate` or `refused`."""
    upload_id: str | None = None
    """A refused file has one if it is recorded."""
    kind: str | None = None
    contents: str | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    archive: str | None = None
    subject: Subject | None = None
    """Of a file that is recorded. It is not shown."""


_Screen = Callable[[Frames, Receipt], None]


class Intake:
    """Not for several threads at once."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._admission = ledger, Admission(ledger)

    def receive(
        self,
        files: Sequence[File],
        sending: Sending,
        screen: _Screen | None = None,
    ) -> list[Receipt]:
        """Returns once the files are durable. `screen` may turn a receipt down before that."""
        files = [each for file in files for each in _opened(file, sending)]
        # A vendor's packing list must not rewrite the order, so it never reaches the ledger.
        barred = [file.is_packed and sets_terms(file.data) for file in files]
        others = [file for file, is_barred in zip(files, barred, strict=True) if not is_barred]
        receipts = iter(self._store(others, sending, screen))
        return [
            Receipt(file.name, problems=[IN_AN_ARCHIVE], archive=file.archive)
            if is_barred
            else next(receipts)
            for file, is_barred in zip(files, barred, strict=True)
        ]

    def _store(self, files: list[File], sending: Sending, screen: _Screen | None) -> list[Receipt]:
        cleaned = [to_store(file.data, self.ledger) for file in files]
        files = [file._replace(data=data) for file, (data, _) in zip(files, cleaned, strict=True)]
        digests = [sha256(file.data) for file in files]
        distinct = {digest: file.data for digest, file in zip(digests, files, strict=True)}
        first = first_uploads(self.ledger.entries(), distinct)
        frames = read_batch(
            (digest, data, parser_for(first.get(digest), sending.is_evidence_only))
            for digest, data in distinct.items()
        )
        if NEEDS_ADMIN in frames[Rejection]["reason"]:
            raise ForbiddenError(NEEDS_ADMIN)
        self._admission.facts.learn(frames)
        read = _read_files(frames, sending)
        receipts: list[Receipt] = []
        kept: list[tuple[Receipt, Upload]] = []
        for digest, file, (_, of_secrets) in zip(digests, files, cleaned, strict=True):
            own = replace(read[digest], sending=_of_file(sending, file))
            receipts.append(receipt := own.receipt(file))
            if screen and receipt.status == "stored":
                screen(frames, receipt)
            if receipt.status == "stored" or own.is_kept_unread(file):
                receipt.upload_id = self.ledger.store(file.data)[:ID_LENGTH]
                receipt.notes += [of_secrets] if of_secrets else []
                kept.append((receipt, own.entry(file)))
        may_release = sending.attach and not sending.is_evidence_only
        admitted = self._admission.admit([entry for _, entry in kept], may_release)
        latest = {(entry.sha256, entry.host): entry for _, entry in kept}
        states = {key: self._admission.state(entry) for key, entry in latest.items()}
        amended = amendments(self.ledger, frames, distinct.keys() - first.keys())
        reviews = [each.review(frames, Home(self.ledger.root.parent)) for each in READERS.values()]
        for (receipt, entry), outcome in zip(kept, admitted, strict=True):
            receipt.notes += [
                note for of in (amended, *reviews) for note in of.get(entry.sha256, ())
            ]
            state = states[entry.sha256, entry.host]
            _complete(receipt, entry, outcome, state, read[entry.sha256].holds_back)
        return receipts

    def refuse(
        self, name: str, reason: str, sending: Sending, modified_ns: int | None = None
    ) -> Receipt:
        """For a file whose bytes cannot be stored. It counts against its host all the same."""
        receipt = Receipt(name, problems=[reason])
        if (sending.host or archive_stem(name)) and sending.keeps_unread and not sending.attach:
            entry = Refusal(
                *(name, reason, sending.host, sending.route),
                batch=sending.batch,
                modified_ns=modified_ns,
                at=utc_now(),
            )
            [outcome] = self._admission.admit([entry])
            receipt.upload_id = entry.id
            _complete(receipt, entry, outcome, self._admission.state(entry), holds_back=True)
        return receipt

    def add(self, places: Iterable[str], policy: Fetch, sending: Sending) -> Iterator[Receipt]:
        """Files, folders and URLs, in parts that are bounded in count and in bytes."""
        part: list[File] = []
        size_bytes = 0
        for place, below in itertools.chain.from_iterable(map(_expand, places)):
            host, is_attached = (None, False) if sending.host else place_of(below)
            name = printable(public_address(place) if "://" in place else place)
            modified_ns = None if _is_url(place) else _modified_ns(place)
            try:
                data = http.get(place, policy).body if _is_url(place) else _read(place)
            except BenchledgerError as error:
                if isinstance(error, RejectedError) and not _is_url(place):
                    own = _of_file(sending, File(name, b"", None, host, is_attached))
                    yield self.refuse(name, str(error), own, modified_ns)
                else:
                    yield Receipt(name, problems=[str(error)])
                continue
            files = _opened(File(name, data, modified_ns, host, is_attached), sending)
            part += files
            size_bytes += sum(len(each.data) for each in files)
            if len(part) >= BATCH_FILES or size_bytes > MAX_FILE_BYTES // 4:
                yield from self.receive(part, sending)
                part, size_bytes = [], 0
        if part:
            yield from self.receive(part, sending)


@dataclass
class _Read:
    """One file's bytes, as they were read."""

    row: Row
    sending: Sending
    rejections: list[Row] = field(default_factory=list)
    describe: Callable[[str | None], Description] | None = None

    @property
    def holds_back(self) -> bool:
        return holding_problem(self.row, self.rejections) is not None

    def is_kept_unread(self, file: File) -> bool:
        source = UPLOADED.get(self.row["source"])
        matters = self.sending.host or self.row["named_hosts"] or (source and source.promises_hosts)
        matters = matters or self.row["kind"] == ARCHIVE or archive_stem(file.name)
        return bool(matters and self.sending.keeps_unread and not self.row["valid_rows"])

    @property
    def takes_a_date(self) -> bool:
        source = UPLOADED.get(self.row["source"])
        return not self.row["valid_rows"] or bool(source and source.judges_hosts)

    def receipt(self, file: File) -> Receipt:
        described = self.describe(self.sending.host) if self.describe else Description("")
        count, notes = self.row["valid_rows"], [self.row["warning"], *described.notes]
        if count and self.sending.attach:
            notes.append("it is evidence, so what can be read of it counts as usual")
        if count and self.sending.tested_at and not self.takes_a_date:
            notes.append("only a GPU test takes a time, so the one given is not used")
        elif count and self.sending.tested_at and not self.row["can_recur"]:
            notes.append("it has a date of its own, which stays unless it is doubtful")
        return Receipt(
            file.name,
            status="stored" if count else "refused",
            kind=self.row["kind"],
            contents=described.contents or counted(count, "row"),
            problems=list(dict.fromkeys(map(describe_rejection, self.rejections))),
            notes=list(filter(None, notes)),
            archive=file.archive,
        )

    def entry(self, file: File) -> Upload:
        sending = self.sending
        return Upload(
            *(self.row["sha256"], file.name, sending.route, sending.host, sending.labels),
            tested_at=sending.tested_at if self.takes_a_date else None,
            batch=sending.batch,
            modified_ns=file.modified_ns,
            is_attached=sending.attach,
            is_evidence_only=sending.is_evidence_only,
            ledger_format=FORMAT_VERSION,
            at=utc_now(),
        )


def _opened(file: File, sending: Sending) -> list[File]:
    if file.archive or not sending.keeps_unread:
        return [file]
    return opened(file._replace(is_attached=file.is_attached or sending.attach))


def _of_file(sending: Sending, file: File) -> Sending:
    if not file.host:
        return sending
    return replace(sending, host=file.host, attach=file.is_attached or sending.attach)


def _read_files(frames: Frames, sending: Sending) -> dict[str, _Read]:
    """By SHA-256."""
    read = {row["sha256"]: _Read(row, sending) for row in frames[ParsedFile].iter_rows(named=True)}
    for rejection in frames[Rejection].sort("source_row").iter_rows(named=True):
        read[rejection["sha256"]].rejections.append(rejection)
    for reader in READERS.values():
        for digest, describe in reader.describe(frames, sending.labels).items():
            read[digest].describe = describe
    return read


def _complete(
    receipt: Receipt,
    entry: Arriving,
    admitted: Admitted | None,
    state: ArrivalState,
    holds_back: bool,
) -> None:
    """Tells the sender what the journal made of the file."""
    # A test that was read is its given host's alone, even if it calls itself `ubuntu`.
    others = (state.open_hosts if holds_back else ()) if entry.host else state.hosts
    receipt.subject = Subject(entry.id, entry.host, (*others, *filter(None, [state.possible_host])))
    if state.is_attached or (state.entry.is_attached and not state.open_hosts):
        if receipt.status == "refused":
            receipt.status, receipt.kind = "stored", "attachment"
            receipt.contents = f"kept for {state.entry.host or 'its server'}"
        else:
            receipt.notes += receipt.problems
        receipt.problems = []
    if not admitted:
        receipt.status = "duplicate" if receipt.status == "stored" else receipt.status
    elif admitted.entry.is_repeat:
        note = "the same bytes came before, so this counts as another test"
        if isinstance(admitted.entry, Upload) and admitted.entry.tested_at is None:
            note += "; as it may be a copy, it ends no finding unless --tested-at dates it"
        receipt.notes.append(note)
    receipt.notes += admitted.changes if admitted else ()
    identity = receipt.upload_id
    if state.is_retracted:
        receipt.notes.append(f"it is retracted; `retract {identity} --undo` restores it")
    elif holds_back and state.open_hosts:
        hosts = name_some(list({host_key(each): each for each in state.open_hosts}.values()))
        attach = " or added with --attach" if isinstance(state.entry, Upload) else ""
        if state.entry.is_attached:
            receipt.notes.append(
                "it is evidence and may hold a failure, so attaching is not enough"
            )
            attach = " or an operator adds it with --attach once more"
        receipt.notes.append(
            f"it blocks the acceptance of {hosts} until it is retracted"
            f" (`retract {identity}`){attach}"
        )
    elif state.possible_host:
        receipt.notes.append(
            f"if {name_some([state.possible_host])} is a server, this blocks its acceptance until"
            f" `retract {identity}`"
        )
    elif receipt.status == "refused":
        receipt.notes.append(f"it counts against what it is about until `retract {identity}`")


def _is_url(place: str) -> bool:
    return re.match(r"https?://", place, re.IGNORECASE) is not None


def _expand(place: str) -> list[tuple[str, str]]:
    """Each file, with its path from the given folder's own name down."""
    # Path.is_dir raises for a path that may not be searched, which `_read` refuses by name.
    if _is_url(place) or not os.path.isdir(place):  # noqa: PTH112
        return [(place, "")]
    folder = Path(place)
    top = folder.resolve().name
    paths = map(Path, walk(folder, NEVER_EVIDENCE))
    return [(str(each), f"{top}/{each.relative_to(folder)}") for each in paths] or [(place, "")]


def _modified_ns(place: str) -> int | None:
    """None for a pipe, whose time says nothing of what flows through it."""
    try:
        status = Path(place).stat()
    except OSError:
        return None
    return status.st_mtime_ns if stat.S_ISREG(status.st_mode) else None


def _read(place: str) -> bytes:
    """A `RejectedError` is for a file that exists, but cannot be stored."""
    try:
        check_size(Path(place).stat().st_size)
        with Path(place).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size until it is read
    except PermissionError as error:
        raise RejectedError(NOT_READABLE) from error
    except IsADirectoryError as error:
        if Path(place).is_symlink():
            raise RejectedError("it is a link to a folder; add that folder by itself") from error
        raise BenchledgerError("the folder holds no files") from error
    except OSError as error:
        raise BenchledgerError(f"it cannot be read: {error.strerror}") from error
    check_size(len(data))
    return data
