"""The bundled sample, which stands in for the ledger until a home has evidence of its own."""

from datetime import datetime
from pathlib import Path

from benchledger.core.files import sha256
from benchledger.core.home import Home
from benchledger.core.ledger import Entry, Evidence, Ledger, Revision, Upload
from benchledger.core.settings import Release, Settings
from benchledger.ingest.fetching.releases import Followed, followed_releases
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.source import Source

FOLDER = Path(__file__).parent
SOURCE = "mlperf"
RELEASE = Release(release="v6.1", repo="mlcommons/inference_results_v6.1", logs=False)
COMMIT = "4bb63cd28eb136be221bc801a9e38c66c8a7553f"
SUMMARY = "mlperf_v6.1_excerpt.json"
UPLOADS = ("saib_llm_leaderboard.md", "burnin_2xH100.json")
# These are made up, so that a plan has costs and a server an order. Each row says so.
INVENTED = ("invented_prices.csv", "invented_order.csv")
BUNDLED_AT = datetime(2026, 12, 25)


class Sample:
    def __init__(self) -> None:
        names = (SUMMARY, *UPLOADS, *INVENTED)
        self._files = {name: (FOLDER / name).read_bytes() for name in names}

    def entries(self) -> list[Entry]:
        revision = Revision(
            RELEASE.release,
            RELEASE.repo,
            COMMIT,
            f"https://github.com/{RELEASE.repo}/tree/{COMMIT}/",
            readable=True,
            summary_name="summary.json",
            summary_sha256=sha256(self._files[SUMMARY]),
            at=BUNDLED_AT,
        )
        uploads = [
            Upload(sha256(self._files[n]), n, "sample", at=BUNDLED_AT)
            for n in (*UPLOADS, *INVENTED)
        ]
        return [revision, *uploads]

    def read(self, digest: str) -> bytes:
        return next(data for data in self._files.values() if sha256(data) == digest)


def evidence_for(home: Home) -> Evidence:
    """The sample while there are no settings and no uploads; the ledger from then on."""
    ledger = Ledger(home.ledger)
    if home.settings.exists() or ledger.entries() or Inbox(home).waiting():
        return ledger
    return Sample()


def releases_for(evidence: Evidence, settings: Settings, source: Source) -> list[Followed]:
    if isinstance(evidence, Sample):
        return [Followed(source, RELEASE)] if source.name == SOURCE else []
    return followed_releases(settings, source)
