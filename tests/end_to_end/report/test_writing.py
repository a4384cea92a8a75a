"""When the report is written anew, and from what."""

from datetime import timedelta

import msgspec
import pytest

from benchledger.health import load_health, save_health
from benchledger.report import packing
from benchledger.settings import load_settings
from benchledger.warehouse.builds import RECORD, published_build, published_folder
from tests.support import pages
from tests.support.reports import healthy_report

pytestmark = pytest.mark.xdist_group("report")  # one home


def test_what_a_night_learns_is_written_without_asking_the_warehouse(home, tmp_path, monkeypatch):
    site = home.copy(tmp_path / "home")
    monkeypatch.setattr(packing, "open_warehouse", None)
    written = site.report.stat().st_ino
    pages.write(site)
    assert site.report.stat().st_ino == written

    release = load_settings(site).mlperf[0]
    health = load_health(site, release)
    health.error = "the <b>line</b> is down"
    save_health(site, release, health)
    site.store(healthy_report("late"))
    pages.write(site)
    assert "is stale: the &lt;b&gt;line&lt;/b&gt; is down" in site.report.read_text()
    assert "Uploads that are not yet in this report: 1." in site.report.read_text()


@pytest.mark.parametrize(
    ("store", "renewed"),
    [
        ("burnin", {"own", "lead"}),
        *((each, {"own", "lead", "mlperf"}) for each in ("reference", "mlperf")),
    ],
)
def test_a_build_renews_the_rows_that_its_inputs_can_change(home, tmp_path, store, renewed):
    site = home.copy(tmp_path / "home")
    build = published_build(site)
    build.built_at += timedelta(seconds=1)
    build.inputs[store] += " changed"
    (published_folder(site) / RECORD).write_bytes(msgspec.json.encode(build))
    before = {path: path.read_bytes() for path in site.state.glob("report_*")}
    pages.write(site)
    changed = [path.name for path, kept in before.items() if path.read_bytes() != kept]
    assert {name.removeprefix("report_") for name in changed} == renewed
