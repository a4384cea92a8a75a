"""Users' own serving runs: the curves of each comparable group, and what is left out of them."""

import itertools
from dataclasses import asdict, dataclass

from benchledger.answers.choosing import public_curves, rents
from benchledger.answers.labels import label_command, resolve_server
from benchledger.answers.names import resolve_chips, resolve_served_models
from benchledger.answers.view import Block, Heading, View, table
from benchledger.core.connection import Record, Warehouse
from benchledger.core.grouping import grouped
from benchledger.core.output import counted, name_some, rounded, terminal_text

POINTS_SHOWN = 20
NOTE = "Your own measurements, never ranked with MLPerf or SAIB. No point is interpolated."
NO_RUN = (
    "There is no such serving run. `benchledger add` takes those of vLLM, SGLang, GuideLLM and"
    " AIPerf."
)
_CHOSEN = """
    ($models::varchar[] = [] or list_contains($models::varchar[], model))
    and ($chips::varchar[] = [] or list_contains($chips::varchar[], accelerator))
    and ($server::varchar is null or server_name = $server)
    and ($group::varchar is null or starts_with(group_id, $group))
"""


@dataclass(frozen=True)
class Limits:
    max_ttft_ms: float | None = None
    max_tpot_ms: float | None = None
    p99: bool = False

    @property
    def statistic(self) -> str:
        return "p99" if self.p99 else "median"

    def __str__(self) -> str:
        bounds = {"TTFT": self.max_ttft_ms, "TPOT": self.max_tpot_ms}
        return " and ".join(
            f"{self.statistic} {name} up to {bound:g} ms" for name, bound in bounds.items() if bound
        )

    @property
    def within(self) -> str:
        return f"with {self}" if str(self) else "at any latency"


@dataclass(frozen=True)
class Choice:
    model: str | None = None
    chips: tuple[str, ...] = ()
    group: str | None = None
    host: str | None = None


def serving(warehouse: Warehouse, choice: Choice, limits: Limits, *, whole: bool = False) -> View:
    """`whole` shows every point of a long curve, and not only its frontier."""
    parameters = _resolved(warehouse, choice) | asdict(limits)
    points = warehouse.rows(
        f"""
        from serving_curves(
            max_ttft_ms := $max_ttft_ms::double, max_tpot_ms := $max_tpot_ms::double,
            p99 := $p99, server := $server::varchar
        )
        where {_CHOSEN}
        order by
            lower(group_title), group_id, accelerator, total_accelerators, concurrency,
            request_rate_per_s, output_tokens_per_second, run_id
        """,
        parameters,
    )
    runs = f"from serving_runs where {_CHOSEN}"
    unranked = warehouse.records(
        "select run_id, model, accelerator, output_tokens_per_second, is_valid, problem,"
        f" missing_labels, server_accelerators, upload_id, file_name, route {runs}"
        " and not is_ranked order by run_order",
        parameters,
    )
    for run in unranked:
        needs_labels = run["is_valid"] and run["missing_labels"]
        run["command"] = label_command(run, run["missing_labels"]) if needs_labels else None
    findings = warehouse.records(
        "from serving_judgements where severity <> 'pass'"
        f" and evidence_id in (select run_id {runs}) order by severity, shortfall_pct desc, rule",
        parameters,
    )
    groups = [
        _group(list(members))
        for _, members in itertools.groupby(points.records(), lambda point: point["group_id"])
    ]
    blocks = [block for group in groups for block in _group_blocks(group, limits, whole)]
    is_of_a_model = bool(choice.model) and not (choice.host or choice.group)
    public = public_curves.points(
        warehouse,
        parameters,
        choice.model if is_of_a_model else None,
        None if is_of_a_model else [group["group_id"] for group in groups],
    )
    blocks += public_curves.blocks(public.records(), limits.statistic, limits.within, whole=whole)
    if findings:
        columns = ("server_name", "severity", "observed", "expected", "message", "evidence_id")
        blocks += [Heading("Findings"), table(findings, columns)]
    blocks += _unranked_blocks(unranked)
    document = {"limits": asdict(limits), "groups": groups, "findings": findings}
    return View(
        points if points.values or not public.values else public,
        blocks or [NO_RUN],
        document | {"unranked": unranked, "inferencex": public},
        _notes(warehouse, groups, public.records(), len(unranked)),
    )


def _resolved(warehouse: Warehouse, choice: Choice) -> Record:
    return {
        "models": resolve_served_models(warehouse, choice.model) if choice.model else [],
        "chips": list(resolve_chips(warehouse, choice.chips)),
        "server": choice.host and resolve_server(warehouse, choice.host, "serving"),
        "group": choice.group and choice.group.lower(),
    }


def _group(points: list[Record]) -> Record:
    curves = []
    for (chip, count), members in itertools.groupby(
        points, lambda point: (point["accelerator"], point["total_accelerators"])
    ):
        curve = list(members)
        best = next((point for point in curve if point["is_best"]), None)
        curves.append(
            {"accelerator": chip, "total_accelerators": count, "best": best, "points": curve}
        )
    curves.sort(key=lambda curve: (curve["best"] is None, (curve["best"] or {}).get("rank") or 0))
    shared = {name: points[0][name] for name in ("group_id", "model", "precision")}
    return shared | {"title": points[0]["group_title"], "hardware": curves}


def _hardware(curve: Record) -> str:
    return f"{curve['total_accelerators']} x {curve['accelerator']}"


def _load(point: Record) -> str:
    parts = []
    if point["concurrency"]:
        parts.append(f"{point['concurrency']} at a time")
    if point["request_rate_per_s"]:
        parts.append(f"{rounded(point['request_rate_per_s'])}/s")
    return ", ".join(parts) or counted(point["completed_requests"], "request")


def _line(point: Record, limits: Limits) -> Record:
    latencies = {
        "tok/s per user": point["tokens_per_second_per_user"],
        f"{limits.statistic} TTFT ms": point[f"{limits.statistic}_ttft_ms"],
        f"{limits.statistic} TPOT ms": point[f"{limits.statistic}_tpot_ms"],
    }
    return {
        "load": _load(point),
        "tok/s": point["output_tokens_per_second"],
        "tok/s per GPU": point["output_tokens_per_second_per_accelerator"],
        # Their absence matters, so their columns are never empty.
        **{name: "unknown" if value is None else value for name, value in latencies.items()},
        "USD per M tokens": point["usd_per_million_tokens"],
        "host": point["hostname"],
        "notes": "; ".join(point["caveats"]) or None,
        "run": point["run_id"][:8],
    }


def _group_blocks(group: Record, limits: Limits, whole: bool) -> list[Block]:
    title = terminal_text(group["title"])
    blocks: list[Block] = [Heading(f"{title} (group {group['group_id'][:8]})")]
    bests = [
        {"#": best["rank"], "hardware": _hardware(curve)} | _line(best, limits)
        for curve in group["hardware"]
        if (best := curve["best"])
    ]
    if bests:
        blocks += [f"Best point {limits.within}:", table(bests)]
    for curve in group["hardware"]:
        name, points = terminal_text(_hardware(curve)), curve["points"]
        if curve["best"] is None:
            kind = "steady" if any(point["meets_limits"] for point in points) else "measured"
            blocks.append(f"{name} has no {kind} point with {limits}.")
        elif len(points) == 1:
            continue
        caption = f"Curve of {name}:"
        frontier = [point for point in points if point["is_on_frontier"] or point["is_best"]]
        if len(points) > POINTS_SHOWN and frontier and not whole:
            caption = f"Frontier of {name} (--all shows all {len(points):,} runs):"
            points = frontier
        blocks += [caption, table([_line(point, limits) for point in points])]
    return blocks


def _unranked_blocks(runs: list[Record]) -> list[Block]:
    blocks: list[Block] = []
    if broken := [run for run in runs if not run["is_valid"]]:
        columns = {"run": "run_id", "file": "file_name", "problem": "problem"}
        blocks += [Heading("Broken, and never ranked"), table(broken, columns)]
    ids_by_command = grouped((run["command"], run["run_id"][:8]) for run in runs if run["command"])
    if ids_by_command:
        blocks.append(Heading("Not ranked until labelled"))
    for command, ids in ids_by_command.items():
        blocks.append(f"Run {name_some(ids, 1)}: {command}")
    return blocks


def _notes(
    warehouse: Warehouse, groups: list[Record], public: list[Record], unranked: int
) -> list[str]:
    notes = []
    points = [curve["points"][0] for group in groups for curve in group["hardware"]]
    for point in points:
        if point["price_usd_per_hour"] is not None:
            bound = ", a lower bound" if point["price_basis"] == "chips only" else ""
            notes.append(
                f"{_hardware(point)} costs {rounded(point['price_usd_per_hour'])} USD an hour"
                f" ({point['price_basis']}{bound}, {point['price_date']}, id"
                f" {point['price_id'][:8]}): {point['price_source']}."
            )
    price_ids = (each["price_id"] for each in (*points, *public))
    notes += rents.notes([*rents.cited(warehouse, price_ids).values()])
    if groups and not notes:
        notes.append("For costs, add a price_usd_per_hour: `benchledger template prices`.")
    if unranked:
        notes.append(f"{counted(unranked, 'run is', 'runs are')} not ranked.")
    notes += [public_curves.NOTE] if public else public_curves.other_models(warehouse)
    if warehouse.column("select 1 from loadgen_runs limit 1"):
        notes.append("`benchledger loadgen` shows your LoadGen runs.")
    return [*map(terminal_text, dict.fromkeys(notes)), *([NOTE] if groups else [])]
