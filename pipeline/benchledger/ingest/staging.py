"""Staged Parquet: one store per source, one file per table, replaced as a whole.

A file that this version of its source's parsers has staged is not parsed again.
"""

import contextlib
import functools
import itertools
import logging
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import polars as pl

from benchledger.core.errors import BenchledgerError
from benchledger.core.files import digest_files, sha256, sync, wait_together, write_atomically
from benchledger.core.home import Home
from benchledger.core.installation import PACKAGE_DIR
from benchledger.core.ledger import SYNC_THREADS, Evidence
from benchledger.core.processes import collecting_rarely
from benchledger.ingest.parsing import parse_files
from benchledger.reading.frames import (
    Frame,
    ParsedFile,
    Parser,
    Rejection,
    Row,
    Unvalidated,
    table_name,
    to_frame,
    validate_batch,
)
from benchledger.sources import SOURCES

log = logging.getLogger(__name__)
BATCH_FILES = 1000
MOST_BATCH_FILES = 5000
BATCH_ROWS = 150_000
UPLOADS_STORE = "uploads"
"""How every upload arrived and what came of it, also of those that no source claims."""
STORES = (*SOURCES, UPLOADS_STORE)
_SHARED_BY_PARSERS = (
    "reading/*.py",
    "core/limits.py",
    "ingest/uploads/recognise.py",
    *("ingest/uploads/archives.py", "ingest/uploads/packing.py", "ingest/uploads/trees.py"),
)
_SHARED_BY_STORES = (
    *("ingest/staging.py", "ingest/*/stage.py"),
    *("ingest/uploads/journal_tables.py", "ingest/uploads/unread.py"),
)

Parts = dict[type[Frame], list[Path]]
"""Newly parsed rows, on disk."""


class StagedState(msgspec.Struct):
    code_version: str
    digest: str
    """Changes exactly when the staged tables may differ."""
    row_counts: dict[str, int]
    files_parsed: int = 0
    """By the call that returned this state."""
    journal: tuple[int, str] | None = None
    """The count and digest of the users' entries that the store reflects."""


@functools.cache
def code_version(store: str) -> str:
    """A digest of the code that reads a store's files, so that nobody has to bump a version."""
    # Any source's new parser may claim a file that none claimed before.
    sources = SOURCES.values() if store == UPLOADS_STORE else [SOURCES[store]]
    patterns = [*_SHARED_BY_PARSERS, *_SHARED_BY_STORES]
    for source in sources:
        patterns += [f"{source.package.replace('.', '/')}/**/*.py", *source.borrows]
    files = {path for pattern in patterns for path in PACKAGE_DIR.glob(pattern)}
    return digest_files(files)


def staged_inputs(home: Home) -> dict[str, str]:
    """A digest of each store: with the dbt project, all that a build depends on."""
    digests = {}
    for name in STORES:
        state = Store(home, name).state()
        if state is None:
            raise BenchledgerError(f"The {name} evidence is not staged yet. Run the whole job.")
        digests[name] = state.digest
    return digests


def empty_inputs(home: Home) -> frozenset[str]:
    """The stores without rows, and the tables without, as `store.table`."""
    counts = {name: state.row_counts for name in STORES if (state := Store(home, name).state())}
    tables = (f"{name}.{t}" for name, own in counts.items() for t, rows in own.items() if not rows)
    return frozenset([*tables, *(name for name, own in counts.items() if not any(own.values()))])


@contextlib.contextmanager
def parsed_parts(
    home: Home, name: str, files: Iterable[tuple[str, bytes, Parser]], count: int
) -> Iterator[Parts]:
    """Each batch goes to disk, so memory does not grow with the number of files."""
    folder = home.staged / f".{name}.parts"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    parts: Parts = {}
    done = 0
    with collecting_rarely(), contextlib.closing(parse_files(files, count)) as parsed:
        while batch := _next_batch(parsed):
            for model, frame in validate_batch(batch).items():
                path = folder / f"{table_name(model)}.{done}.part"
                frame.write_parquet(path, compression="lz4", statistics=False)
                parts.setdefault(model, []).append(path)
            done += len(batch)
            batch.clear()  # or two batches would be held at once
            log.info("Reading new files for %s: %d of %d", name, done, count)
        yield parts
    shutil.rmtree(folder)


def _next_batch(files: Iterator[Unvalidated]) -> list[Unvalidated]:
    """As many as memory allows, since most of a pandera call's cost is fixed."""
    batch, rows = [], 0
    for file in itertools.islice(files, MOST_BATCH_FILES):
        batch.append(file)
        if (rows := rows + sum(map(len, file.records.values()))) >= BATCH_ROWS:
            break
    return batch


def scan(model: type[Frame], paths: Sequence[Path]) -> pl.LazyFrame:
    scans = [pl.scan_parquet(path, glob=False) for path in paths]
    return pl.concat(scans) if scans else to_frame(model, []).lazy()


@dataclass(frozen=True)
class Store:
    home: Home
    name: str

    @property
    def folder(self) -> Path:
        return self.home.staged / self.name

    def path(self, model: type[Frame]) -> Path:
        return self.folder / f"{table_name(model)}.parquet"

    def read(self, model: type[Frame]) -> pl.DataFrame:
        with self.home.lock("swap"):
            return scan(model, [self.path(model)] if self.state() else []).collect()

    def state(self) -> StagedState | None:
        """None unless this version of the code staged the folder."""
        marker = self.folder / "state.json"
        if not marker.exists():
            return None
        state = msgspec.json.decode(marker.read_bytes(), type=StagedState)
        return state if state.code_version == code_version(self.name) else None

    def discard(self) -> None:
        with self.home.lock(f"stage_{self.name}"), self.home.lock("build"), self.home.lock("swap"):
            (self.folder / "state.json").unlink(missing_ok=True)

    def digest(self, *content: object) -> str:
        return sha256(msgspec.json.encode([code_version(self.name), *content], order="sorted"))

    def stage(
        self,
        evidence: Evidence,
        files: Mapping[str, Parser],
        models: Sequence[type[Frame]],
        facts: Mapping[type[Frame], Sequence[Row]],
    ) -> StagedState:
        """Make the store hold the rows of `files` (by SHA-256) under `models`, and the `facts`."""
        with self.home.lock(f"stage_{self.name}"):
            digest = self.digest(sorted(files), *facts.values())
            if (previous := self.state()) and previous.digest == digest:
                return previous
            new = sorted(files.keys() - set(self.read(ParsedFile)["sha256"]))
            contents = ((each, evidence.read(each), files[each]) for each in new)
            with parsed_parts(self.home, self.name, contents, len(new)) as parts:
                tables = self.merged(models, files.keys() - set(new), new, parts)
                tables |= {model: to_frame(model, rows).lazy() for model, rows in facts.items()}
                return msgspec.structs.replace(self.replace(tables, digest), files_parsed=len(new))

    def merged(
        self,
        models: Sequence[type[Frame]],
        kept: Collection[str],
        new: Collection[str],
        parts: Parts,
    ) -> dict[type[Frame], pl.LazyFrame]:
        """The rows of the `kept` files from the store, and those of the `new` ones from `parts`."""
        from_files: list[type[Frame]] = [*models, ParsedFile, Rejection]
        # Far fewer than those that are kept, and most often none.
        dropped = set(self.read(ParsedFile)["sha256"].to_list()).difference(kept)
        is_kept = ~pl.col("sha256").is_in(list(dropped)) if dropped else pl.lit(True)
        is_new = pl.col("sha256").is_in(list(new))
        return {
            model: pl.concat(
                [
                    scan(model, [self.path(model)] if kept else []).filter(is_kept),
                    scan(model, parts.get(model, []) if new else []).filter(is_new),
                ]
            )
            for model in from_files
        }

    def replace(
        self,
        tables: Mapping[type[Frame], pl.LazyFrame],
        digest: str,
        journal: tuple[int, str] | None = None,
    ) -> StagedState:
        state = StagedState(code_version(self.name), digest, {}, journal=journal)
        draft = self.home.staged / f".{self.name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        ready = draft / "ready"
        ready.mkdir(parents=True)
        paths = {model: ready / f"{table_name(model)}.parquet" for model in tables}
        for model, table in tables.items():
            table.sink_parquet(paths[model], compression="lz4")
            count = pl.scan_parquet(paths[model], glob=False).select(pl.len()).collect().item()
            state.row_counts[table_name(model)] = count
        wait_together(sync, list(paths.values()), SYNC_THREADS)
        write_atomically(ready / "state.json", msgspec.json.encode(state))
        # Killed between the renames, the store is missing, and the next run stages it anew.
        with self.home.lock("build"), self.home.lock("swap"):
            if self.folder.exists():
                self.folder.rename(draft / "replaced")
            ready.rename(self.folder)
        shutil.rmtree(draft)
        return state
