"""Staged Parquet: one folder per source, one file per table, replaced as a whole.

Files that this version of the parsers has staged are not parsed again.
"""

import functools
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import polars as pl

from benchledger.errors import BenchledgerError
from benchledger.files import digest_files, sha256, sync, write_atomically
from benchledger.home import Home
from benchledger.ledger import Evidence
from benchledger.reading.frames import (
    Frame,
    ParsedFile,
    Parser,
    Rejection,
    Row,
    read_batch,
    table_name,
    to_frame,
)
from benchledger.warehouse.project import project_digest

log = logging.getLogger(__name__)
BATCH_FILES = 1000
STORES = MLPERF_STORE, UPLOADS_STORE = ("mlperf", "uploads")


class StagedState(msgspec.Struct):
    code_version: str
    digest: str
    """Changes exactly when the staged tables may differ."""
    row_counts: dict[str, int]
    files_parsed: int = 0
    """By the call that returned this state."""


@functools.cache
def code_version() -> str:
    """Any change to the library counts as a new parser version, so nobody has to bump one."""
    return digest_files(Path(__file__).parent.rglob("*.py"))


def fingerprint(home: Home) -> str:
    """Of all that a build depends on: staged evidence, retractions, thresholds and dbt files."""
    digests = [project_digest()]
    for name in STORES:
        state = Store(home, name).state()
        if state is None:
            raise BenchledgerError(f"The {name} evidence is not staged yet. Run the whole job.")
        digests.append(state.digest)
    return sha256(" ".join(digests).encode())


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
            if self.state() is None:
                return to_frame(model, [])
            return pl.read_parquet(self.path(model), glob=False)

    def state(self) -> StagedState | None:
        """None unless this version of the code staged the folder."""
        marker = self.folder / "state.json"
        if not marker.exists():
            return None
        state = msgspec.json.decode(marker.read_bytes(), type=StagedState)
        return state if state.code_version == code_version() else None

    def stage(
        self,
        evidence: Evidence,
        files: Mapping[str, Parser],
        models: Sequence[type[Frame]],
        facts: Mapping[type[Frame], Sequence[Row]],
    ) -> StagedState:
        """Make the store hold the rows of `files` (by SHA-256) under `models`, and the `facts`."""
        with self.home.lock(f"stage_{self.name}"):
            content = msgspec.json.encode([code_version(), sorted(files), *facts.values()])
            previous = self.state()
            if previous and previous.digest == sha256(content):
                return previous

            draft = self.home.staged / f".{self.name}.draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            new = sorted(files.keys() - set(self.read(ParsedFile)["sha256"]))
            parts = self._parse(evidence, {digest: files[digest] for digest in new}, draft)
            tables = {model: to_frame(model, rows).lazy() for model, rows in facts.items()}
            from_files: list[type[Frame]] = [*models, ParsedFile, Rejection]
            for model in from_files:
                paths = ([self.path(model)] if previous else []) + parts.get(model, [])
                scans = [pl.scan_parquet(path, glob=False) for path in paths]
                rows = pl.concat(scans) if scans else to_frame(model, []).lazy()
                tables[model] = rows.filter(pl.col("sha256").is_in(list(files)))

            state = StagedState(code_version(), sha256(content), {})
            self._replace(tables, state, draft)
            return msgspec.structs.replace(state, files_parsed=len(new))

    def _parse(
        self, evidence: Evidence, files: Mapping[str, Parser], draft: Path
    ) -> dict[type[Frame], list[Path]]:
        """Each batch goes to disk, so memory does not grow with the number of files."""
        parts: dict[type[Frame], list[Path]] = {}
        digests = list(files)
        for start in range(0, len(digests), BATCH_FILES):
            batch = digests[start : start + BATCH_FILES]
            log.info(
                "Reading new files for %s: %d of %d", self.name, start + len(batch), len(digests)
            )
            frames = read_batch((digest, evidence.read(digest), files[digest]) for digest in batch)
            for model, frame in frames.items():
                path = draft / f"{table_name(model)}.{start}.part"
                frame.write_parquet(path, compression="lz4", statistics=False)
                parts.setdefault(model, []).append(path)
        return parts

    def _replace(
        self, tables: Mapping[type[Frame], pl.LazyFrame], state: StagedState, draft: Path
    ) -> None:
        ready = draft / "ready"
        ready.mkdir()
        for model, table in tables.items():
            path = ready / self.path(model).name
            table.sink_parquet(path, compression="lz4")
            sync(path)
            count = pl.scan_parquet(path, glob=False).select(pl.len()).collect().item()
            state.row_counts[table_name(model)] = count
        write_atomically(ready / "state.json", msgspec.json.encode(state))
        # Killed between the renames, the store is missing, and the next run stages it anew.
        with self.home.lock("build"), self.home.lock("swap"):
            if self.folder.exists():
                self.folder.rename(draft / "replaced")
            ready.rename(self.folder)
        shutil.rmtree(draft)
