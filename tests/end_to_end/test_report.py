import pytest

from tests.support.fleet import SCRIPT
from tests.support.processes import browser_page

MARKS = ".chart:not([hidden]) svg .role-mark path"


def _open(page, site):
    page.goto(site.report.as_uri())
    page.wait_for_function(
        "() => [...document.querySelectorAll('.chart:not([hidden])')]"
        ".every((chart) => chart.querySelector('svg'))"
    )


@pytest.mark.parametrize("width", [1280, 390])
def test_charts_are_drawn_offline_and_the_group_choice_works(public, width):
    with browser_page("file:", width=width) as page:
        _open(page, public)
        for section in ("serving", "rankings", "gains", "saib", "fleet", "flagged"):
            assert page.locator(f"#{section} {MARKS}").count() > 0
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width

        page.select_option("#rankings select", label="gpt-oss-120b, Offline, Tokens/s (v6.0, v6.1)")
        page.locator("#rankings svg").get_by_text("1. Crusoe").first.wait_for()
        assert "5,749,440" in page.locator("#rankings .choice:visible tbody tr").first.inner_text()
        assert "not verified by MLCommons" in page.inner_text("footer")
        assert "accuracy misses" in page.inner_text("main")
        assert page.faults == []


def test_a_host_name_is_text_and_a_large_fleet_is_cut_short(fleet):
    with browser_page("file:") as page:
        _open(page, fleet)
        assert SCRIPT in page.inner_text("#fleet table")
        assert page.locator("#fleet tbody tr").count() == 50
        page.select_option("#flagged select", label=f"{SCRIPT} (fail)")
        assert "tool_failed" in page.inner_text("#flagged .choice:visible")
        assert page.faults == []


def test_figures_link_to_their_commit_and_no_data_is_no_fault(sample, empty):
    with browser_page("file:") as page:
        _open(page, sample)
        link = page.locator("#rankings tbody a").first.get_attribute("href")
        assert link.startswith("https://github.com/mlcommons/inference_results_v6.1/tree/4bb63cd2")
        _open(page, empty)
        assert "Nothing to show yet under: Server against Offline;" in page.inner_text("main")
        assert page.faults == []
