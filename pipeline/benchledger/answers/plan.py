"""How many systems of each chip and size give a throughput: the macro `plan`, laid out."""

from benchledger.answers import mlcommons, ranking, remarks
from benchledger.answers.ranking import Question
from benchledger.answers.view import Block, View, table
from benchledger.core.connection import Record, Warehouse
from benchledger.core.errors import UsageError
from benchledger.core.output import rounded, terminal_text

ASSUMPTION = (
    "The plan assumes that replicas add up: N systems behind a load balancer give N times the"
    " median of the newest round that has the hardware. Results that fail a check never count, and"
    " doubted ones only where there are no others. It leaves no spare capacity, and your model,"
    " prompts and software will differ from the benchmark's."
)
METRICS = {"ttft": "time to first token", "tpot": "time per output token", "latency": "latency"}
_FILTERS = """
    release_name := $release, availability_name := $availability, chips := $chips::varchar[],
    accelerator_count := $accelerators, max_ttft_ms := $max_ttft_ms, max_tpot_ms := $max_tpot_ms
"""
_ASKED = ("model", "scenario", "release", "availability", "chips", "accelerators")


def plan(
    warehouse: Warehouse, asked: Question, throughput: float, limit: int | None = None
) -> View:
    question = ranking.settle(warehouse, asked)
    if question.scenario in ("SingleStream", "MultiStream"):
        raise UsageError(
            f"{question.scenario} measures latency, not throughput, so it cannot size a plan."
            " Choose Offline, Server or Interactive, or use `benchledger rank`."
        )
    arguments = ranking.arguments(question) | {"throughput": throughput}
    rows = warehouse.rows(f"from plan($model, $scenario, $throughput, {_FILTERS})", arguments)
    options = rows.records()[:limit]
    gaps = warehouse.records(
        f"from chips_without_results($model, $scenario, {_FILTERS})", arguments
    )
    limits = warehouse.records("from scenario_limits($model, $scenario)", arguments)
    releases = {release for option in options for release in option["releases"]}
    limits = [each for each in limits if each["release"] in releases or not options]
    ids = [each for row in options for each in (*row["result_ids"], *row["left_out_result_ids"])]
    doubts = remarks.doubts(warehouse, ids)
    notes = [
        _limits_note(question, limits),
        f"{ASSUMPTION} Mixed-chip and CPU-only systems are not sized.",
        *_gap_notes(gaps),
        *remarks.rule_notes(options),
        *map(remarks.doubt_note, doubts),
        *remarks.ambiguous_prices(warehouse, ids),
        *_caveats(warehouse, options),
    ]
    no_data = None if options else "No result can size this plan."
    document = {
        "query": {
            name: arguments[name]
            for name in (*_ASKED, "throughput", "max_ttft_ms", "max_tpot_ms")
            if arguments[name] is not None
        },
        "unit": options[0]["unit"] if options else None,
        "latency_limits": limits,
        "options": options,
        "without_results": [gap["accelerator"] for gap in gaps],
        "without_results_reasons": {gap["accelerator"]: gap["reason"] for gap in gaps},
        "doubts": doubts,
        "no_data": no_data,
        "notes": notes,
    }
    blocks: list[Block] = [no_data] if no_data else _blocks(question, throughput, options)
    return View(table(options, rows.columns), blocks, document, list(map(terminal_text, notes)))


def _limits_note(question: Question, limits: list[Record]) -> str:
    clauses: dict[str, list[str]] = {}
    for each in limits:
        clause = f"{METRICS[each['metric']]} {each['limit_ms']:,g} ms"
        clauses.setdefault(each["release"], []).append(clause)
    releases: dict[str, list[str]] = {}
    for release, texts in clauses.items():
        releases.setdefault(" and ".join(texts), []).append(release)
    if releases:
        stated = "; ".join(f"{text} ({', '.join(names)})" for text, names in releases.items())
        return f"{question.scenario} is defined by these limits at the 99th percentile: {stated}."
    if question.scenario == "Offline":
        return "Offline has no latency limit: all requests arrive at once."
    return f"The latency limits of {question.model} in {question.scenario} are not known."


def _gap_notes(gaps: list[Record]) -> list[str]:
    chips: dict[str, list[str]] = {}
    for gap in gaps:
        chips.setdefault(gap["reason"], []).append(gap["accelerator"])
    return [f"No result ({reason}): {', '.join(names)}." for reason, names in chips.items()]


def _caveats(warehouse: Warehouse, options: list[Record]) -> list[str]:
    if not options:
        return []
    [origin] = warehouse.records(
        "select bool_or(is_excerpt) as is_excerpt, bool_and(is_official) as is_official"
        " from mlperf_revisions where list_contains($releases, release)",
        options[0],
    )
    sources = sorted(
        {each[name] for each in options for name in ("price_source", "hourly_price_source")}
        - {None}
    )
    bases = ("price_basis", "hourly_price_basis", "power_basis")
    caveats = {
        f"Prices are from: {'; '.join(sources)}.": bool(sources),
        "No price is known. `benchledger template prices` gives the table to fill.": not sources,
        remarks.CHIPS_ONLY: any("chips only" in each[name] for each in options for name in bases),
        "Unmarked kW are as declared with the prices, and not measured.": any(
            each["power_basis"] == "declared" for each in options
        ),
        "Dollars per million tokens hold at full load.": _any(options, "usd_per_million_tokens"),
        remarks.RENAMED: any(each["renamed_results"] for each in options),
        mlcommons.EXCERPT: origin["is_excerpt"],
        mlcommons.UNOFFICIAL: not origin["is_official"],
        mlcommons.DERIVED: True,
    }
    return [text for text, applies in caveats.items() if applies]


def _any(options: list[Record], name: str) -> bool:
    return any(option[name] is not None for option in options)


def _blocks(question: Question, throughput: float, options: list[Record]) -> list[Block]:
    unit = remarks.short_unit(options[0]["unit"])
    columns = {
        "system": "system",
        "need*": "systems_needed",
        "chips": "accelerators_needed",
        f"median {unit}": "median_perf",
        "range": "range",
        "with logs": "evidence",
        "kW": "power",
        "price": "price",
    }
    if _any(options, "usd_per_million_tokens"):
        columns["$ per M tokens"] = "tokens"
    elif _any(options, "price_usd_per_hour"):
        columns["$ per hour"] = "hourly"
    releases = sorted({release for option in options for release in option["releases"]})
    lines = [_line(option, names_releases=len(releases) > 1) for option in options]
    title = (
        f"{throughput:,.15g} {unit} of {question.model}, {question.scenario}, from MLPerf Inference"
        f" {', '.join(releases)}, closed. Known costs come first, cheapest first;"
        " then the fewest chips. A dash is unknown."
    )
    return [terminal_text(title), table(lines, columns)]


def _line(option: Record, *, names_releases: bool) -> Record:
    counts = {
        "doubted": option["doubted_results"],
        "renamed": option["renamed_results"],
        "of a stricter tier": option["stricter_tier_results"],
        "not available": option["unavailable_results"],
        "left out: failed a check": option["flagged_results"],
        "left out: doubted": option["doubted_left_out"],
    }
    marks = list(option["releases"]) if names_releases else []
    marks += [f"{count} {what}" for what, count in counts.items() if count]
    system = f"{option['total_accelerators']}x {option['accelerator']}"
    watts, low, high = option["power_w"], option["min_perf"], option["max_perf"]
    return option | {
        "system": f"{system} [{', '.join(marks)}]" if marks else system,
        "range": f"{rounded(low)} to {rounded(high)}" if low < high else None,
        "evidence": f"{option['results_with_logs']} of {option['results']}",
        "power": _amount(watts and watts / 1000, "{:,.1f}", option["power_basis"]),
        "price": _amount(option["price_usd"], "${:,.0f}", option["price_basis"]),
        "hourly": _amount(option["price_usd_per_hour"], "{:,.2f}", option["hourly_price_basis"]),
        "tokens": _amount(option["usd_per_million_tokens"], "{:.3g}", option["hourly_price_basis"]),
    }


def _amount(value: float | None, form: str, basis: str) -> str | None:
    if value is None:
        return None
    text = form.format(value)
    if "chips only" in basis:
        return f"{text} (chips only)"
    return text if basis in ("system", "declared") else f"{text} ({basis})"
