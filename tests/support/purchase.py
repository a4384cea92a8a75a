"""A home for one purchase memo, which is worked by hand below."""

import pytest

from benchledger.core.settings import load_settings
from benchledger.report.page import write_report
from tests.support.homes import Site
from tests.support.rents import day_of, offer
from tests.support.repos import Repo, result, summary_csv
from tests.support.rounds import DEEPSEEK, GB300, LLAMA, MI355X, OSS
from tests.support.serving import vllm_run

B300, B200, H200, L40S = "NVIDIA B300", "NVIDIA B200", "NVIDIA H200 SXM", "NVIDIA L40S"
NEEDS = ((OSS, "Server", 500_000), (DEEPSEEK, "Server", 100_000))
TERMS = {"spare_pct": 10, "years": 3, "usd_per_kwh": 0.1, "utilization_pct": 70}
MAX_POWER_W = 100_000
QUOTES = f"""\
platform,accelerator,accelerators,price_usd,price_usd_per_hour,declared_power_w,date,source,grade
,B300,8,999000,,14000,2026-01-05,Vendor A,B
,B300,8,500000,,14000,2026-03-01,Vendor A,B
Bolt-{B300}-8,,,480000,,14000,2026-03-02,Vendor B,B
,MI355X,8,350000,20,13000,2026-03-03,Vendor C,B
,L40S,8,60000,,4000,2026-03-03,Vendor C,B
,GB200,,50000,,1200,2026-03-03,Vendor D,B
"""
# With 10% spare the needs are 550,000 and 110,000 tokens/s. Three years at 70% are 18,396 hours,
# or 511 a month, in which the workloads take 600,000 x 3,600 x 18,396 = 39,735,360 million tokens.
MILLION_TOKENS = 39_735_360
MEMO = {
    # 550,000 / 110,000 and 110,000 / 60,000, rounded up. Vendor B is the cheaper of two.
    (8, B300): {
        "systems_needed": 5 + 2,
        "headroom_pct": 10,
        "price_usd": 7 * 480_000,
        "power_w": 98_000,
        "fits_power": True,
        "cost_to_own_usd": 3_540_280.8,  # 3,360,000 + 98 kW x 18,396 h x $0.10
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
        "break_even_month": 37,  # 3,150,000 / (511 x (180 - 11.70)) is 36.6
    },
}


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
    b300 = [offer(provider, "b300", usd) for provider, usd in zip("abc", (6, 8, 13), strict=True)]
    rents.commit(day_of("2026-03-01", offer("a", "b300", 9)) | day_of("2026-03-09", *b300, *others))
    site.configure(
        mlperf=[{"release": "v6.1", "repo": results.path, "official": True}],
        rental_prices={"repo": rents.path},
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


def assert_is_the_memo(options):
    """`options` are records with the macro's names, in their order."""
    assert [(each["total_accelerators"], each["accelerator"]) for each in options] == list(MEMO)
    for option, expected in zip(options, MEMO.values(), strict=True):
        assert {name: option[name] for name in expected} == pytest.approx(expected)
