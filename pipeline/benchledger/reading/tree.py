"""Which files of a repository are a source's evidence, and the tables that list them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import msgspec
import pandera.polars as pa

from benchledger.core.ledger import Manifest
from benchledger.reading.frames import FileFrame, Frame, Parsed, Parser, optional


class RevisionRow(Frame):
    """One row each time a release's ref was found at a commit, or its logs arrived."""

    release: str
    sequence: int
    revision: str = pa.Field(str_matches=r"^[0-9a-f]{40,64}$")
    repo: str
    tree_url: str
    fetched_at: datetime
    round: str = optional()
    is_official: bool
    is_excerpt: bool
    summary_name: str = optional()
    summary_sha256: str = optional()
    manifest_sha256: str = optional()

    class Config:
        name = "revisions"


class TreeFile(FileFrame):
    """One evidence file of a commit. `sha256` is the manifest's."""

    path: str
    role: str
    owner_path: str
    """What the file describes, such as a result's folder."""
    file_sha256: str

    class Config:
        name = "tree_files"


@dataclass(frozen=True)
class Paths:
    role: str
    pattern: str
    """It matches the whole path. Its first group, if it has one, is what the file describes."""
    parse: Parser
    owner: Callable[[re.Match[str]], str] = lambda match: match[1 if match.lastindex else 0]
    is_in_summary: bool = False
    """A commit's summary gives all that is read from these files, which then are not fetched."""


@dataclass(frozen=True)
class Tree:
    paths: Sequence[Paths] = ()
    result_roles: Collection[str] = ()
    """A commit with no summary, and no file of these roles, displaces no earlier one."""
    summaries: Mapping[str, Parser] = field(default_factory=dict)
    """By path. The first that a commit has is fetched, even with `logs` off."""
    version: int = 1
    """Raise it when `paths` takes more files: homes then fetch them for the commits they hold."""

    def classify(self, path: str) -> tuple[Paths, str] | None:
        """With the path of what the file describes. None if it is no evidence."""
        for each in self.paths:
            if match := re.fullmatch(each.pattern, path):
                return each, each.owner(match)
        return None

    def parse_manifest(self, data: bytes) -> Parsed:
        rows = [
            {"path": path, "role": found[0].role, "owner_path": found[1], "file_sha256": digest}
            for path, (_, digest) in msgspec.json.decode(data, type=Manifest).items()
            if (found := self.classify(path))
        ]
        return Parsed("manifest", {TreeFile: rows})
