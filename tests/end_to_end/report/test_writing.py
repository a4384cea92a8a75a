"""When the report is written anew."""

import pytest

from benchledger.core.settings import load_settings
from benchledger.ingest.fetching.health import load_health, save_health
from benchledger.ingest.fetching.releases import followed_releases
from tests.support import pages
from tests.support.reports import healthy_report

pytestmark = pytest.mark.xdist_group("report")  # one home


def test_what_a_night_learns_is_written_without_a_build(home, tmp_path):
    site = home.copy(tmp_path / "home")
    written = site.report.stat().st_ino
    pages.write(site)
    assert site.report.stat().st_ino == written

    release = followed_releases(load_settings(site))[0]
    health = load_health(site, release)
    health.error = "the <b>line</b> is down"
    save_health(site, release, health)
    site.store(healthy_report("late"))
    pages.write(site)
    assert "is stale: the &lt;b&gt;line&lt;/b&gt; is down" in site.report.read_text()
    assert "Uploads that are not yet in this report: 1." in site.report.read_text()
