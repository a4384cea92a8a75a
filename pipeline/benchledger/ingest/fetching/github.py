"""Revisions and summaries from GitHub, over HTTP."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from benchledger.core import http
from benchledger.core.addresses import public_address
from benchledger.core.errors import SourceError
from benchledger.core.settings import Release, Settings
from benchledger.ingest.fetching.git import COMMIT_ID
from benchledger.ingest.fetching.health import SourceHealth

MAX_NEW_ROUNDS = 6


@dataclass(frozen=True)
class GitHubClient:
    settings: Settings

    def resolve(self, release: Release, health: SourceHealth) -> str:
        """The commit that the release's ref names. Keeps the ETag in `health`."""
        url = self._commit_url(release.repo, release.ref)
        address = public_address(url)
        known = health.etag if health.etag and health.etag[0] == address else None
        headers = self._api_headers() | ({"If-None-Match": known[1]} if known else {})
        reply = http.get(url, self.settings.fetch, headers, expected=(200, 304, 401, 404, 422))
        if reply.status == 304 and known:
            return known[2]
        commit = reply.body.decode(errors="replace").strip()
        if reply.status != 200 or not COMMIT_ID.fullmatch(commit):
            cause = {
                200: "the answer is not a commit id; it may be a proxy's HTML page",
                401: "HTTP 401; check GITHUB_TOKEN",
            }.get(reply.status, f"HTTP {reply.status}; check `repo` and `ref` in the settings")
            raise SourceError(f"{address}: {cause}")
        etag = reply.headers.get("ETag")
        health.etag = (address, etag, commit) if etag else None
        return commit

    def summary(self, repo: str, commit: str, names: Iterable[str]) -> tuple[str, bytes] | None:
        """The commit's summary and its name. No token goes to this host."""
        for name in names:
            url = f"{self.settings.github.raw_url.rstrip('/')}/{repo}/{commit}/{name}"
            reply = http.get(url, self.settings.fetch, expected=(200, 404))
            if reply.status == 200:
                return name, reply.body
        return None

    def rounds_after(self, prefix: str, latest: tuple[int, int]) -> list[str]:
        """Asks for the repositories that would come next: two requests when there is none."""
        found: list[str] = []
        major, minor = latest
        candidates = [(major, minor + 1), (major + 1, 0)]
        policy = self.settings.fetch.model_copy(update={"retries": 0})
        while candidates and len(found) < MAX_NEW_ROUNDS:
            major, minor = candidates.pop(0)
            url = self._commit_url(f"{prefix}v{major}.{minor}", "HEAD")
            # A repository without commits answers 409.
            reply = http.get(url, policy, self._api_headers(), expected=(200, 404, 409, 422))
            if reply.status == 200 and COMMIT_ID.fullmatch(reply.body.decode("latin-1").strip()):
                found.append(f"v{major}.{minor}")
                candidates = [(major, minor + 1), (major + 1, 0)]
        return found

    def _commit_url(self, repo: str, ref: str) -> str:
        return f"{self.settings.github.api_url.rstrip('/')}/repos/{repo}/commits/{quote(ref)}"

    def _api_headers(self) -> dict[str, str]:
        headers = {"Accept": "application/vnd.github.sha"}
        if token := os.environ.get("GITHUB_TOKEN", "").strip():
            headers["Authorization"] = f"Bearer {token}"
        return headers
