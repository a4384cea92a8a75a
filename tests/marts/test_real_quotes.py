"""Quotes in other currencies, leases, racks and shares, from `add` to the plan."""

import pytest

from benchledger.core.settings import load_settings
from benchledger.report.page import write_report
from tests.support.purchase import (
    B200,
    B300,
    H200,
    option_of,
    planned_by_macro,
    purchase_fixture,  # noqa: F401
    quoted_fixture,  # noqa: F401
)
from tests.support.rounds import GB300, LLAMA, MI355X, OSS


def _option(site, chip, throughput, count=8, model=OSS, **terms):
    return option_of(planned_by_macro(site, [(model, "Server", throughput)], **terms), chip, count)


def test_add_says_at_once_which_rows_price_nothing(quoted):
    assert (quoted.root.parent / "said.txt").read_text().splitlines() == [
        "row 1: it prices nothing until benchledger.toml has a rate for GBP: below"
        " [exchange_rates], add GBP = and the US dollars for one GBP",
        f"row 2: no MLPerf result fits 3x {B200}, so only a plan on curves can use it",
        "rows 3, 4: RTX 9 is no known chip; the table `accelerators` has their names",
    ]
    assert quoted.one("select count(*) from unused_prices") == 4
    assert quoted.one("select price, price_usd from prices where currency = 'GBP'") == (1, None)
    document = quoted.json("plan", f"--need={OSS}:Server:1")
    assert "a quote that is not used" in document["recommendation"]["text"]
    assert any("it is in GBP, which has no rate" in note for note in document["notes"])


def test_before_the_first_run_add_names_a_missing_rate(bare):
    [receipt] = bare.store("chip,price_eur,date,source\nL4,1,2026-01-01,Acme")
    assert ["[exchange_rates]" in receipt.notes[0], "run`" in receipt.notes[1]] == [True, True]


def test_a_new_rate_is_taken_by_the_next_run(quoted, tmp_path):
    site = quoted.copy(tmp_path / "home")
    site.settings.write_text(site.settings.read_text().replace("EUR = 1.2", "gbp = 1.3"))
    site.publish()
    write_report(site, load_settings(site))
    rates = "select distinct currency, usd_per_unit, price_usd is null from prices"
    assert set(site.rows(f"{rates} where currency <> 'USD'")) == {
        *(("EUR", None, True), ("GBP", 1.3, False))
    }


@pytest.mark.parametrize(
    ("years", "payments", "months"),
    # $30,000 down and $9,500 for 36 months, or $13,000 for 12.
    [(3, 372_000, 36), (1, 156_000, 12), (2.5, 372_000, 36), (4, 624_000, 12), (6, 744_000, 36)],
)
def test_a_lease_is_paid_when_idle_and_for_whole_terms(quoted, years, payments, months):
    option = _option(quoted, H200, 1, years=years, utilization_pct=40, usd_per_kwh=0.1)
    electricity = 11 * 8760 * years * 0.4 * 0.1
    assert (option["lease_payments_usd"], option["lease_term_months"]) == (payments, months)
    assert option["cost_to_lease_usd"] == pytest.approx(payments + electricity)
    assert (option["price_usd"], option["break_even_month"]) == (None, None)


def test_a_lease_without_its_electricity_says_so(quoted):
    option = _option(quoted, H200, 1)
    assert (option["way"], option["cost_usd"], option["cost_to_lease_usd"]) == (
        *("lease", 372_000, None),
    )
    text = " ".join(quoted.cli("plan", f"--need={OSS}:Server:1", "--chip=H200").stdout.split())
    assert f"Lease 1 system of 8x {H200}, for $372,000 plus electricity over 3 years." in text
    assert "$30,000 down, $9,500 a month for 36 months, power on top (Vendor L" in text


def test_an_hourly_commitment_is_a_lease_with_its_power_and_no_rent(quoted):
    option = _option(quoted, MI355X, 1, utilization_pct=40)
    assert option["cost_to_lease_usd"] == 10 * 8760 * 3
    assert option["cost_to_rent_usd"] == pytest.approx(20 * 8760 * 3 * 0.4)


def test_a_quote_for_four_servers_prices_them(quoted):
    option = _option(quoted, B300, 440_000)
    assert (option["price_usd"], option["price_basis"], option["power_w"]) == (
        *(1_700_000, "share", 58_000),
    )
    advice = quoted.json("plan", f"--need={OSS}:Server:1", "--chip=B300")["recommendation"]
    assert "a share of a quote for several servers" in advice["text"]


@pytest.mark.parametrize(("count", "throughput", "racks"), [(72, 1, 1), (4, 1, 1), (4, 950_000, 2)])
def test_a_rack_that_is_sold_whole_is_paid_for_whole(quoted, count, throughput, racks):
    option = _option(quoted, GB300, throughput, count, LLAMA)
    assert (option["price_usd"], option["power_w"]) == pytest.approx((racks * 3.9e6, racks * 135e3))
    sizes = "select distinct total_accelerators from platform_rankings where price_usd is not null"
    assert quoted.one(f"{sizes} and accelerator = ?", GB300) == 72


def test_a_run_on_some_of_a_server_s_gpus_costs_its_share(quoted):
    assert quoted.one(
        "select price_usd_per_hour, price_basis from serving_curves() where accelerator = ?", B200
    ) == (7, "share")


def test_a_quote_without_a_grade_competes_on_price_and_beats_a_rumour(quoted):
    assert [each["source"] for each in _option(quoted, B200, 1)["quotes"]][:3] == [
        *("Ungraded", "Vendor E", "A rumour")
    ]


def test_an_option_shows_the_user_s_own_run_and_the_recommendation_doubts_it(quoted):
    asked = ("plan", f"--need={OSS}:Server:24k", "--chip=H200")
    text = " ".join(quoted.cli(*asked).stdout.split())
    assert f"your own run of {OSS}, at whose rate it takes 8 systems and not 1" in text
    assert "3,100 each, so 8 needed" in text
    assert "gave 3,100 tok/s with 1,000 tokens in and 500 out, at 48.44 tok/s per user" in text
    assert _option(quoted, H200, 1, model="deepseek-r1")["own_run"] is None  # only a distilled one
