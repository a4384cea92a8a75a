"""Servers and their GPUs: verdicts, reasons, and the gate for provisioning."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta

from benchledger.answers.accepting.sheet import sheet_blocks
from benchledger.answers.view import Block, Heading, View, filled_table, table
from benchledger.core.connection import Record, Warehouse
from benchledger.core.grouping import grouped
from benchledger.core.home import Home
from benchledger.core.output import counted, name_some, terminal_text
from benchledger.ingest.uploads.hosts import is_same_host

WORST_FIRST = """
    list_position(['refused', 'untested', 'accepted', 'retired'], status), verdict,
    failing_gpus desc, server_name
"""
STATUSES = ("accepted", "refused", "untested", "retired")
AS_OF_NOW = "as_of := make_timestamp(epoch_us(now()))"
"""No model reads the clock, so each query of `gate` tells it the time."""
THIN_NOTE = "`rules` counts those that had evidence. `--host` shows a server's checklist."
_SIGNOFFS = """
    from signoffs where is_latest and lower(order_name) = lower($order_name) order by server_name
"""
_GATE = f"""
    for_order := $order::varchar, allow_warn := $allow_warn, expect_gpus := $expect_gpus::int,
    tested_since := $since::timestamp, doubt := $doubt::varchar, {AS_OF_NOW}
"""
_IS_CHOSEN = "($names::varchar[] is null or server_name in (select unnest($names::varchar[])))"
_IS_WANTED = f"{_IS_CHOSEN} and coalesce(order_name = $order::varchar, true)"
_MOST_LISTED_BY_GATE = 300
_RULE_LISTS = ("judged_rules", "rules_not_judged", "rules_waived")


@dataclass(frozen=True)
class Gate:
    """The options of `gpus --check`, for the macro `gate`."""

    allow_warn: bool = False
    expect_gpus: int | None = None
    max_age: timedelta | None = None
    doubts: Sequence[str] = ()
    """Why no server can be accepted, whatever the warehouse says."""


def _objections(servers: list[Record]) -> list[str]:
    lines = []
    for server in servers:
        own = [each for each in server["objections"] if each["rule"] != "unsure"]
        if own:
            rules = ", ".join(dict.fromkeys(each["rule"] for each in own))
            lines.append(f"{name_of(server)} is {server['status']} ({rules}).")
        lines += [f"{name_of(server)}: {each['reason']}." for each in own]
    return list(map(terminal_text, lines))


def unpublished_objections(home: Home) -> list[str]:
    """What has not been published may be the report that fails."""
    from benchledger.ingest.uploads.inbox import Inbox  # only the gate pays for these imports
    from benchledger.warehouse.builds import is_outdated, unpublished_entries

    objections = []
    if waiting := len(Inbox(home).waiting()) + unpublished_entries(home, with_signoffs=False):
        changes = counted(waiting, "upload or decision is", "uploads or decisions are")
        objections.append(f"{changes} not yet published: run `benchledger run`.")
    if is_outdated(home):
        objections.append("Another version's rules built the warehouse: run `benchledger run`.")
    return objections


def fleet(
    warehouse: Warehouse,
    hosts: Sequence[str] = (),
    order: str | None = None,
    gate: Gate | None = None,
    details: bool = False,
    statuses: Sequence[str] = (),
) -> View:
    """Every server or those of an order, worst first; or a page for each of the named ones.

    The document's `problems` says what was asked for and cannot be judged, and its `objections`
    why the gate says no. `statuses` choose what is shown, and never what is judged.
    """
    orders = []
    if order is not None:
        query = "from order_progress where lower(order_name) = lower($order)"
        orders = warehouse.records(query, {"order": order.strip()})
    names, problems = _choose(warehouse, hosts, order, orders, is_gate=bool(gate))
    options, now = gate or Gate(), datetime.now(UTC).replace(tzinfo=None)
    doubts = [*options.doubts, *(each["problem"] for each in orders if gate and each["problem"])]
    asked = asdict(options) | {
        "names": names,
        "order": orders[0]["order_name"] if orders else None,
        "since": None if options.max_age is None else now - min(options.max_age, now - now.min),
        "doubt": doubts[0] if doubts else None,
        "has_sheets": bool(hosts),
    }
    servers = warehouse.rows(
        f"select * exclude (shown_order) from gate({_GATE}) where {_IS_CHOSEN}"
        f" order by {WORST_FIRST}",
        asked,
    )
    every = servers.records()
    # The fleet's gate leaves out what is retired. That of a host or an order does not.
    judged = [each for each in every if not gate or names is not None or not each["retired_at"]]
    records = [each for each in every if each["status"] in statuses] if statuses else judged
    if len(records) < len(every):
        servers = table(records, servers.columns)
        asked["names"] = [each["server_name"] for each in records]
    gpus = warehouse.records(
        f"""
        with tripped as (
            select gpu_id, min(severity) as severity, list_sort(list(distinct rule)) as rules
            from gpu_findings where is_current and waiver_id is null and {_IS_WANTED} group by all
        ),
        theirs as (
            select coalesce(list(rule), []) as hidden from (
                select rule from order_checks where order_name <> $order::varchar
                except select rule from order_checks where order_name = $order::varchar
                except select rule from gpu_checks where order_name is null
            )
        )
        select states.* replace (
            coalesce(severity, 'pass') as verdict, coalesce(rules, []) as rules_tripped,
            {", ".join(f"[r for r in {name} if r not in hidden] as {name}" for name in _RULE_LISTS)}
        )
        from gpu_states as states cross join theirs left join tripped using (gpu_id)
        where is_installed and {_IS_CHOSEN} and ($has_sheets or severity is not null)
        order by if($has_sheets, null, severity), server_name, gpu_index
        """,
        asked,
    )
    if gate and not judged and not problems:
        problems.append("Every server is retired." if every else "There is no report for any host.")
    for each in () if hosts else orders:
        each |= {name: sum(server["status"] == name for server in judged) for name in STATUSES}
        each["is_accepted"] = each["accepted"] == each["servers"] and not each["problem"]
    document: Record = {
        "servers": records,
        "gpus": gpus,
        "findings": warehouse.records(
            f"from gpu_findings where is_current and {_IS_WANTED}"
            " order by server_name, severity, gpu_index, rule, tested_at",
            asked,
        ),
        "orders": orders,
        "problems": [*options.doubts, *problems],
        "signoffs": [row for each in orders for row in warehouse.records(_SIGNOFFS, each)],
    }
    if gate:
        document["objections"] = [*document["problems"], *_objections(judged)]
    if hosts:
        return _sheets(warehouse, View(servers, [], document), asked, details)

    blocks = [block for each in orders for block in _order_blocks(warehouse, each, records)]
    blocks += _signoff_blocks(document["signoffs"])
    listed = [] if orders else records
    if gate and len(listed) > _MOST_LISTED_BY_GATE:
        listed = [server for server in records if server["status"] != "accepted"]
        blocks.append(
            f"{len(records) - len(listed):,} of {len(records):,} servers pass the gate."
            " Without --check, all are listed."
        )
    if not records:
        nothing = "There is no GPU report yet. Add one with `benchledger add`, then run."
        blocks.append(
            f"No server is {' or '.join(statuses) or 'in service'}." if every else nothing
        )
    in_service = [each for each in records if not each["retired_at"]]
    serving = {each["server_name"] for each in in_service}
    blocks += _fleet_blocks(listed, [each for each in gpus if each["server_name"] in serving])
    if watched := remarks(in_service, "to_watch"):
        blocks += [Heading("To watch"), *watched]
    return View(servers, blocks, document, [THIN_NOTE] if listed else [])


def _sheets(warehouse: Warehouse, view: View, asked: Record, details: bool) -> View:
    queries = {
        "repairs": f"from server_repairs() where {_IS_WANTED} order by tested_at, gpu_index, rule",
        "checks": f"""
            select checks.*
            from (from gpu_checks where order_name is null union all from order_checks) as checks
            join gpu_rules using (rule) where {_IS_WANTED}
            order by server_name, position, gpu_index, gpu_id, order_name
        """,
        "retractions": f"from gpu_retractions where {_IS_CHOSEN} order by retracted_at, target_id",
        "sheets": f"from server_sheets(names := $names::varchar[], {_GATE}) order by server_name",
    }
    document = view.document | {name: warehouse.records(q, asked) for name, q in queries.items()}
    sheets, checks = by_server(document["sheets"]), by_server(document["checks"])
    blocks: list[Block] = []
    shorter: list[list[Block]] = []
    notes = []
    for server in document["servers"]:
        [sheet] = sheets[server["server_name"]]
        its = checks[server["server_name"]]
        page, *shorter = sheet_blocks(sheet, _details(warehouse, sheet, its) if details else None)
        blocks += page
        if len(server["order_names"]) > 1:
            notes = ["The terms of its orders are left out: --order shows those of one."]
    return View(view.rows, blocks, document, notes, shorter if len(sheets) == 1 else ())


def _details(warehouse: Warehouse, sheet: Record, checks: list[Record]) -> dict[str, list[Block]]:
    columns = {name: name for name in ("outcome", "rule", "observed", "expected")}
    shown = [each for each in checks if each["order_name"] in (None, sheet["order_name"])]
    installed = "states.server_name = $server_name and is_installed"
    queries = {
        "Cards": f"""
            select gpu_index as GPU, gpu_uuid as UUID, bus_id as "PCI address", vbios as VBIOS
            from gpu_states as states where {installed} order by gpu_index, gpu_id
        """,
        "Rates": f"""
            select
                states.gpu_index as GPU, scores.tool, precision, tops as TOPS,
                sibling_median_tops as siblings, fleet_median_tops as fleet,
                first_tops as "first run", share_of_peak_pct as "% of peak"
            from gpu_states as states
            join gpu_scores as scores using (gpu_id)
            join gpu_rates as rates
                on (rates.report_id, rates.gpu_uuid) = (scores.report_id, scores.gpu_uuid)
            where {installed} and scores.report_id in report_ids
            order by scores.tool, precision, states.gpu_index
        """,
    }
    found = {title: warehouse.rows(query, sheet) for title, query in queries.items()}
    parts: dict[str, list[Block]] = {title: [rows] for title, rows in found.items() if rows.values}
    columns |= {"GPU": "gpu_index", "evidence": "evidence_id"}
    return parts | {"Checklist": filled_table(shown, columns)}


def by_server(rows: list[Record]) -> defaultdict[str, list[Record]]:
    found = defaultdict(list)
    for row in rows:
        found[row["server_name"]].append(row)
    return found


def describe(subject: Record) -> Record:
    """A server or GPU, with the wording that tables show for it."""
    judged, missing = subject["rules_judged"], len(subject["rules_not_judged"])
    objected = (each["rule"] for each in subject.get("objections", ()))
    return subject | {
        "name": name_of(subject),
        "reasons": [*subject["rules_tripped"], *(r for r in objected if r == "retest_due")],
        "rules": f"{judged}/{judged + missing}",
        "tested": subject["tested_at"] and subject["tested_at"].date(),
    }


def remarks(servers: list[Record], column: str) -> list[str]:
    """Each text of a list column, once for all the servers that it concerns."""
    concerned = grouped((text, name_of(server)) for server in servers for text in server[column])
    return [f"{name_some(names, 3)}: {terminal_text(text)}" for text, names in concerned.items()]


def name_of(subject: Record) -> str:
    return str(subject["hostname"] or subject["server_name"])


def _choose(
    warehouse: Warehouse,
    hosts: Sequence[str],
    order: str | None,
    orders: list[Record],
    *,
    is_gate: bool,
) -> tuple[list[str] | None, list[str]]:
    """The names of the servers that were asked for (None for all), and what is wrong with that."""
    ordered, problems = None, []
    if order is not None and not orders:
        known = warehouse.column("select order_name from order_progress order by all limit 10")
        hint = f"Orders: {', '.join(known)}." if known else "See `benchledger template orders`."
        return [], [terminal_text(f"There is no order named {order!r}. {hint}")]
    for each in orders:
        query = "select server_name from order_servers where order_name = $order_name"
        ordered = warehouse.column(query, each)
    if order is None and not hosts:
        orders = warehouse.records("from order_progress order by order_name")
    problems += [
        f"Order {each['order_name']} is incomplete ({each['problem']}). Fix its table and add it"
        " again, or retract the upload."
        for each in orders
        if each["problem"]
    ]
    names, exact = list[str](), set(ordered or ())
    for host in hosts:
        query = "from named_servers($host)"
        found = [host] if host in exact else warehouse.column(query, {"host": host})
        if not found:
            problems.append(f"There is no report for {host!r}.")
        elif ordered is not None and exact.isdisjoint(found):
            problems.append(f"{host!r} is not in order {order}.")
        elif (
            is_gate
            and order is None
            and not any(is_same_host(host.strip(), each) for each in found)
        ):
            # Or one machine would pass under each of its names.
            problems.append(f"{host!r} is a former name of {found[0]}. Check it under that name.")
        names += found
    return (names if hosts else ordered), list(map(terminal_text, problems))


def _order_blocks(warehouse: Warehouse, order: Record, servers: list[Record]) -> list[Block]:
    query = "from order_servers where order_name = $order_name"
    lines = {line["server_name"]: line for line in warehouse.records(query, order)}
    rows = []
    for server in servers:
        line = lines[server["server_name"]]
        rows.append(
            describe(server)
            | {
                "ordered": _hardware(line["ordered_gpus"], line["ordered_accelerator"]),
                "delivered": _hardware(server["gpus"], server["accelerator"]),
            }
        )
    counts = (f"{order[each]} {each}" for each in STATUSES if each != "retired" or order[each])
    vendor = f" from {order['vendor']}" if order["vendor"] else ""
    columns = {"host": "name", "status": "status", "ordered": "ordered", "delivered": "delivered"}
    waived = {"waived": "rules_waived"} if order["with_waivers"] else {}
    differences = [server | lines[server["server_name"]] for server in servers]
    return [
        Heading(terminal_text(f"Order {order['order_name']}{vendor}: {', '.join(counts)}")),
        table(rows, columns | {"tested": "tested", "reasons": "reasons"} | waived),
        *remarks(differences, "differences"),
    ]


def _signoff_blocks(servers: list[Record]) -> list[Block]:
    if not servers:
        return []
    first, changed = servers[0], [each for each in servers if each["changes"]]
    signed = f"Signed by {first['signed_by']} on {first['signed_at']:%Y-%m-%d %H:%M} UTC"
    signed += f" (dossier {first['signoff_id']})."
    signed += f" Reason: {first['reason'].rstrip('.')}." if first["reason"] else ""
    if not changed:
        return [terminal_text(f"{signed} Nothing has changed since.")]
    columns = {"host": "server_name", "then": "status_then", "changes": "changes"}
    return [terminal_text(f"{signed} Since then:"), table(changed, columns)]


def _hardware(gpus: int | None, accelerator: str | None) -> str | None:
    return f"{gpus} x {accelerator or 'unknown model'}" if gpus else None


def _fleet_blocks(servers: list[Record], gpus: list[Record]) -> list[Block]:
    columns = {"host": "name", "GPUs": "gpus", "tested": "tested", "status": "status"}
    common = {"rules": "rules", "reasons": "reasons", "waived": "rules_waived"}
    blocks = filled_table(list(map(describe, servers)), columns | common)
    if gpus:
        columns = {"host": "name", "GPU": "gpu_index", "score": "composite_score"}
        blocks += [
            "GPUs that do not pass; `--host` gives the details:",
            *filled_table(list(map(describe, gpus)), columns | {"verdict": "verdict"} | common),
        ]
    return blocks
