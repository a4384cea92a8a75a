"""Builds of the warehouse, from draft to published.

dbt writes a draft. Its record is the stamp that says all tests passed. Publishing moves the draft
to a folder of its own and swaps a link: renaming a file over `warehouse.duckdb` would pair it with
the write-ahead log of whoever last wrote to the old one.
"""

import shutil
from datetime import datetime
from pathlib import Path

import msgspec

from benchledger.core.errors import BenchledgerError
from benchledger.core.files import sync, write_atomically
from benchledger.core.home import Home
from benchledger.core.ledger import Ledger, Signoff, digest_entries, sent_entries
from benchledger.warehouse.project import build_version

RECORD = "build.json"
SCRATCH = "scratch.duckdb"
"""Beside the warehouse: the unpublished models, which the next build carries over."""


class PublishedRelease(msgspec.Struct):
    source: str
    name: str
    revision: str
    counts: dict[str, int]


class Contents(msgspec.Struct):
    """Enough of a build to say what changed, and to say it while a reader locks the file."""

    is_sample: bool
    counts: dict[str, int]
    failing_servers: list[str]
    rejections: dict[str, str]
    """The first problem of each rejected input, by its id."""
    warning_servers: list[str] = []
    expiries: dict[str, datetime] = {}
    """When the tests of each server that passes will have expired, in UTC."""
    unread_uploads: list[str] = []
    """The ids of those of which it holds nothing."""
    concerns: list[str] = []
    replaced_values: list[str] = []
    """Each bundled value that an upload has replaced, in words."""
    releases: list[PublishedRelease] | None = None
    """None in an older version's record."""
    own_tables: list[str] = []
    own_problems: list[str] = []
    """Why any of the user's own models and seeds is not among them."""

    def release(self, source: str, name: str) -> PublishedRelease | None:
        return next((r for r in self.releases or () if (r.source, r.name) == (source, name)), None)


class Build(msgspec.Struct):
    fingerprint: str
    built_at: datetime
    contents: Contents
    changes: list[str]
    """Against the build that was published before it."""
    version: str
    """Of the dbt project and the code that built it."""
    inputs: dict[str, str]
    """The digest of each staged store."""
    journal: tuple[int, str]
    """The count and digest of the users' entries that it reflects."""
    checksums: dict[str, str]
    """Of its databases: a user may have written to them since."""
    empty_inputs: frozenset[str] = frozenset()
    """The staged stores, and their tables as `store.table`, that had no rows."""


def read_build(folder: Path) -> Build | None:
    """None also for another version's record, which only costs a rebuild."""
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=Build)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def published_folder(home: Home) -> Path:
    return home.warehouse.resolve().parent


def published_build(home: Home) -> Build | None:
    return read_build(published_folder(home)) if home.warehouse.exists() else None


def unpublished_entries(home: Home, *, with_signoffs: bool = True) -> int:
    """Users' entries that the published warehouse does not reflect. A signoff turns no verdict."""
    build = published_build(home)
    sent = sent_entries(Ledger(home.ledger).entries())
    count, digest = build.journal if build else (0, digest_entries([]))
    if digest_entries(sent[:count]) != digest:  # another journal, such as a backup's
        return max(len(sent), 1)
    return sum(with_signoffs or not isinstance(each, Signoff) for each in sent[count:])


def is_outdated(home: Home) -> bool:
    """Another version of Benchledger built the published warehouse."""
    build = published_build(home)
    return build is None or build.version != build_version()


def discard_draft(home: Home) -> None:
    (home.draft / RECORD).unlink(missing_ok=True)  # first, so that half a draft never has a stamp
    shutil.rmtree(home.draft, ignore_errors=True)


def stamp_draft(home: Home, build: Build) -> None:
    for database in home.draft.glob("*.duckdb"):
        sync(database)
    write_atomically(home.draft / RECORD, msgspec.json.encode(build))


def publish(home: Home, keep_builds: int) -> Build:
    """Publish the draft, if there is one, and return the build that is then published."""
    with home.lock("build"):
        draft = read_build(home.draft)
        if draft:
            _swap_in(home, home.builds / f"{draft.built_at:%Y%m%dT%H%M%S%f}")
        build = published_build(home)
        if build is None or home.draft.exists():
            raise BenchledgerError("No build has passed its tests. Run the dbt models first.")
        older = sorted(set(home.builds.iterdir()) - {published_folder(home)}, reverse=True)
        for folder in older:
            (folder / SCRATCH).unlink(missing_ok=True)
        for folder in older[keep_builds - 1 :]:
            shutil.rmtree(folder, ignore_errors=True)  # an open reader keeps its file
        return build


def _swap_in(home: Home, folder: Path) -> None:
    home.builds.mkdir(exist_ok=True)
    home.draft.rename(folder)
    sync(folder)
    sync(home.builds)
    link = home.state / "next_warehouse"
    link.unlink(missing_ok=True)
    link.symlink_to((folder / home.warehouse.name).relative_to(home.root))
    # DuckDB 1.4 and older put their write-ahead log beside the link.
    home.warehouse.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    link.replace(home.warehouse)
    sync(home.root)
