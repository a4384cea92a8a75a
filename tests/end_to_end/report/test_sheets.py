"""One sheet for a server: the same from the command, on the page and in the dossier."""

import csv
import json
import re
import zipfile

import pytest
from bs4 import BeautifulSoup

from benchledger.answers import mlcommons
from tests.support.lives import lives_fixture  # noqa: F401
from tests.support.pages import explained, figure_in

pytestmark = pytest.mark.xdist_group("report")  # one browser
FORMS = ("table", "csv", "json")
# These only place a row, or are left to one of the layouts.
UNSHOWN = {"server_name", "order_name", "is_headline", "label", "score", "sold_result_id"}


def texts(value, name=""):
    """Every text of a row of `server_sheets`."""
    if isinstance(value, dict):
        return [text for key, each in value.items() for text in texts(each, key)]
    if isinstance(value, list):
        return [text for each in value for text in texts(each)]
    if not value or name in UNSHOWN:
        return []
    return [value[:8] if name.endswith("_id") and name != "bus_id" else value]


def words(text):
    return " ".join(text.split())


def page_text(reader, home, host, order=""):
    return words(reader.open(home, part="accepting", server=host, order=order).inner_text("#sheet"))


def command(home, host, order="", *more, **options):
    return home.cli(
        "gpus", "--host", host, *(["--order", order] if order else []), *more, **options
    )


@pytest.fixture(scope="session")
def dossier(once, home):
    def sign(folder):
        home.copy(folder / "home").cli("sign", "--order=PO-2", "--by=QA", "-o", folder / "po.zip")

    with zipfile.ZipFile(once("shown dossier", sign) / "po.zip") as archive:
        return archive.read("dossier.html").decode()


@pytest.mark.parametrize(
    ("host", "order"),
    [
        *((f"node{number:02}", "PO-1") for number in (1, 2, 3, 5, 7, 10)),
        *(("node08", "PO-2"), ("node09", "PO-2"), ("node15", ""), ("sold", "PO-4")),
        *(("node16", order) for order in ("PO-5", "PO-6", "")),
    ],
)
def test_the_command_the_page_and_the_dossier_say_the_same(reader, home, dossier, host, order):
    [sheet] = json.loads(command(home, host, order, "--format=json").stdout)["sheets"]
    shown = {"command": words(command(home, host, order).stdout)}
    shown["page"] = page_text(reader, home, host, order)
    if order == "PO-2":
        part = next(each for each in dossier.split("<h2>") if each.startswith(host))
        shown["dossier"] = words(BeautifulSoup(part, "html.parser").get_text(" "))
    checks = reader.rows("sheet-checklist")
    assert [row["Check"].split()[:2] for row in checks] == [
        [each["outcome"], each["rule"]] for each in sheet["checklist"]
    ]
    for each in sheet["checklist"]:
        assert each["observed"]
        assert each["expected"]
        del each["evidence_id"]  # the command names the test, and lists the ids below
    for each in sheet["promises"]:
        del each["evidence_id"]
    for place, text in shown.items():
        assert [each for each in texts(sheet) if words(each) not in text] == [], place
        assert not re.search(r"Also passed|\((untested|refused)\)", text)


def test_a_rule_that_fails_has_not_passed_and_shows_its_worst_gpu(reader, home):
    text = page_text(reader, home, "node15")
    lines = {}
    for row in reader.rows("sheet-checklist"):
        lines.setdefault(row["Check"].split()[1], []).append(row)
    assert [row["Check"] for row in lines["kernel_errors"]] == ["fail kernel_errors GPU 3"]
    assert [row["Observed"][:14] for row in lines["thermal_limit"]] == ["GPU 1: 99.0 °C"]
    assert "on 3 GPUs: 99.0 °C" in command(home, "node15", "", "--check", status=1).stderr
    assert set(re.findall(r"471\.\d", text + command(home, "node15").stdout)) == {"471.2"}
    short = command(home, "node15", env={"COLUMNS": "120"}).stdout
    assert "kernel_errors" not in short.partition("Also passed")[2].partition("==")[0]


def test_a_sheet_has_nothing_of_another_order(reader, home):
    theirs = home.one("select upload_id[:8] from order_servers where order_name = 'PO-6'")
    assert "replace" in page_text(reader, home, "node16", "PO-6")
    own = [command(home, "node16", "PO-5", f"--format={form}").stdout for form in FORMS]
    for text in (*own, page_text(reader, home, "node16", "PO-5")):
        assert "behind_siblings" in text
        assert not re.search(rf"PO-6|{theirs}|replace|\bfail\b|order_share_of_peak", text)
    assert not re.search(r"PO-\d", page_text(reader, home, "node16"))


def test_an_order_s_printed_sheets_have_its_untested_servers_and_name_each_page(reader, home):
    page = reader.open(home, part="accepting", order="PO-1")
    page.get_by_role("link", name="Sheets for the vendor").click()
    assert page.locator(".sheet h2").all_inner_texts()[-1] == "node10 untested"
    assert "-g 8`" in page.locator(".sheet").last.inner_text()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    heads = page.locator(".sheet", has_text="node07").locator("thead tr:first-child")
    assert set(heads.all_inner_texts()) == {"node07"}
    page.evaluate("dispatchEvent(new Event('afterprint'))")


@pytest.mark.parametrize(
    ("host", "options", "status", "rules"),
    [
        ("node04", ["--max-age=35d"], "refused", ["max_age"]),
        ("node04", ["--expect-gpus=4"], "refused", ["expect_gpus"]),
        ("node03", ["--allow-warn"], "accepted", []),
        ("node10", ["--max-age=35d"], "untested", None),
    ],
)
def test_every_format_gives_the_gate_s_answer(home, host, options, status, rules):
    def said(form):
        asked = ("--check", *options, f"--format={form}")
        return command(home, host, "", *asked, status=int(status != "accepted")).stdout

    [server], [row] = json.loads(said("json"))["servers"], csv.DictReader(said("csv").splitlines())
    assert (server["status"], row["status"]) == (status, status)
    assert rules in (None, [each["rule"] for each in server["objections"]])
    assert bool(row["objections"]) == (status != "accepted")
    assert f"Status {status}" in words(said("table"))


def test_a_finding_names_its_card_and_a_chart_its_place(reader, home):
    page = reader.open(home, part="accepting", server="node07")
    findings = home.rows("select rule, observed, expected, remedy from server_findings('node07')")
    assert findings
    [row] = reader.rows("sheet-findings")
    assert all(text in " ".join(row.values()) for texts in findings for text in texts)
    assert re.match(r"GPU 3 GPU-node07-3 PCI \S+ VBIOS \S+", row["Where"])
    slow = [mark for mark in reader.marks("rates-siblings") if figure_in(mark["figure"]) < 85]
    assert [mark["label"][:5] for mark in slow] == ["GPU 3"]

    reader.open(home, part="accepting", server="node05")
    assert "replaced by GPU-spare" in reader.rows("sheet-repairs")[0]["After"]
    reader.open(home, part="accepting", server="node77")
    assert (
        page.inner_text("#sheet") == "No such server\n\nThis report has no server named “node77”."
    )


def test_a_sheet_leads_with_its_checklist_gaps_and_waivers(reader, home):
    page = reader.open(home, part="accepting", server="node09")
    assert page.locator("#sheet h3").first.inner_text() == "Checklist"
    assert "we watched it run" in page.inner_text("#sheet")
    checks = [" ".join(row.values()) for row in reader.rows("sheet-checklist")]
    assert checks[0].startswith("waived doubtful_date")
    assert checks[1].startswith("pass load_test GPU 0-7 603 s at least 120 s of work")
    assert "gpu_burn 600" in page_text(reader, home, "node10")


def test_a_sold_figure_is_quoted_with_both_sources_and_the_notices(reader, home):
    page = reader.open(home, part="accepting", server="sold")
    [promise] = reader.rows("sheet-promises")
    assert [figure_in(promise[name]) for name in ("Measured", "Sold")] == [93_500, 110_000]
    assert "85" in promise["Measured"] + promise["Sold"]
    marts = [explained(home, each)[0] for each in promise["Evidence"].split()]
    assert marts == ["loadgen_runs", "mlperf_results"]
    page.emulate_media(media="print")
    assert mlcommons.TRADEMARK in page.inner_text("#sheet")
    page.emulate_media(media="null")

    reader.open(home, part="choosing")
    assert reader.rows("loadgen")[0]["Result"] == "93,500 Tokens/s"
    assert "not verified by MLCommons" in page.inner_text("#loadgen")


def test_a_sheet_charts_a_server_s_life(reader, lives):
    page = reader.open(lives[1], part="accepting", server="heats")
    [heights] = page.locator("#history-temp_c-chart polyline").evaluate_all(
        "(lines) => lines.map((line) => [...line.points].map((point) => point.y))"
    )
    assert heights == sorted(set(heights), reverse=True)
    assert len(heights) == page.locator("#history-tops-chart .curve .mark").count() == 5
    assert reader.overflows() == []


def test_the_page_shows_what_is_retired_expired_and_drifting(reader, lives):
    reader.open(lives[1], part="accepting", **{"fleet.all": 1})
    rows = {row["Server"].split()[0]: row for row in reader.rows("fleet")}
    assert [rows[host]["Status"] for host in ("sold", "stale")] == ["retired", "untested"]
    assert "expired" in rows["stale"]["Why"]
    assert {row["Server"] for row in reader.rows("watch")} == {"drifts", "heats"}
