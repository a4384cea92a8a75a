"""The page's lead, which needs no script: what to decide, and how fresh the evidence is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from benchledger.answers.accepting.fleet import STATUSES, WORST_FIRST
from benchledger.answers.operating.attention import attention, replaced_values
from benchledger.core.connection import Record, Warehouse
from benchledger.core.grouping import grouped
from benchledger.core.home import Home
from benchledger.core.output import counted, name_some
from benchledger.core.settings import Settings
from benchledger.ingest.fetching.health import load_health
from benchledger.ingest.fetching.releases import followed_releases
from benchledger.report.tables.fleet import ORDERS, SERVERS
from benchledger.source import Source
from benchledger.sources import SOURCES
from benchledger.warehouse.builds import Build

SERVERS_IN_FULL = 20
"""The others that are not accepted are listed by name."""
ORDERS_IN_FULL = 3
_ORDERS = {"part": "accepting", "at": "orders"}


@dataclass(frozen=True)
class Facts:
    """What the lead takes from the warehouse."""

    orders: list[Record]
    servers: dict[str, int]
    """The number of those in service, by status."""
    held_servers: list[Record]
    caveats: list[tuple[str, list[str]]]
    """What the evidence leaves open of accepted servers, with their names."""
    drifting: list[str]
    has_servers: bool
    failed_checks: list[tuple[str, int]]
    last_upload_at: datetime | None
    can_choose: bool
    has_rounds: bool
    has_training: bool


@dataclass(frozen=True)
class Decision:
    tone: str
    word: str
    text: str
    link: str = ""
    view: dict[str, str] = field(default_factory=dict)
    lines: Sequence[str] = ()
    """To copy, such as settings."""


@dataclass(frozen=True)
class Freshness:
    name: str
    event: str
    at: datetime | None = None
    revision: str | None = None
    has_failed: bool = False
    succeeded_at: datetime | None = None


def read_facts(warehouse: Warehouse) -> Facts:
    servers = warehouse.records(
        f"""
        select
            server_name, coalesce(hostname, server_name) as name, status, order_names, caveats,
            to_watch, [objection.reason for objection in objections] as reasons,
            (
                select list(gpu_index order by gpu_index) from gpu_states
                where server_name = servers.server_name and is_installed
                    and verdict = 'fail' and gpu_index is not null
            ) as failing
        from {SERVERS} where status <> 'retired' order by {WORST_FIRST}
        """
    )
    accepted = [each for each in servers if each["status"] == "accepted"]
    caveats = sorted((text, each["name"]) for each in accepted for text in each["caveats"])
    facts: Record = {
        # An order that was signed needs no decision because a server has left since.
        "orders": warehouse.records(
            f"from ({ORDERS}) where not (retired > 0 and accepted + retired = servers"
            " and lower(order_name) in (select lower(order_name) from signoffs))"
            " order by refused = 0, order_name"
        ),
        "servers": Counter(each["status"] for each in servers),
        "held_servers": [each for each in servers if each["status"] != "accepted"],
        "caveats": list(grouped(caveats).items()),
        "drifting": sorted(each["name"] for each in servers if each["to_watch"]),
        "has_servers": warehouse.column("select exists (from gpu_servers)")[0],
        "failed_checks": warehouse.rows(
            "select release, count(*) from mlperf_results where failed_checks <> []"
            " group by all order by all desc"
        ).values,
        "last_upload_at": warehouse.column(
            "select max(received_at) from uploads where not is_sample and not is_retracted"
        )[0],
        "can_choose": warehouse.column(
            """
            select exists (from mlperf_results where division = 'closed')
                or exists (from saib_leaderboard) or exists (from saib_vision_leaderboard)
                or exists (from serving_runs) or exists (from loadgen_runs)
                or exists (from rental_prices) or exists (from training_results)
                or exists (from curve_points)
            """
        )[0],
        "has_rounds": warehouse.column("select exists (from mlperf_results)")[0],
        "has_training": warehouse.column("select exists (from training_results)")[0],
    }
    return Facts(**facts)


def decisions(home: Home, settings: Settings, build: Build, facts: Facts) -> list[Decision]:
    """Deliveries first, as money waits on them; then what weakens the evidence."""
    open_orders = [order for order in facts.orders if not order["is_accepted"]]
    found = list(map(_open_order, open_orders[:ORDERS_IN_FULL]))
    if others := open_orders[ORDERS_IN_FULL:]:
        names = [order["order_name"] for order in others]
        tone = "fail" if any(order["refused"] for order in others) else "warn"
        text = f"{counted(len(names), 'more order')} cannot be accepted yet: "
        found.append(Decision(tone, "hold", f"{text}{name_some(names)}.", "Orders", _ORDERS))
    for status, tone in (("refused", "fail"), ("untested", "warn")):
        if names := [each["name"] for each in facts.held_servers if each["status"] == status]:
            text = f"{counted(len(names), 'server is', 'servers are')} {status}: "
            view = {"part": "accepting", "status": status, "at": "fleet"}
            found.append(Decision(tone, status, f"{text}{name_some(names)}.", "Servers", view))
    if names := [order["order_name"] for order in facts.orders if order["is_accepted"]]:
        text = f"Every server is accepted in {counted(len(names), 'order')}: "
        found.append(Decision("pass", "accepted", f"{text}{name_some(names)}.", "Orders", _ORDERS))
    for caveat, names in facts.caveats:
        view = {"part": "accepting", "status": "accepted", "at": "fleet"}
        text = f"Accepted with a waiver: {name_some(names)}. {caveat}"
        found.append(Decision("warn", "waiver", text, "Servers", view))
    if names := facts.drifting:
        text = f"GPUs are becoming steadily slower or hotter in {name_some(names)}."
        found.append(
            Decision("warn", "watch", text, "Servers", {"part": "accepting", "at": "watch"})
        )
    for item in attention(home, settings, None):
        text, *lines = item.split("\n")
        found.append(Decision("warn", "source", text, lines=lines))
    if build.contents.replaced_values:
        text, *lines = replaced_values(build.contents).split("\n")
        found.append(Decision("warn", "replaced", text, lines=list(map(str.strip, lines))))
    if count := len(build.contents.rejections):
        text = f"{counted(count, 'input has', 'inputs have')} files or rows that were rejected."
        found.append(Decision("warn", "rejected", text, "Reasons", {"at": "rejected"}))
    for release, count in facts.failed_checks:
        text = f"In MLPerf {release}, {counted(count, 'result fails', 'results fail')} a check."
        view = {"part": "round", "release": release, "at": "doubts"}
        found.append(Decision("warn", "check", text, "Results", view))
    return found


def _open_order(order: Record) -> Decision:
    vendor = f" from {order['vendor']}" if order["vendor"] else ""
    held = "".join(f", {order[each]:,} {each}" for each in STATUSES[1:] if order[each])
    problem = f" Its table is incomplete ({order['problem']})." if order["problem"] else ""
    return Decision(
        "fail" if order["refused"] else "warn",
        "hold",
        f"Order {order['order_name']}{vendor} cannot be accepted yet: {order['accepted']:,} of"
        f" {counted(order['servers'], 'server')} accepted{held}.{problem}",
        "Order",
        {"part": "accepting", "order": order["order_name"], "at": "fleet"},
    )


def freshness(home: Home, settings: Settings, build: Build, facts: Facts) -> list[Freshness]:
    def title(source: Source, release: str) -> str:
        return f"{(source.releases and source.releases.suite) or source.title} {release}"

    revisions = {
        title(SOURCES[each.source], each.name): each.revision
        for each in build.contents.releases or ()
    }
    found = []
    for followed in followed_releases(settings):
        name, health = title(followed.source, followed.release.release), load_health(home, followed)
        found.append(
            Freshness(
                name,
                "Checked" if health.checked_at else "Never checked",
                health.checked_at,
                revisions.pop(name, None),
                health.error is not None,
                health.succeeded_at,
            )
        )
    event = "Bundled sample; never checked" if build.contents.is_sample else "Not followed"
    found += [Freshness(name, event, revision=commit) for name, commit in revisions.items()]
    if facts.last_upload_at:
        found.append(Freshness("Your uploads", "Last received", facts.last_upload_at))
    return found
