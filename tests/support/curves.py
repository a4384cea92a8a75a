"""A home with sweeps of made-up models, and one memo that is worked by hand below."""

import json

import pytest

from benchledger.core.settings import load_settings
from benchledger.report.page import write_report
from tests.support import inferencex
from tests.support.homes import Site
from tests.support.purchase import B200, H200
from tests.support.rents import day_of, offer
from tests.support.repos import Repo
from tests.support.rounds import MI355X
from tests.support.serving import console, keep, lines, sglang_run, vllm_run

NEED = ("heron-70b", "8192/1024", 20_000)
TERMS = {"spare_pct": 10, "years": 3, "usd_per_kwh": 0.1, "utilization_pct": 70}
QUOTES = """\
Vendor,GPU,GPUs,Price,Monthly,Term (months),Power kW,Date
Vendor A,H200 SXM,8,$250000,,,10,2026-12-01
Vendor B,B200,8,$400000,,,14,2026-12-01
Vendor L,B200,8,$30000,$14000,36,14,2026-12-01
Vendor C,L40S,4,$50000,,,3,2026-12-01
"""
# With 10% spare the need is 22,000 tokens/s, at 50 a user. That is half way from 62.5 to 37.5,
# where the rate is the geometric mean of the two. Three years at 70% are 18,396 hours.
MEMO = {
    # The root of 1,600 x 2,500 is 2,000. Four replicas of two GPUs fill a server.
    B200: {
        "replicas_needed": 11,
        "replicas_at_measured_point": 14,
        "systems_needed": 3,
        "systems_needed_at_min": 4,
        "cost_to_own_usd": 1_277_263.2,  # 3 x 400,000 + 42 kW x 18,396 h x $0.10
        "cost_to_lease_usd": 1_679_263.2,  # 3 x (30,000 + 36 x 14,000), and that electricity
        "cost_to_rent_usd": 24 * 6 * 18_396,
        "way": "own",
    },
    # The root of 400 x 900 is 600.
    H200: {
        "replicas_needed": 37,
        "replicas_at_measured_point": 55,
        "systems_needed": 5,
        "cost_to_own_usd": 1_341_980,  # 5 x 250,000 + 50 kW x 18,396 h x $0.10
        "cost_to_rent_usd": None,
    },
    # It gives 2,200 at exactly 50 a user. Two replicas of three GPUs leave two of a server idle.
    MI355X: {
        "replicas_needed": 10,
        "replicas_at_measured_point": 10,
        "systems_needed": 5,
        "cost_to_own_usd": None,
        "cost_to_rent_usd": 40 * 2 * 18_396,
        "way": "rent",
    },
}
ADVICE = (
    f"Own 3 systems of 8x {B200} at fp8, for $1,277,263 over 3 years. That is $64,717 less than the"
    f" next: owning 5 systems of 8x {H200} at fp8, for $1,341,980. What could overturn it: its rate"
    " is an estimate, and at the measured point it takes 4 systems; costs that are left out, such"
    " as support and network, if they add $1,798 a month."
)


def sweep(model, points, *, lengths=(8192, 1024), **changes):
    """From `{concurrency: (tokens/s per user, tokens/s)}`."""
    runs = (
        vllm_run(rate, cap=cap, lengths=lengths, tpot_ms=1000 / speed, model_id=model, **changes)
        for cap, (speed, rate) in points.items()
    )
    return lines(*runs)


def _fill(site, folder):
    def measure(*sweeps, chip="H200 SXM", gpus=1, precision="fp8", host=None):
        keep(site, *sweeps, host=host, chip=chip, accelerators=gpus, precision=precision)

    heron, usual = "acme/Heron-70B-FP8", {8: (62.5, 400), 16: (37.5, 900)}
    measure(sweep(heron, {4: (100, 200), **usual}))
    measure(sweep(heron, {32: (62.5, 1600), 64: (37.5, 2500)}), chip="B200", gpus=2)
    measure(sweep(heron, {64: (50, 2200), 128: (25, 2600)}), chip="MI355X", gpus=3)

    # Each further model stands for one thing that can be wrong with a curve.
    measure(
        sweep("waits", {8: (62.5, 400)}),
        sweep("waits", {16: (37.5, 900)}, median_ttft_ms=11_000),
        sweep("dips", {8: (62.5, 400), 12: (45, 300), 16: (37.5, 900)}),
        sweep("wide", {4: (62.5, 400), 32: (37.5, 900)}),
        lines(
            *(
                sglang_run(rate, cap=cap, model="other-client", lengths=(8192, 1024), tpot_ms=ms)
                for cap, rate, ms in ((4, 400, 16), (32, 900, 1000 / 37.5))
            )
        ),
        sweep("logged", {8: (62.5, 400)}),
        console(json.loads(sweep("logged", {16: (37.5, 900.5)}))),
        sweep("silent", usual, median_ttft_ms=0, median_tpot_ms=0),
        sweep("bursts", {8: (62.5, 400)}),
        sweep("bursts", {16: (55, 5000)}, completed=16),
        sweep("again", {8: (62.5, 800)}, day=1),
        sweep("again", usual, day=2),
        sweep("apart", {8: (62.5, 400)}),
        sweep("it's $(odd)", usual),
        sweep("deepseek-ai/DeepSeek-R1", usual),
    )
    measure(sweep("apart", {16: (37.5, 900)}), gpus=2)
    measure(sweep("apart", {16: (37.5, 901)}), precision="bf16")
    measure(sweep("large", usual), gpus=12)
    measure(sweep("small", usual), chip="L40S", gpus=2, precision=None)
    for host, rate in {"a": 300, "b": 400, "c": 900}.items():
        measure(sweep("fleet", {8: (62.5, rate)}), host=host)
    keep(site, sweep("unlabelled", usual))

    public = [(62.5, 100), (37.5, 400)]
    rows = [
        *inferencex.curve([(62.5, 1000), (37.5, 4000)]),  # the user's own H200 is slower
        *inferencex.curve(public, precision="fp4"),
        *inferencex.curve(public, hardware="b200"),
        *inferencex.curve([(62.5, 50), (37.5, 200)], hardware="b200", framework="vllm"),
        *inferencex.curve([(62.5, 300), (37.5, 1200)], hardware="b200", spec_method="mtp"),
        *inferencex.curve(public, hardware="gb200", prefill_gpus=4),
        *inferencex.curve([(20, 100)], hardware="mi300x"),
        inferencex.row(hardware="mi355x", output=9000, metrics={"mean_e2el": 100}),
        inferencex.agentic(hardware="h100", output=9000),
    ]
    rents = Repo(folder / "rents")
    rents.commit(day_of("2026-12-09", offer("a", "b200", 6), offer("a", "mi355x", 2)))
    site.configure(rental_prices={"repo": rents.path})
    site.fetch()
    site.store(QUOTES, rows)
    site.publish()
    write_report(site, load_settings(site))


@pytest.fixture(scope="session", name="curves")
def curves_fixture(once, empty):
    return Site(once("curves", lambda root: _fill(empty.copy(root / "home"), root)) / "home")


def assert_is_the_memo(options):
    assert [each["accelerator"] for each in options] == list(MEMO)
    for option in options:
        expected = MEMO[option["accelerator"]]
        assert {name: option[name] for name in expected} == pytest.approx(expected)
