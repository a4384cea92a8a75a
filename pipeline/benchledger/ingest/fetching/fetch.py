"""Brings one release's current revision into the ledger."""

import contextlib
import logging
import re

import msgspec

from benchledger.core.addresses import public_address
from benchledger.core.errors import SourceError
from benchledger.core.home import Home
from benchledger.core.ledger import Ledger, Manifest, Revision, read_manifest, utc_now
from benchledger.core.settings import Settings
from benchledger.ingest.fetching.document import fetch_document
from benchledger.ingest.fetching.git import GitRemote
from benchledger.ingest.fetching.github import GitHubClient
from benchledger.ingest.fetching.health import SourceHealth, load_health, save_health
from benchledger.ingest.fetching.releases import Followed, followed_releases
from benchledger.reading.frames import ParsedFile, Rejection, read_batch

log = logging.getLogger(__name__)


def fetch_release(home: Home, settings: Settings, followed: Followed) -> SourceHealth:
    """A source's failure is returned in its health, and leaves its last good revision current."""
    log.info("Checking %s", followed.title)
    with home.lock(f"fetch_{followed.slug}"):
        health = load_health(home, followed)
        try:
            if url := followed.document_url:
                health.outcome = fetch_document(Ledger(home.ledger), settings.fetch, followed, url)
            else:
                health.outcome = _Fetch(home, settings, followed).run(health)
            health.error, health.succeeded_at = None, utc_now()
        except SourceError as error:
            health.outcome, health.error = "failed", str(error)
        else:
            with contextlib.suppress(SourceError):  # a courtesy that must not spoil a good night
                health.newer_rounds = _newer_rounds(settings, followed)
        health.checked_at = utc_now()
        save_health(home, followed, health)
    return health


def _newer_rounds(settings: Settings, followed: Followed) -> list[str]:
    """Looked for once a night, with the newest official release, and only if GitHub is in use."""
    releases = followed_releases(settings, followed.source)
    latest = max((each.round for each in releases if each.is_official and each.round), default=None)
    uses_github = "github" in settings.model_fields_set or any(
        each.release.is_on_github for each in releases
    )
    is_latest = followed.is_official and followed.round == latest
    if uses_github and latest and is_latest and followed.official_prefix:
        return GitHubClient(settings).rounds_after(followed.official_prefix, latest)
    return []


class _Fetch:
    def __init__(self, home: Home, settings: Settings, followed: Followed) -> None:
        self.followed, self.tree = followed, followed.source.reader.tree
        self.release = release = followed.release
        self.ledger = Ledger(home.ledger)
        self.history = followed.revisions(self.ledger)
        self.github = GitHubClient(settings) if release.is_on_github else None
        self.url = release.repo
        if self.github:
            self.url = f"{settings.github.git_url.rstrip('/')}/{release.repo}"
        self.git = GitRemote(self.url, home.state / f"git_{followed.slug}", settings.fetch)
        self.files: dict[str, str] | None = None

    def run(self, health: SourceHealth) -> str:
        with self.git:
            if self.github:
                commit = self.github.resolve(self.release, health)
            else:
                commit = self.git.resolve(self.release.ref)
            before = self.history[-1] if self.history else None
            stored = [each for each in self.history if each.commit == commit and each.readable]
            revision = stored[-1] if stored else self._with_summary(commit)
            try:
                is_current = revision.evidence_rules >= self.tree.version
                if self.release.logs and not (revision.manifest_sha256 and is_current):
                    revision = self._with_evidence(revision)
            except SourceError as error:
                raise SourceError(f"its logs could not be fetched: {error}") from error
            finally:
                if revision.readable:
                    self._record(revision)
        if not revision.readable:
            raise SourceError(
                f"commit {commit[:8]} has no {' or '.join(self.tree.summaries) or 'summary'}, and "
                + ("no logs of results" if self.release.logs else "`logs` is off in the settings")
            )
        if before and before.commit == commit and before.readable:
            return (
                "unchanged"
                if before.manifest_sha256 == revision.manifest_sha256
                else "logs fetched"
            )
        return "new revision"

    def _with_summary(self, commit: str) -> Revision:
        revision = Revision(
            self.release.release,
            public_address(self.release.repo),
            commit,
            self._tree_url(commit),
            readable=False,
            source=self.followed.source.name,
            at=utc_now(),
        )
        names = self.tree.summaries
        summary = self.github.summary(self.release.repo, commit, names) if self.github else None
        # A 404 from a file server is no proof that a commit has no summary; its tree is.
        if summary is None and (self.release.logs or not self.github):
            files = self._list_files(commit)
            if name := next((name for name in names if name in files), None):
                summary = name, next(self.git.read_blobs([files[name]]))[1]
        if summary is None:
            return revision
        name, data = summary
        digest = self.ledger.store(data)
        frames = read_batch([(digest, data, names[name])])
        readable = frames[ParsedFile]["valid_rows"][0] > 0
        revision = msgspec.structs.replace(
            revision, readable=readable, summary_name=name, summary_sha256=digest
        )
        if not readable:
            self._record(revision)
            reason = frames[Rejection]["reason"][0]
            raise SourceError(f"{name} at commit {commit[:8]} has no valid row: {reason}")
        return revision

    def _with_evidence(self, revision: Revision) -> Revision:
        wanted = {
            path: object_id
            for path, object_id in self._list_files(revision.commit).items()
            if (found := self.tree.classify(path))
            and not (found[0].is_in_summary and revision.summary_sha256)
        }
        # Any release may hold a file already: two often follow refs of one repository.
        manifests = {
            each.manifest_sha256
            for each in self.ledger.entries()
            if isinstance(each, Revision) and each.manifest_sha256
        }
        digests = {
            object_id: digest
            for manifest in manifests
            for object_id, digest in read_manifest(self.ledger, manifest).values()
        }
        missing = set(wanted.values()) - digests.keys()
        if missing:
            log.info("Fetching %d evidence files of %s", len(missing), self.followed.title)
        for object_id, data in self.git.read_blobs(missing):
            digests[object_id] = self.ledger.store(data)
        manifest: Manifest = {path: (each, digests[each]) for path, each in sorted(wanted.items())}
        roles = {found[0].role for path in manifest if (found := self.tree.classify(path))}
        return msgspec.structs.replace(
            revision,
            evidence_rules=self.tree.version,
            manifest_sha256=self.ledger.store(msgspec.json.encode(manifest)),
            readable=revision.readable or not roles.isdisjoint(self.tree.result_roles),
        )

    def _list_files(self, commit: str) -> dict[str, str]:
        if self.files is None:
            self.files = self.git.list_files(commit)
        return self.files

    def _record(self, revision: Revision) -> None:
        """Append the revision, unless the last entry says the same."""
        last = self.history[-1] if self.history else None
        if last is None or msgspec.structs.replace(revision, at=last.at) != last:
            self.history.append(msgspec.structs.replace(revision, at=utc_now()))
            self.ledger.append(self.history[-1:])

    def _tree_url(self, commit: str) -> str:
        """What goes before a path to link to it at this commit."""
        url = re.sub(r"^git@github\.com:", "https://github.com/", public_address(self.url))
        if self.github or url.startswith("https://github.com/"):
            return f"{url.rstrip('/').removesuffix('.git')}/tree/{commit}/"
        return f"{'file://' if url.startswith('/') else ''}{url}#{commit}:"
