"""What stored files are, which the journal does not record: from staging, or else by parsing."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.ledger import Ledger

if TYPE_CHECKING:
    import polars as pl

    from benchledger.reading.frames import Parser


class Facts(NamedTuple):
    is_unread: bool = False
    is_gpu_evidence: bool = False
    is_undated: bool = False
    named_hosts: Sequence[str] = ()
    needs_admin: bool = False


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
        from benchledger.reading.frames import ParsedFile, read_batch

        self.learn(Store(Home(self._ledger.root.parent), UPLOADS_STORE).read(ParsedFile))
        unstaged = (each for each in missing if each not in self._known)
        while batch := list(itertools.islice(unstaged, BATCH_FILES)):
            self.learn(read_batch(self._files(batch))[ParsedFile])

    def learn(self, files: "pl.DataFrame") -> None:
        """From rows of `ParsedFile`."""
        from benchledger.sources import UPLOADED

        for file in files.iter_rows(named=True):
            source = UPLOADED.get(file["source"])
            self._known[file["sha256"]] = Facts(
                is_unread=not (file["valid_rows"] or file["set_aside_for"]),
                is_gpu_evidence=source is not None and source.judges_hosts,
                is_undated=bool(file["can_recur"]),
                named_hosts=file["named_hosts"],
                needs_admin=source is not None and source.needs_admin,
            )

    def _files(self, digests: Iterable[str]) -> Iterator[tuple[str, bytes, "Parser"]]:
        from benchledger.ingest.uploads.recognise import parse_upload

        for digest in digests:
            with contextlib.suppress(BenchledgerError):
                yield digest, self._ledger.read(digest), parse_upload
