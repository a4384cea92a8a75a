"""A plan's options as tables for people: sizes, costs, quotes and, in a memo, citations."""

from collections.abc import Callable, Mapping

from benchledger.answers import mlcommons, remarks
from benchledger.answers.plan_terms import Terms
from benchledger.answers.view import Block, Heading, table
from benchledger.core.connection import Record, Rows, Warehouse
from benchledger.core.output import dollars, fixed, rounded, terminal_text

ORDER = (
    "Options with your prices come first, then market rents, each cheapest first. Those that need"
    " far more chips, or too much power, come last."
)
_MARKS = {
    "doubted_results": "doubted",
    "renamed_results": "renamed",
    "stricter_tier_results": "of a stricter tier",
    "unavailable_results": "not available",
    "flagged_results": "left out: failed a check",
    "doubted_left_out": "left out: doubted",
}


def tables(
    options: list[Record], count: int, terms: Terms, rents: Mapping[str, Record], *, memo: bool
) -> list[Block]:
    """`count` is that of all options, and `rents` are the market's, by their id."""
    needs = " and ".join(
        f"{each['throughput']:,.15g} {remarks.short_unit(each['unit'])} of {each['model']},"
        f" {each['scenario']}"
        for each in options[0]["workloads"]
    )
    releases = sorted({release for option in options for release in option["releases"]})
    more = f"{len(options)} of {count} options; --all shows the rest. " * (len(options) < count)
    lead = f"{needs}, from MLPerf Inference {', '.join(releases)}, closed. {terms}"
    parts = {
        "Systems": _filled([_size(each, terms, len(releases) > 1) for each in options]),
        "Owning against renting": _filled([_cost(each, rents) for each in options]),
        "Quotes": _filled(
            [_quote(option, each) for option in options for each in option["quotes"]]
        ),
    }
    blocks: list[Block] = [Heading("Purchase plan")] if memo else []
    blocks.append(terminal_text(f"{lead} {more}{ORDER} A dash is unknown."))
    for title, rows in parts.items():
        if rows.values:
            blocks += [Heading(title), rows] if memo else [rows]
    return blocks


def citations(warehouse: Warehouse, options: list[Record]) -> list[Block]:
    """The very results behind each median."""
    ids = [each for option in options for each in option["result_ids"]]
    found = warehouse.records(
        "from mlperf_results where list_contains($ids::varchar[], result_id)", {"ids": ids}
    )
    results = {each["result_id"]: each for each in found}
    lines = [
        {
            "system": _system(option),
            "benchmark": f"{each['model']}, {each['scenario']}",
            "result": f"{each['result_value']:,.15g} {each['unit']}",
            "submitted as": f"{each['organization']}, {each['system_name'] or each['platform']}",
            "in": mlcommons.source_name(each),
            "source": each["source_url"],
            "id": each["result_id"][:8],
        }
        for option in options
        for workload in option["workloads"]
        for each in map(results.__getitem__, workload["result_ids"])
    ]
    lead = "The results behind each median. benchledger explain ID traces any id in this memo."
    return [Heading("Sources"), lead, _filled(lines)]


def _filled(lines: list[Record]) -> Rows:
    """Without the lines and the columns that are empty. An unknown power or price still shows."""
    lines = [line for line in lines if any(list(line.values())[1:])]
    names = [
        name
        for name in (lines[0] if lines else ())
        if name in ("kW", "price") or any(line[name] is not None for line in lines)
    ]
    return table(lines, names)


def _system(option: Record) -> str:
    return f"{option['total_accelerators']}x {option['accelerator']}"


def _size(option: Record, terms: Terms, names_releases: bool) -> Record:
    marks = ["slice of a rack"] if option["is_rack_slice"] else []
    marks += option["releases"] if names_releases else []
    marks += [f"{option[name]} {what}" for name, what in _MARKS.items() if option[name]]
    workloads, watts = option["workloads"], option["power_w"]
    systems = " + ".join(str(each["systems_needed"]) for each in workloads)
    low, high = option["min_perf"], option["max_perf"]
    return {
        "system": f"{_system(option)} [{', '.join(marks)}]" if marks else _system(option),
        "need*": option["systems_needed"] if len(workloads) == 1 else systems,
        "chips": option["accelerators_needed"],
        "median": " / ".join(rounded(each["median_perf"]) for each in workloads),
        "range": f"{rounded(low)} to {rounded(high)}" if low != high else None,
        "with logs": f"{option['results_with_logs']} of {option['results']}",
        "headroom": " / ".join(f"{fixed(each['headroom_pct'], 0)}%" for each in workloads),
        "kW": _amount(watts, lambda each: fixed(each / 1000, 1), option["power_basis"]),
        "fits": terms.max_power_w and {True: "yes", False: "no", None: "-"}[option["fits_power"]],
        "price": _amount(option["price_usd"], dollars, option["price_basis"]),
    }


def _cost(option: Record, rents: Mapping[str, Record]) -> Record:
    basis, month = option["hourly_price_basis"], option["break_even_month"]
    has_both = None not in (option["cost_to_own_usd"], option["cost_to_rent_usd"])
    source = option["hourly_price_id"] and f"your quote, {option['hourly_price_date']}"
    if rent := rents.get(option["hourly_price_id"]):
        source = (
            f"{dollars(rent['median_usd_per_gpu_hour'])} ({rent['providers']}), {rent['priced_on']}"
        )
    return {
        "system": _system(option),
        "to own": _amount(option["cost_to_own_usd"], dollars),
        "to rent": _amount(option["cost_to_rent_usd"], dollars, basis),
        "breaks even": f"month {month}" if month else "never" if has_both else None,
        "M tokens, owned": _amount(option["usd_per_million_tokens_owned"], dollars),
        "M tokens, rented": _amount(option["usd_per_million_tokens_rented"], dollars, basis),
        "GPU-hour (providers)" if rents else "hourly price": source,
        "id": option["hourly_price_id"] and option["hourly_price_id"][:8],
    }


def _quote(option: Record, quote: Record) -> Record:
    is_used = quote["price_id"] in (option["price_id"], option["hourly_price_id"])
    named = " ".join(filter(None, (quote["organization"], quote["platform"])))
    return {
        "quote for": f"{_system(option)} ({named})" if named else _system(option),
        "each": _amount(quote["price_usd"], dollars, quote["price_basis"]),
        "an hour": _amount(quote["price_usd_per_hour"], dollars, quote["price_basis"]),
        "source": quote["source"],
        "date": quote["price_date"],
        "grade": quote["source_grade"],
        "id": quote["price_id"][:8],
        "used": "yes" if is_used else "no",
    }


def _amount(value: float | None, form: Callable[[float], str], basis: str = "system") -> str | None:
    if value is None:
        return None
    text = form(value)
    if "chips only" in basis:
        return f"{text} (chips only)"
    return text if basis in ("system", "declared", "market rent") else f"{text} ({basis})"
