"""A home for one purchase memo, which is worked by hand below."""

import re
import shlex

import pytest

from benchledger.core.settings import load_settings
from benchledger.report.page import write_report
from benchledger.warehouse.published import open_warehouse
from tests.support.homes import Site
from tests.support.needs import ROOT
from tests.support.rents import day_of, offer
from tests.support.repos import Repo, result, summary_csv
from tests.support.rounds import DEEPSEEK, GB300, LLAMA, MI355X, OSS
from tests.support.serving import vllm_run

B300, B200, H200, L40S = "NVIDIA B300", "NVIDIA B200", "NVIDIA H200 SXM", "NVIDIA L40S"
NEEDS = ((OSS, "Server", 500_000), (DEEPSEEK, "Server", 100_000))
TERMS = {"spare_pct": 10, "years": 3, "usd_per_kwh": 0.1, "utilization_pct": 70}
MAX_POWER_W = 100_000
QUOTES = f"""\
platform,accelerator,accelerators,price_usd,price_usd_per_hour,declared_power_w,date,source,grade,price_per_month,term_months
,B300,8,999000,,14000,2026-01-05,Vendor A,B
,B300,8,500000,,14000,2026-03-01,Vendor A,B
Bolt-{B300}-8,,,€400000,,14000,2026-03-02,Vendor B,B
,B300,8,30000,,14000,2026-03-02,Vendor L,,14000,36
,MI355X,8,350000,20,13000,2026-03-03,Vendor C,B
,L40S,8,60000,,4000,2026-03-03,Vendor C,B
,GB200,,50000,,1200,2026-03-03,Vendor D,B
"""
# With 10% spare the needs are 550,000 and 110,000 tokens/s. Three years at 70% are 18,396 hours,
# or 511 a month, in which the workloads take 600,000 x 3,600 x 18,396 = 39,735,360 million tokens.
MILLION_TOKENS = 39_735_360
MEMO = {
    # 550,000 / 110,000 and 110,000 / 60,000, rounded up. Vendor B is the cheaper of two, at
    # 400,000 euros x 1.20.
    (8, B300): {
        "systems_needed": 5 + 2,
        "headroom_pct": 10,
        "price_usd": 7 * 480_000,
        "power_w": 98_000,
        "fits_power": True,
        "cost_to_own_usd": 3_540_280.8,  # 3,360,000 + 98 kW x 18,396 h x $0.10
        "cost_to_lease_usd": 3_918_280.8,  # 7 x (30,000 + 36 x 14,000), and that electricity
        "way": "own",
        "cost_to_rent_usd": 8_241_408,  # 56 chips x $8, the median of 6, 8 and 13
        "break_even_month": 16,  # 3,360,000 / (511 x (448 - 9.80)) is just over 15
        "usd_per_million_tokens_owned": 3_540_280.8 / MILLION_TOKENS,
        "usd_per_million_tokens_rented": 8_241_408 / MILLION_TOKENS,
    },
    # A rent gives no purchase price, and unknown power may not fit.
    (4, GB300): {
        "systems_needed": 10 + 4,
        "price_usd": None,
        "fits_power": None,
        "cost_to_own_usd": None,
        "cost_to_rent_usd": 56 * 10 * 18_396,
        "break_even_month": None,
    },
    (8, H200): {"systems_needed": 22 + 9, "fits_power": None, "cost_to_rent_usd": 248 * 4 * 18_396},
    # The cheapest to own, but over the limit. Its own hourly quote beats the market's $1 a chip.
    (8, MI355X): {
        "systems_needed": 6 + 3,
        "price_usd": 3_150_000,
        "power_w": 117_000,
        "fits_power": False,
        "cost_to_own_usd": 3_365_233.2,
        "cost_to_rent_usd": 9 * 20 * 18_396,
        "way": "rent",
        "break_even_month": 15,  # 3,150,000 / (511 x (448 - 11.70)), against B300's rent
    },
}
ADVICE = (
    f"Own 7 systems of 8x {B300}, for $3,540,281 over 3 years. That is $378,000 less than the next:"
    f" leasing 7 systems of 8x {B300}, for $3,918,281. What could overturn it: the power limit, as"
    f" renting 9 systems of 8x {MI355X}, for $3,311,280, is cheaper but exceeds it; costs that"
    " are left out, such as support and network, if they add $10,500 a month."
)
MORE_QUOTES = """\
Vendor,GPU,GPUs,Price,Hourly price,Monthly,Term (months),Currency,Power kW,Date,Grade
Vendor G,B200,8,1,,,,GBP,,2026-03-04
Vendor O,B200,3,1,,,,USD,,2026-03-04
Vendor O,RTX 9,8,1,,,,USD,,2026-03-04
Vendor P,RTX 9,8,2,,,,USD,,2026-03-04
Vendor L,HGX H200,8,30000,,9500,36,USD,11,2026-03-04
Vendor L,HGX H200,8,,,13000,12,USD,11,2026-03-04
Cloud R,MI355X,8,,10,,12,USD,,2026-03-04
Cloud X,B200,8,,28,,,USD,,2026-03-04
Vendor R,B300,32,1700000,,,,USD,58,2026-03-04
Vendor R,GB300 NVL72,,3900000,,,,USD,135,2026-03-04
Ungraded,B200,8,380000,,,,USD,,2026-03-04
Vendor E,B200,8,345000,,,,EUR,,2026-03-04,A
A rumour,B200,8,100000,,,,USD,,2026-03-04,E
"""


def _served(organization, model, value, chip, count=8):
    platform = f"{organization}-{chip}-{count}"
    return result(organization, platform, model, "Server", value, chip, count)


def _fill(site, folder):
    rows = [
        *(_served(*each, B300) for each in (("Acme", OSS, 100_000), ("Bolt", OSS, 110_000))),
        *(_served(*each, B300) for each in (("Dyno", OSS, 120_000), ("Acme", DEEPSEEK, 60_000))),
        _served("Acme", OSS, 100_000, MI355X),
        _served("Acme", DEEPSEEK, 40_000, MI355X),
        _served("Acme", OSS, 25_000, H200),
        _served("Acme", DEEPSEEK, 12_500, H200),
        _served("Acme", OSS, 60_000, GB300, 4),
        _served("Acme", DEEPSEEK, 30_000, GB300, 4),
        _served("Acme", OSS, 90_000, B200),
        _served("Acme", "whisper", 100, "NVIDIA A30", 1),
        result("Acme", "chatty", OSS, "Offline", 100_000, B200),
        result("Acme", "chatty", OSS, "Interactive", 40_000, B200),
        # Another benchmark, with more options than a buyer would read.
        _served("Acme", LLAMA, 33_000, L40S),
        _served("Acme", LLAMA, 500, "NVIDIA Jetson AGX Thor", 1),
        *(_served("Acme", LLAMA, 12_500 * count, B200, count) for count in (8, 16, 32, 64)),
        _served("Bolt", LLAMA, 100_000, B200),  # the usual server
        *(_served("Acme", LLAMA, 12_500 * count, GB300, count) for count in (4, 8, 16, 72)),
        _served("Acme", LLAMA, 50_000, "NVIDIA GB200", 4) | {"SystemName": "GB200 NVL4"},
    ]
    results, rents = Repo(folder / "results"), Repo(folder / "rents")
    results.commit({"summary.csv": summary_csv(rows)})
    others = [offer("a", "gb300", 10), offer("a", "h200", 4), offer("a", "mi355x", 1)]
    others.append(offer("a", "a30", 0.5))
    b300 = [offer(provider, "b300", usd) for provider, usd in zip("abc", (6, 8, 13), strict=True)]
    rents.commit(day_of("2026-03-01", offer("a", "b300", 9)) | day_of("2026-03-09", *b300, *others))
    site.configure(
        mlperf=[{"release": "v6.1", "repo": results.path, "official": True}],
        rental_prices={"repo": rents.path},
        exchange_rates={"EUR": 1.2},
    )
    site.fetch()
    site.store(QUOTES)
    for chip, cap in ((H200, 32), (MI355X, 64)):
        site.store(vllm_run(3200.0, cap=cap), chip=chip, accelerators=8, precision="fp8")
    site.publish()
    write_report(site, load_settings(site))


@pytest.fixture(name="purchase", scope="session")
def purchase_fixture(once, empty):
    folder = once("purchase", lambda folder: _fill(empty.copy(folder / "home"), folder / "repos"))
    return Site(folder / "home")


@pytest.fixture(name="quoted", scope="session")
def quoted_fixture(once, purchase):
    """With a quote of every kind, and more runs of the user's own."""

    def fill(folder):
        site = purchase.copy(folder / "home")
        [receipt] = site.store(MORE_QUOTES)
        (folder / "said.txt").write_text("\n".join([*receipt.problems, *receipt.notes]))
        for rate, model, chip, count in (
            (3100.0, f"openai/{OSS}", H200, 8),
            (3200.5, "openai/gpt-oss-20b", B200, 2),
            (50.0, "deepseek-ai/DeepSeek-R1-Distill-Llama-8B", H200, 8),
        ):
            site.store(vllm_run(rate), model=model, chip=chip, accelerators=count, precision="fp8")
        site.publish()
        write_report(site, load_settings(site))

    return Site(once("quoted", fill) / "home")


def planned_by_macro(site, needs, **terms):
    arguments = "".join(f", {name} := {value}" for name, value in terms.items())
    with open_warehouse(site) as warehouse:
        return warehouse.records(f"from plan(needs := {list(needs)}{arguments})")


def option_of(options, chip, count=8):
    return next(o for o in options if (o["accelerator"], o["total_accelerators"]) == (chip, count))


def assert_is_the_memo(options):
    """`options` are records with the macro's names, in their order."""
    assert [(each["total_accelerators"], each["accelerator"]) for each in options] == list(MEMO)
    for option, expected in zip(options, MEMO.values(), strict=True):
        assert {name: option[name] for name in expected} == pytest.approx(expected)


def assert_shows_what_is_printed(site, place):
    """Of one of the plans on the buying page."""
    page = (ROOT / "docs/buying.md").read_text()
    command, shown = re.findall(r"(?s)```console\n\$ (.*?[^\\])\n(.*?)```", page)[place]
    printed = site.cli(*shlex.split(command.replace("\\\n", ""))[1:], env={"COLUMNS": "120"})
    for excerpt in shown.split("...\n"):
        assert excerpt.strip() in printed.stdout, printed.stdout
