"""A plan for several workloads, with power, quotes, and owning against renting."""

import re

import duckdb
import pytest

from benchledger.decisions.retract import retract
from tests.support.purchase import (
    ADVICE,
    B200,
    B300,
    H200,
    L40S,
    MAX_POWER_W,
    NEEDS,
    TERMS,
    assert_is_the_memo,
    assert_shows_what_is_printed,
    option_of,
    planned_by_macro,
    purchase_fixture,  # noqa: F401
)
from tests.support.rounds import DEEPSEEK, GB300, LLAMA, MI355X, OSS

ASKED = [
    "plan",
    *(f"--need={model}:{scenario}:{throughput:,}" for model, scenario, throughput in NEEDS),
    *(f"--{name.replace('_', '-')}={value}" for name, value in TERMS.items()),
    "--max-power=100kW",
]
MANY = ("plan", "--need", f"{LLAMA}:Server:1m")
CREDIT = "gpurentalprices.com (https://gpurentalprices.com)"


def test_the_macro_gives_the_memo(purchase):
    *options, lacking = planned_by_macro(purchase, NEEDS, max_power_w=MAX_POWER_W, **TERMS)
    assert_is_the_memo(options)
    assert (lacking["accelerator"], lacking["missing_needs"]) == (B200, [f"{DEEPSEEK}:Server"])
    assert {lacking[name] for name in ("systems_needed", "power_w", "cost_to_rent_usd")} == {None}


def test_the_command_gives_the_memo(purchase):
    document = purchase.json(*ASKED)
    assert_is_the_memo(document["options"])
    advice = document["recommendation"]
    assert (advice["accelerator"], advice["way"], advice["text"]) == (B300, "own", ADVICE)
    assert (advice["cost_usd"], advice["margin_usd"]) == pytest.approx((3_540_280.8, 378_000))
    opening, _, table, *notes = purchase.cli(*ASKED).stdout.split("\n\n")
    assert (opening, "----" in table, "----" in "".join(notes)) == (ADVICE, True, False)
    assert [
        (each["model"], each["systems_needed"], round(each["headroom_pct"]))
        for each in document["options"][0]["workloads"]
    ] == [(OSS, 5, 10), (DEEPSEEK, 2, 20)]
    assert [each["accelerator"] for each in document["lacking_a_result"]] == [B200]


def test_the_memo_has_its_figures_assumptions_and_citations(purchase):
    memo = purchase.cli(*ASKED, "--format", "markdown").stdout.replace("\\", "")
    for expected in (
        "With 10% spare, within 100 kW. Costs are over 3 years, at 70% utilization and $0.1 per",
        f"## Purchase plan\n\n{ADVICE}",
        f"| 8x {B300} | 5 + 2 | $3,540,281 | $3,918,281 | $8,241,408 | month 16 | $0.0891 | 98.0 |",
        f"| 8x {B300} | v6.1 / v6.1 | fp4 / fp4 | 100,000 to 120,000 / 60,000 to 60,000 | 0 of 4 |",
        "| $480,000 (EUR 400,000 at 1.2) | Vendor B |",
        "| $30,000 down, $14,000 a month for 36 months, power on top | Vendor L |",
        f"{B300} $8.00 (3 providers, 2026-03-09, ",
        f"The prompts of {OSS} are routine tasks",
        f"| 4x {GB300} [slice of a rack] |",
        f"no result for {DEEPSEEK}:Server: 8x {B200}.",
        "Left out: cooling, space, staff, network",
        CREDIT,
        "not verified by MLCommons",
    ):
        assert expected in memo
    assert memo.count(f"| 8x {MI355X} [over the power limit] |") == 3  # options, evidence, quotes
    cited = re.findall(rf"\| 8x {B300} \| .* \| MLPerf Inference v6.1 .* \| (\w{{8}}) \|", memo)
    behind = purchase.rows("select result_id[:8] from mlperf_results where accelerator = ?", B300)
    assert sorted(cited) == sorted(each for (each,) in behind)


def test_the_manual_s_memo_is_this_one(purchase):
    assert_shows_what_is_printed(purchase, 1)


def test_every_current_quote_leads_back_to_its_row(purchase):
    option = option_of(purchase.json(*ASKED)["options"], B300)
    assert [
        (each["source"], each["price_date"], each["price_usd"]) for each in option["quotes"]
    ] == [
        ("Vendor B", "2026-03-02", 480_000),
        ("Vendor A", "2026-03-01", 500_000),
        ("Vendor L", "2026-03-02", None),
    ]
    assert option["price_id"] == option["quotes"][0]["price_id"]
    text = purchase.cli(*ASKED, "--format", "markdown").stdout
    for quote in option["quotes"]:
        assert re.search(
            f"{quote['source']} . {quote['price_date']} .* {quote['price_id'][:8]}", text
        )
        assert purchase.json("explain", quote["price_id"])["price"]["source"] == quote["source"]


def test_a_retracted_quote_gives_way_to_the_next(purchase, tmp_path):
    site = purchase.copy(tmp_path / "home")
    retract(site, [planned_by_macro(site, NEEDS)[1]["price_id"]], "it has lapsed", undo=False)
    site.build("plan")
    site.warehouse.unlink()
    query = "select system_price_usd from plan(?, 'Server', 1) where accelerator = ?"
    assert site.one(query, OSS, B300) == 500_000


def test_a_mistyped_quote_decides_nothing_and_is_named(purchase, tmp_path):
    site = purchase.copy(tmp_path / "home")
    [receipt] = site.store(
        "accelerator,accelerators,price_usd,declared_power_w,date,source,grade\n"
        "B300,8,500.000,14000,2026-04-01,Dots,A\n"
        "B200,8,400k,14.3,2026-04-01,Kilowatts,A\n"
        "B200,8,0.45M,,2026-04-01,Kilowatts,A\n"
        "H200,8,280000,700,2026-04-01,One chip,A\n"
        "H200,8,,9 kW,2026-04-01,Datasheet,B\n"
        "MI355X,8,,16000,2026-04-01,Vendor C,B\n"  # corrects the watts of its quote
        "Board B300,8,1,,2026-04-01,Board,A\n"
        "MI355X,12,1,,2026-04-01,Twin,A\n"
    )
    assert "Write 500000 or 500" in str(receipt)
    site.publish()
    options = planned_by_macro(site, [(OSS, "Server", 25_000)], max_power_w=10_000)
    assert [
        (each["price_usd"], each["power_w"], each["fits_power"], len(each["quotes"]))
        for each in (option_of(options, chip) for chip in (B300, B200, H200))
    ] == [(480_000, 14_000, False, 3), (400_000, None, None, 2), (280_000, 9000, True, 1)]
    assert option_of(options, MI355X)["power_w"] == 16_000
    text = " ".join(site.cli("plan", f"--need={OSS}:Server:25k", "--max-power=10kW").stdout.split())
    for expected in (
        "(Kilowatts): 14.3 W is too little",
        "(One chip): 700 W is too little",
        "(Board): Board B300 is no known chip",
        f"(Twin): no MLPerf result fits 12x {MI355X}",
        f"The watts of 8x {H200} are from Datasheet.",
        "add declared_power_w to a quote",
    ):
        assert expected in text
    assert "Board B300" not in site.json(*ASKED)["without_results"]
    assert "cannot use in full: 4" in " ".join(site.json("status")["attention"])
    site.store("chip,gpus,declared_power_w,date,source,grade\nH200,8,10200,2026-04-01,One chip,A")
    site.publish()
    assert site.rows("select source from unused_prices where not is_latest") == [("One chip",)]


def test_a_total_with_an_unknown_part_is_unknown(purchase):
    b300 = option_of(planned_by_macro(purchase, NEEDS), B300)  # without the price of electricity
    assert (b300["cost_to_own_usd"], b300["break_even_month"], b300["fits_power"]) == (None,) * 3
    assert "Give --usd-per-kwh" in purchase.cli(*MANY).stdout
    assert (
        option_of(planned_by_macro(purchase, NEEDS, usd_per_kwh=0), B300)["cost_to_own_usd"]
        == 3_360_000
    )


def test_owning_may_never_break_even(purchase):
    asked = [each for each in ASKED if "kwh" not in each]
    text = purchase.cli(*asked, "--usd-per-kwh", "10.36", "--format", "markdown").stdout
    assert "| $25,448,160 | - | $3,311,280 | never |" in text


@pytest.mark.parametrize(("limit_w", "fits"), [(95_999, False), (96_000, None), (10**9, None)])
def test_a_lower_bound_can_miss_the_limit_but_never_meet_it(purchase, limit_w, fits):
    options = planned_by_macro(
        purchase, [(LLAMA, "Server", 10**6)], max_power_w=limit_w, usd_per_kwh=0.1
    )
    chips_only = option_of(options, "NVIDIA GB200", 4)
    assert (chips_only["power_w"], chips_only["fits_power"]) == (96_000, fits)
    assert (chips_only["price_usd"], chips_only["cost_to_own_usd"]) == (4_000_000, None)


def test_a_need_that_is_given_twice_counts_twice(purchase):
    assert (
        option_of(planned_by_macro(purchase, [(OSS, "Server", 1)] * 2), B300)["systems_needed"] == 2
    )


@pytest.mark.parametrize("terms", [(), ("--usd-per-kwh=$0.1", "--spare-pct=0%")])
def test_the_cheapest_known_way_comes_first_and_a_smaller_unpriced_one_is_named(purchase, terms):
    document = purchase.json(*MANY, *terms)
    costs = [each["cost_usd"] for each in document["options"]]
    assert costs == sorted(costs, key=lambda usd: usd or 10**12)
    assert [(each["accelerator"], each["way"]) for each in document["options"][:2]] == [
        *((L40S, "own"), (GB300, "rent"))
    ]
    assert f"a price for 5 systems of 16x {B200}" in document["recommendation"]["text"]


def test_owning_breaks_even_against_the_cheapest_rent_that_meets_the_need(purchase):
    b300 = option_of(planned_by_macro(purchase, [(OSS, "Server", 20_000)], usd_per_kwh=0.1), B300)
    # 480,000 / (730 x (20 - 1.40)) against MI355X; its own rent of $64 would give month 11.
    assert (b300["break_even_month"], b300["cheapest_rent_usd"]) == (36, 20 * 8760 * 3)


def test_nothing_is_recommended_over_the_power_limit_or_without_a_price(purchase):
    for asked, cause in (
        ((f"--need={OSS}:Server:1", "--chip=B300", "--max-power=1kW"), " within the power limit"),
        ((f"--need={OSS}:Server:1", "--chip=B200"), ""),
    ):
        assert purchase.json("plan", *asked)["recommendation"] is None
        assert f"no option{cause} has a known cost" in purchase.cli("plan", *asked).stdout


def test_the_table_leads_with_what_a_buyer_would_consider(purchase):
    def systems(*options):
        table = purchase.cli(*MANY, *options).stdout.split("\n\n")[2]
        return [re.split("  +", line)[0] for line in table.splitlines()[2:]]

    assert systems() == [
        f"8x {L40S}",
        f"16x {GB300} [slice of a rack]",
        f"72x {GB300}",
        f"8x {B200}",
        "4x NVIDIA GB200",
    ]
    assert "5 of 11 options; --all shows the rest" in purchase.cli(*MANY).stdout
    csv = purchase.cli(*MANY, "--format", "csv").stdout
    assert len(systems("--all")) == len(csv.splitlines()) - 1 == 11
    assert "Jetson" not in purchase.cli(*ASKED).stdout
    assert "Jetson" in purchase.cli(*ASKED, "--all").stdout


def test_serving_takes_the_market_s_rent_where_the_user_has_none(purchase):
    assert purchase.rows(
        "select accelerator, price_usd_per_hour, price_basis, round(usd_per_million_tokens, 3)"
        " from serving_curves() order by 1"
    ) == [(MI355X, 20, "system", 1.736), (H200, 32, "market rent", 2.778)]
    assert f"1 provider on 2026-03-09, by {CREDIT}" in purchase.cli("serving").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Give --need"),
        (f"--model {OSS} --need {OSS}:Server:5", "Give --need"),
        (f"--need {OSS}:500", "is not MODEL:SCENARIO:THROUGHPUT"),
        (f"--need {OSS}:Server:500.000", "Write 500000, or 500.0000"),
        (f"--need {OSS}:Server:1,5", "not a number above 0"),
        (f"--need {OSS}:Server:0", "not a number above 0"),
        (f"--need {OSS}:Server:5 --max-power kW", "not a number above 0"),
        (f"--need {OSS}:Server:5 --spare-pct -1", "0 or more"),
        (f"--need {OSS}:Server:5 --usd-per-kwh nan", "0 or more"),
        (f"--need {OSS}:Server:5 --years 0", "above 0"),
        (f"--need {OSS}:Server:5 --utilization-pct 101", "at most 100"),
        ("--need gpt-oss:Server:5", f"Did you mean {OSS}"),
    ],
)
def test_a_wrong_question_names_its_cause(purchase, arguments, cause):
    assert cause in purchase.cli("plan", *arguments.split(), status=2).stderr


@pytest.mark.parametrize("term", ["years := 0", "utilization_pct := null", "spare_pct := -5"])
def test_the_macro_refuses_wrong_terms(purchase, term):
    with pytest.raises(duckdb.Error, match="out of its range"):
        purchase.rows(f"from plan(?, 'Server', 1, {term})", OSS)


def test_a_chip_that_keeps_the_catalogue_s_name_has_its_rent(purchase):
    assert purchase.one("select price_usd_per_hour from plan('whisper', 'Server', 200)") == 1
