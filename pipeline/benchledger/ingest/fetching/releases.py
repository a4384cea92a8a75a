"""The releases that a home follows, of every fetched source."""

import re
from dataclasses import dataclass

import msgspec

from benchledger.core.addresses import public_address
from benchledger.core.ledger import Evidence, Revision
from benchledger.core.settings import Release, Settings
from benchledger.source import Source
from benchledger.sources import FETCHED


@dataclass(frozen=True)
class Followed:
    """Two sources may give a release the same name, so it never goes without its source."""

    source: Source
    release: Release

    @property
    def title(self) -> str:
        return f"{self.source.title} {self.release.release}"

    @property
    def slug(self) -> str:
        return f"{self.source.name}_{self.release.slug}"

    @property
    def official_prefix(self) -> str | None:
        return self.source.releases.official_prefix if self.source.releases else None

    @property
    def document_url(self) -> str | None:
        document = self.source.releases and self.source.releases.document
        return document(self.release) if document else None

    @property
    def is_official(self) -> bool:
        if self.release.official is not None:
            return self.release.official
        name = re.sub(r"^(https://|git@)github\.com[/:]", "", self.release.repo.lower())
        return name.startswith(self.official_prefix or ())

    @property
    def round(self) -> tuple[int, int] | None:
        stem = re.escape((self.official_prefix or "_").rpartition("/")[2])
        match = re.search(rf"{stem}v(\d+)\.(\d+)", self.release.repo)
        match = match or re.search(r"v(\d+)\.(\d+)", self.release.release)
        return (int(match[1]), int(match[2])) if match else None

    def revisions(self, evidence: Evidence) -> list[Revision]:
        return [
            _without_query(entry)
            for entry in evidence.entries()
            if isinstance(entry, Revision)
            and (entry.source, entry.release) == (self.source.name, self.release.release)
        ]


def followed_releases(settings: Settings, of: Source | None = None) -> list[Followed]:
    return [
        Followed(source, release)
        for source in ([of] if of else FETCHED.values())
        for release in (source.releases.followed(settings) if source.releases else ())
    ]


def _without_query(revision: Revision) -> Revision:
    """Older versions recorded the query of a repository's address."""
    address, *rest = re.split(f"((?:#|/tree/){revision.commit}.)$", revision.tree_url)
    return msgspec.structs.replace(
        revision,
        repo=public_address(revision.repo),
        tree_url=public_address(address) + "".join(rest),
    )
