"""Fetches a release that is one document on the web. Its SHA-256 stands for a commit."""

from benchledger.core import http
from benchledger.core.addresses import public_address
from benchledger.core.errors import SourceError
from benchledger.core.files import sha256
from benchledger.core.ledger import Ledger, Revision, utc_now
from benchledger.core.settings import Fetch
from benchledger.ingest.fetching.releases import Followed
from benchledger.reading.frames import ParsedFile, Rejection, read_batch


def fetch_document(ledger: Ledger, policy: Fetch, followed: Followed, url: str) -> str:
    """One that cannot be read is not kept, as an error page may differ every night."""
    address, reply = public_address(url), http.get(url, policy, expected=(200, 400, 404))
    if reply.status != 200:
        raise SourceError(
            f"{address}: HTTP {reply.status}; check the address and the name"
            f" {followed.release.release} in the settings"
        )
    digest, history = sha256(reply.body), followed.revisions(ledger)
    if history and history[-1].commit == digest:
        return "unchanged"
    [(name, parse)] = followed.source.reader.tree.summaries.items()
    frames = read_batch([(digest, reply.body, parse)])
    if not frames[ParsedFile]["valid_rows"][0]:
        raise SourceError(f"{address}: the response is not used: {frames[Rejection]['reason'][0]}")
    revision = Revision(
        followed.release.release,
        repo=address,
        commit=digest,
        tree_url=address,
        readable=True,
        summary_name=name,
        summary_sha256=ledger.store(reply.body),
        source=followed.source.name,
        at=utc_now(),
    )
    ledger.append([revision])
    return "new revision"
