"""How each remote source fared when it was last checked."""

from datetime import datetime, timedelta

import msgspec

from benchledger.files import write_atomically
from benchledger.home import Home
from benchledger.ledger import utc_now
from benchledger.settings import Release, Settings


class SourceHealth(msgspec.Struct, kw_only=True):
    """Kept outside the ledger: losing it costs one unconditional request."""

    checked_at: datetime | None = None
    succeeded_at: datetime | None = None
    outcome: str = "not fetched yet"
    error: str | None = None
    etag: tuple[str, str, str] | None = None
    """The address asked, its ETag and the commit that it answered."""
    newer_rounds: list[str] = []

    def freshness(self, stale_after_hours: float) -> str:
        if self.checked_at is None:
            return "not checked"
        recent = utc_now() - timedelta(hours=stale_after_hours)
        return "stale" if self.error or self.checked_at < recent else "fresh"


def load_health(home: Home, release: Release) -> SourceHealth:
    path = home.state / f"mlperf_{release.slug}.json"
    if not path.exists():
        return SourceHealth()
    return msgspec.json.decode(path.read_bytes(), type=SourceHealth)


def save_health(home: Home, release: Release, health: SourceHealth) -> None:
    write_atomically(home.state / f"mlperf_{release.slug}.json", msgspec.json.encode(health))


def source_problems(home: Home, settings: Settings) -> list[str]:
    return [
        f"MLPerf {release.release} is stale: {error}"
        for release in settings.mlperf
        if (error := load_health(home, release).error)
    ]


def unconfigured_rounds(home: Home, settings: Settings) -> list[str]:
    """Rounds that MLCommons has published and the settings do not follow yet."""
    found = {name for each in settings.mlperf for name in load_health(home, each).newer_rounds}
    followed = [release.repo for release in settings.mlperf]
    return sorted(name for name in found if not any(f"_{name}" in repo for repo in followed))
