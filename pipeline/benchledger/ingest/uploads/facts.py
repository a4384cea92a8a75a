"""What stored files are, which the journal does not record: from staging, or else by parsing."""

import contextlib
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.ledger import Ledger, first_uploads

if TYPE_CHECKING:
    from benchledger.reading.frames import Frames, Parser


class Facts(NamedTuple):
    is_unread: bool = False
    """Nothing in it is valid."""
    is_unread_evidence: bool = False
    """A reader knows it as evidence, and refuses it or reads it in part."""
    is_archive: bool = False
    is_a_test: bool = False
    is_undated: bool = False
    named_hosts: Sequence[str] = ()
    needs_admin: bool = False
    is_companion: bool = False
    """It proves nothing, and runs on any hardware can write the same bytes."""


UNSTORED = Facts(is_unread=True)
"""Of a file whose bytes could not be stored."""


class FileFacts:
    """Queries import the inbox, and so this, which leaves the parsers until they are needed."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._known: dict[str, Facts] = {}

    def __getitem__(self, digest: str) -> Facts:
        self.load([digest])
        return self._known.get(digest, Facts())  # nothing is known of a damaged blob

    def load(self, digests: Iterable[str]) -> None:
        """Many at once are far quicker than one by one."""
        missing = {each for each in digests if each not in self._known}
        if not missing:
            return
        from benchledger.ingest.staging import BATCH_FILES, UPLOADS_STORE, Store
        from benchledger.reading.frames import ParsedFile, Rejection, read_batch

        store = Store(Home(self._ledger.root.parent), UPLOADS_STORE)
        self.learn({model: store.read(model) for model in (ParsedFile, Rejection)})
        unstaged = (each for each in missing if each not in self._known)
        while batch := list(itertools.islice(unstaged, BATCH_FILES)):
            self.learn(read_batch(stored_files(self._ledger, batch)))

    def learn(self, frames: "Frames") -> None:
        from benchledger.ingest.uploads.unread import facts_of, rejections_by_file
        from benchledger.reading.frames import ParsedFile, Rejection

        rejections = rejections_by_file(frames[Rejection].iter_rows(named=True))
        for file in frames[ParsedFile].iter_rows(named=True):
            self._known[file["sha256"]] = facts_of(file, rejections.get(file["sha256"], ()))


def stored_files(ledger: Ledger, digests: Collection[str]) -> Iterator[tuple[str, bytes, "Parser"]]:
    """Each with the parser that reads it as when it first came."""
    from benchledger.ingest.uploads.recognise import parser_for

    first = first_uploads(ledger.entries(), set(digests))
    for digest in digests:
        with contextlib.suppress(BenchledgerError):  # a damaged blob is no reason to refuse
            yield digest, ledger.read(digest), parser_for(first.get(digest))
