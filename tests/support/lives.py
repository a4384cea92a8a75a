"""A small fleet over some months, with a home after each of three nights."""

from datetime import timedelta

import pytest

from benchledger.core.ledger import utc_now
from benchledger.core.settings import load_settings
from benchledger.decisions.retract import retract
from benchledger.decisions.waive import retire, waive
from benchledger.report.page import write_report
from tests.support.captures import gpu_uuid, smi_capture
from tests.support.fleet import gpu_burn_log, nccl_log
from tests.support.homes import Site
from tests.support.serving import keep

RETEST_AFTER_DAYS = 35
ORDERS = """\
order_name,host,accelerator,gpus
both-names,twice-old,H100,2
both-names,twice-new,H100,2
old-name,ordered-old,H100,2
sold,sold,H100,2
"""


def cards(owner):
    return [gpu_uuid(owner, 0), gpu_uuid(owner, 1)]


def burn(uuids, days_ago, gflops=(51_000, 51_000), temp_c=60, verdicts=("OK", "OK")):
    """Undated if `days_ago` is None."""
    log = gpu_burn_log(uuids, verdicts[: len(uuids)], gflops=list(gflops[: len(uuids)]), day=1)
    when = "" if days_ago is None else f"{utc_now() - timedelta(days_ago):%a %b %d %H:%M:%S UTC %Y}"
    summary = f"\tSummary at:   {when}\n" * bool(when)
    log = log.replace("\tSummary at:   Fri May  1 12:00:00 UTC 2026\n", summary)
    return log.replace("60 C", f"{temp_c} C")


def _first_night(site):
    def tested(host, *logs, busbw=300):
        keep(site, *logs, *([nccl_log(host, busbw)] if busbw else []), host=host)

    def monthly(host, changes):
        """The last of them was yesterday."""
        days = [1 + 30 * months for months in reversed(range(len(changes)))]
        tested(host, *(burn(cards(host), day, **c) for day, c in zip(days, changes, strict=True)))

    slow, well = {"gflops": (51_000, 40_000)}, {}
    monthly("steady", [{"gflops": (51_000, rate)} for rate in (51_000, 50_500, 51_200, 50_400)])
    monthly("drifts", [{"gflops": (51_000, 51_000 - 500 * step)} for step in range(5)])
    monthly("heats", [{"temp_c": 60 + 5 * step} for step in range(5)])
    monthly("warm", [{"temp_c": 78}] * 2)
    monthly("flaps", [well, slow, well, slow, well])
    monthly("mended", [well, slow, slow, well])
    monthly("settled", [well, slow, well, slow, *[well] * 6])
    for host in ("broken", "back", "undone", "old-log"):
        monthly(host, [well, slow])
    monthly("sold", [well])
    tested("stale", burn(cards("stale"), RETEST_AFTER_DAYS + 1))

    # Renamed twice, with a card replaced between, and links that were slow under its first name.
    tested("first", burn(cards("first"), 90), busbw=30)
    mixed = [cards("first")[0], gpu_uuid("spare", 0)]
    tested("second", burn(cards("first"), 60), burn(mixed, 50), busbw=None)
    tested("third", burn(mixed, 1), busbw=None)
    for machine in ("twice", "ordered"):
        tested(f"{machine}-old", burn(cards(machine), 9))
        tested(f"{machine}-new", burn(cards(machine), 1))
    tested("home", burn(cards("home"), 9))
    tested("away", burn(cards("home"), 5), busbw=None)
    tested("home", burn(cards("home"), 1), busbw=None)
    # These are no renames: another machine has the old name now, the second had cards of its own,
    # or only one card went.
    tested("reused", burn(cards("reused"), 30), burn(cards("newcomer"), 1))
    tested("moved-on", burn(cards("reused"), 9))
    tested("robbed", burn(cards("robbed"), 9))
    tested("robber", burn(cards("robber"), 9), burn(cards("robbed"), 1))
    faulty = burn(cards("donor"), 30, verdicts=("OK", "FAULTY"))
    tested("donor", faulty, burn([cards("donor")[0], gpu_uuid("spare", 1)], 20))
    tested("heir", burn([cards("donor")[1], gpu_uuid("spare", 2)], 1))
    tested("giver", burn(cards("giver"), 30, **slow), burn([cards("giver")[0], "GPU-a1b2"], 20))
    tested("taker", burn([cards("giver")[1]], 1, gflops=(40_000,)), busbw=None)
    tested("waived-old", burn(cards("waived"), 9), busbw=30)
    keep(site, smi_capture("listed"), host="listed")
    site.store(ORDERS)


@pytest.fixture(scope="session", name="lives")
def lives_fixture(once, empty):
    def fill(root):
        site = empty.copy(root / "third")
        _first_night(site)
        site.publish()
        site.copy(root / "first")

        retired = {
            h: retire(site, h, "sold") for h in ("broken", "back", "undone", "old-log", "sold")
        }
        waive(site, "waived-old", "slow_interconnect", "no bridge", "Ana")
        keep(site, burn(cards("waived"), 1), host="waived-new")
        site.configure(gpu={"retest_after_days": RETEST_AFTER_DAYS})
        site.publish()
        write_report(site, load_settings(site))
        site.copy(root / "second")

        retract(site, [retired["undone"].id], "kept after all", undo=False)
        keep(site, burn(cards("back"), None), host="back")
        keep(site, burn(cards("old-log"), 0.5), host="old-log")
        keep(site, b"\0 cut short", host="home")
        keep(site, b"\0 cut shorter", host="ordered-old")
        site.publish()

    root = once("lives", fill)
    return [Site(root / night) for night in ("first", "second", "third")]
