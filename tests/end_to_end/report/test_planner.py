"""The report's planner, rents and costs."""

import json

import pytest

from benchledger.warehouse.published import open_warehouse
from tests.support import curves as own
from tests.support.curves import curves_fixture  # noqa: F401
from tests.support.pages import explained
from tests.support.purchase import (
    ADVICE,
    B200,
    B300,
    NEEDS,
    TERMS,
    assert_is_the_memo,
    purchase_fixture,  # noqa: F401
    quoted_fixture,  # noqa: F401
)
from tests.support.rounds import DEEPSEEK, LLAMA, OSS

pytestmark = pytest.mark.xdist_group("report")  # one browser
COMPARED = (
    *("accelerator", "total_accelerators", "systems_needed", "accelerators_needed", "price_usd"),
    *("power_w", "fits_power", "headroom_pct", "cost_to_own_usd", "cost_to_rent_usd"),
    *("break_even_month", "usd_per_million_tokens_owned", "usd_per_million_tokens_rented"),
    *("is_rack_slice", "is_shortlisted", "power_basis", "results"),
    *("cost_to_lease_usd", "usd_per_million_tokens_leased", "way", "cost_usd", "cheapest_rent_usd"),
)
ON_CURVES = (
    *COMPARED,
    *("basis", "replicas_needed", "replicas_at_measured_point", "systems_needed_at_min"),
)


def _saved(reader, table="plan", compared=COMPARED):
    def typed(name, cell):
        return (
            cell
            if name in ("accelerator", "power_basis", "way", "basis") and cell
            else json.loads(cell or "null")
        )

    return [{name: typed(name, row[name]) for name in compared} for row in reader.csv(table)]


def test_the_page_gives_the_memo_and_repeats_its_figures(reader, purchase):
    page = reader.open(purchase, part="choosing", model=OSS, scenario="Server")
    page.get_by_label("Throughput needed").fill("500k")
    reader.choose("plan", "Workload 2", f"{DEEPSEEK}, Server")
    assert reader.rows("plan") == []
    boxes = {"Throughput 2": "100,000", "Spare": 10, "Power limit": 100, "Years": 3}
    for label, typed in (boxes | {"Dollars per kWh": "0.10", "Utilization": 70}).items():
        page.locator("#plan input").and_(page.get_by_label(label)).fill(str(typed))
    assert_is_the_memo(_saved(reader))
    assert page.inner_text("#plan-terms") == (
        f"500,000 Tokens/s of {OSS}, Server and 100,000 Tokens/s of {DEEPSEEK}, Server. With 10%"
        " spare, within 100 kW. Costs are over 3 years, at 70% utilization and $0.1 per kWh."
    )
    assert page.inner_text("#plan-advice") == ADVICE
    first, second, _, last = reader.rows("plan")
    assert "slice of a rack" in second["System"]
    assert first["To own*"].startswith("$3,540,281 $0.0891 per million tokens beats any rent from")
    assert "month 16" in first["To own*"]
    assert "3 providers on 2026-03-09" in first["To rent*"]
    rent_id = first["To rent*"].partition("$64.00 an hour ")[2][:8]
    assert explained(purchase, rent_id)[0] == "rental_prices"
    quotes = reader.rows("quotes")
    assert [row["From"] for row in quotes] == ["Vendor B", "Vendor A", "Vendor L", "Vendor C"]
    assert quotes[0]["Price"] == "$480,000 (EUR 400,000 at 1.2)"
    assert all("over the power limit" in row["System"] for row in (last, quotes[-1]))
    assert {explained(purchase, row["Source"])[0] for row in quotes} == {"prices"}
    assert f"no result for {DEEPSEEK}:Server: 8 \u00d7 NVIDIA B200." in page.inner_text("#plan")
    assert reader.overflows() == []


@pytest.mark.parametrize(
    ("needs", "terms"),
    [
        (NEEDS, {}),
        (NEEDS, TERMS | {"usd_per_kwh": 2, "max_kw": 1}),
        ([(LLAMA, "Server", 10**6)], {}),
        ([(LLAMA, "Server", 10**6)], {"max_kw": 95, "usd_per_kwh": 0}),
        ([(LLAMA, "Server", 400)], {"max_kw": 5, "years": 0.5, "usd_per_kwh": 0.3}),
        ([(OSS, "Server", 1), (OSS, "Server", 330_000)], {"spare_pct": 33}),
    ],
)
@pytest.mark.parametrize("home", ["purchase", "quoted"])
def test_the_page_plans_as_the_macro_and_the_command_do(reader, request, home, needs, terms):
    purchase = request.getfixturevalue(home)
    (model, scenario, throughput), *others = needs
    for place, (other, kind, amount) in enumerate(others, start=2):
        terms = terms | {f"need{place}": f"{other}:{kind}", f"throughput{place}": amount}
    page = reader.open(
        purchase, part="choosing", model=model, scenario=scenario, throughput=throughput, **terms
    )
    arguments = [f"needs := {list(needs)}", f"max_power_w := 1000 * {terms.get('max_kw', 'null')}"]
    arguments += [f"{name} := {terms[name]}" for name in TERMS if name in terms]
    with open_warehouse(purchase) as warehouse:
        expected = warehouse.records(
            f"select {', '.join(COMPARED)} from plan({', '.join(arguments)})"
            " where missing_needs = []"
        )
    assert _saved(reader) == list(map(pytest.approx, expected))
    assert len(reader.rows("plan")) == sum(row["is_shortlisted"] for row in expected)
    asked = [f"--need={':'.join(map(str, each))}" for each in needs]
    asked += [f"--{name.replace('_', '-')}={terms[name]}" for name in TERMS if name in terms]
    asked += [f"--max-power={terms['max_kw']}kW"] if "max_kw" in terms else []
    opening = purchase.cli("plan", *asked).stdout.partition("\n")[0]
    assert page.inner_text("#plan-advice") == opening


def test_removing_a_workload_keeps_the_later_ones(reader, purchase):
    later = {"need2": f"{LLAMA}:Server", "need3": f"{DEEPSEEK}:Server"}
    amounts = {"throughput": 1, "throughput2": 2, "throughput3": 3}
    page = reader.open(purchase, part="choosing", model=OSS, scenario="Server", **later, **amounts)
    reader.choose("plan", "Workload 2", "None")
    assert f"1 Tokens/s of {OSS}, Server and 3 Tokens/s of {DEEPSEEK}" in page.inner_text("#plan")


def test_a_dot_before_three_digits_is_not_guessed(reader, purchase):
    page = reader.open(purchase, part="choosing", model=OSS, throughput="500.000")
    assert "could mark thousands or decimals" in page.inner_text("#plan")
    assert reader.rows("plan") == []


def test_a_term_may_be_typed_with_its_unit(reader, purchase):
    terms = {"max_kw": "60kW", "usd_per_kwh": "$0.12", "utilization_pct": "70 %"}
    page = reader.open(purchase, part="choosing", model=OSS, throughput="500k", **terms)
    assert page.inner_text("#plan-terms").endswith(
        "within 60 kW. Costs are over 3 years, at 70% utilization and $0.12 per kWh."
    )


def test_an_option_s_sources_are_the_results_behind_its_median(reader, purchase):
    page = reader.open(purchase, part="choosing", model=OSS, throughput=500_000)
    row = page.locator("#plan-table tbody tr", has_text=B300)
    row.locator("summary").click()
    assert set(row.locator(".evidence .id:visible").all_inner_texts()) == {
        each
        for (each,) in purchase.rows(
            "select result_id[:8] from mlperf_results where (model, accelerator) = (?, ?)",
            OSS,
            B300,
        )
    }


def test_rents_over_time_and_the_cost_of_tokens_are_credited(reader, purchase):
    page = reader.open(purchase, part="choosing", model=OSS, rent=B300)
    assert "2026-03-09" in page.text_content("#rents-chart")
    heights = page.locator("#rents-chart polyline").evaluate_all(
        "(lines) => lines.map((line) => [...line.points].map((point) => point.y))"
    )
    (before, median), (_, cheapest), (_, dearest) = heights
    assert dearest < before < median < cheapest  # $13, $9, $8 and $6, from the top down
    [row] = [each for each in reader.rows("rents") if each["Chip"] == B300]
    assert (row["Median"], row["Providers"], row["Date"]) == ("$8.00", "3", "2026-03-09")
    # $20 for 100,000 tokens/s, then $64 for 110,000.
    assert [each["figure"] for each in reader.marks("tokens")[:2]] == ["$0.0556", "$0.162"]
    for section in ("rents", "tokens", "serving"):
        assert page.locator(f"#{section} a[href='https://gpurentalprices.com']").count() == 1
    assert reader.overflows() == []


def _curve_page(reader, site, need, speed, **figures):
    chosen = {"need": f"{need[0]}:{need[1]}", "throughput": need[2], "speed": speed, **figures}
    return reader.open(site, part="choosing", **{f"own.{k}": v for k, v in chosen.items()})


def test_the_page_gives_the_memo_on_curves(reader, curves):
    need = ("acme/Heron-70B-FP8", *own.NEED[1:])
    page = _curve_page(reader, curves, need, 50, **own.TERMS)
    own.assert_is_the_memo(_saved(reader, "own-plan", ON_CURVES))
    assert page.inner_text("#own-plan-advice") == own.ADVICE
    first = reader.rows("own-plan")[0]
    assert "11 replicas of 2,000 estimate 14 at the measured point" in first["Systems needed"]
    assert [explained(curves, each)[0] for each in first["Source"].split()] == ["serving_runs"] * 2
    assert "Quoted, but with no such curve" in page.inner_text("#own-plan")
    assert reader.overflows() == []


@pytest.mark.parametrize(
    ("needs", "speed"),
    [
        ([("deepseek-ai/DeepSeek-R1", "8192/1024", 50_000)], 50),
        ([("deepseek-ai/DeepSeek-R1", "7373/922", 10)], "any"),
        ([("large", "8192/1024", 6000)], 40),
        ([("small", "8192/1024", 6000)], 40),
        ([("deepseek-ai/DeepSeek-R1", "8192/1024", 9000), ("dips", "8192/1024", 9000)], 50),
    ],
)
def test_the_page_plans_on_curves_as_the_command_does(reader, curves, needs, speed):
    second = {"need2": ":".join(needs[1][:2]), "throughput2": needs[1][2]} if needs[1:] else {}
    page = _curve_page(reader, curves, needs[0], speed, **second)
    asked = [f"--need={':'.join(map(str, each))}" for each in needs]
    answer = curves.json(
        "plan", *asked, *([f"--max-tpot-ms={1000 / speed}"] if speed != "any" else [])
    )
    expected = [{name: each[name] for name in ON_CURVES} for each in answer["options"]]
    assert _saved(reader, "own-plan", ON_CURVES) == list(map(pytest.approx, expected))
    assert page.inner_text("#own-plan-advice") == answer["recommendation"]["text"]


def test_public_curves_are_drawn_beside_the_user_s_and_credited(reader, curves):
    group = curves.one("select distinct group_id from serving_runs where model like '%DeepSeek%'")
    page = reader.open(curves, part="choosing", **{"serving.group": group})
    assert page.locator("#serving-chart polyline").count() == 1 + 4
    [cost] = page.locator("#serving-cost-chart polyline").evaluate_all(
        "(lines) => lines.map((line) => [...line.points].map((point) => point.y))"
    )
    assert cost[0] > cost[1]  # slower is cheaper, and so lower on the page
    for chart in ("serving", "serving-cost"):
        assert "SemiAnalysis" in page.inner_text("#serving")
        assert f"{B200}, fp8 (InferenceX)" in page.text_content(f"#{chart}-chart")
    assert reader.overflows() == []
