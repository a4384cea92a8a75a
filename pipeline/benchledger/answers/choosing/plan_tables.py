"""A plan's options as one table for people, and what a memo adds: evidence, quotes and sources."""

from collections.abc import Callable, Mapping

from benchledger.answers import remarks
from benchledger.answers.choosing.plan_terms import Grounds, Terms
from benchledger.answers.view import Block, Heading, table
from benchledger.core.connection import Record
from benchledger.core.output import counted, dollars, fixed, rounded, terminal_text

ORDER = "Within the limits, the cheapest known way comes first."
_MARKS = {
    "doubted_results": "doubted",
    "renamed_results": "renamed",
    "unavailable_results": "not available",
    "flagged_results": "left out: failed a check",
    "doubted_left_out": "left out: doubted",
}
_PAST = {"own": "owned", "lease": "leased", "rent": "rented"}
_BASES = {"share": "as a share of a quote for several", "chips only": "for the chips only"}


def options_table(options: list[Record], count: int, terms: Terms, source: str) -> list[Block]:
    """`count` is that of all options."""
    needs = " and ".join(
        f"{each['throughput']:,.15g} {remarks.short_unit(each['unit'])} of {each['model']},"
        f" {each['scenario']}"
        for each in options[0]["workloads"]
    )
    more = f" {len(options)} of {count} options; --all shows the rest." * (len(options) < count)
    lead = f"For {needs}, from {source} {terms} {ORDER}"
    return [terminal_text(lead + more), table([_option(each, terms) for each in options])]


def own_runs(options: list[Record]) -> list[str]:
    notes = {
        run["run_id"]: (
            f"Your run {run['run_id'][:8]} of {each['model']} on {run['accelerators']}x"
            f" {option['accelerator']} gave"
            f" {rounded(run['perf'] * run['accelerators'] / option['total_accelerators'])} tok/s"
            f" with {rounded(run['input_tokens'])} tokens in and {rounded(run['output_tokens'])}"
            f" out, at {rounded(run['tokens_per_s_per_user'])} tok/s per user."
        )
        for option in options
        for each in option["workloads"]
        if (run := each["own_run"])
    }
    return list(notes.values())


def prices_used(options: list[Record], rents: Mapping[str, Record]) -> list[str]:
    """Where each cost is from. `rents` are the market's, by their id."""
    notes = {
        quote["price_id"]: (
            f"{system(option)}: {_offer(quote)} ({quote['source']},"
            f" {quote['price_date']}, {quote['price_id'][:8]})."
        )
        for option in reversed(options)
        for quote in used_quotes(option)
    }
    market = [
        f"{rent['accelerator']} {dollars(rent['median_usd_per_gpu_hour'])} "
        f"({counted(rent['providers'], 'provider')}, {rent['priced_on']}, {rent['rent_id'][:8]})"
        for rent in rents.values()
    ]
    return [*reversed(notes.values()), *([f"A GPU-hour: {'; '.join(market)}."] if market else [])]


def memo_tables(options: list[Record], grounds: Grounds) -> list[Block]:
    quotes = table([_quote(option, each) for option in options for each in option["quotes"]])
    quoted: list[Block] = [Heading("Quotes, for one system"), quotes] if quotes.values else []
    opening, *sources = grounds.sources
    return [
        Heading("Evidence"),
        *grounds.evidence,
        *quoted,
        Heading("Sources"),
        f"{opening} benchledger explain ID traces any id in this memo.",
        *sources,
    ]


def system(option: Record) -> str:
    return f"{option['total_accelerators']}x {option['accelerator']}"


def marked(option: Record) -> str:
    marks = ["over the power limit"] if option["fits_power"] is False else []
    marks += ["slice of a rack"] if option["is_rack_slice"] else []
    curves = [each["curve"] for each in option["workloads"] if each["curve"]]
    marks += dict.fromkeys(caveat for each in curves for caveat in each["caveats"])
    marks += [f"{option[name]} {what}" for name, what in _MARKS.items() if option[name]]
    return f"{system(option)} [{', '.join(marks)}]" if marks else system(option)


def each_need(
    option: Record, show: Callable[[Record], str | None], between: str = " / "
) -> str | None:
    """One figure for each workload, unless none has any."""
    figures = list(map(show, option["workloads"]))
    return between.join(each or "-" for each in figures) if any(figures) else None


def _option(option: Record, terms: Terms) -> Record:
    costs = {
        each["way"]: dollars(each["cost_usd"]) + " + electricity" * each["lacks_electricity"]
        for each in option["ways"]
    }
    month, unit = option["break_even_month"], remarks.short_unit(option["workloads"][0]["unit"])
    has_both = None not in (option["cost_to_own_usd"], option["cheapest_rent_usd"])
    per_million = option[f"usd_per_million_tokens_{_PAST[option['way']]}"] if costs else None
    kilowatts = _amount(option["power_w"], lambda w: fixed(w / 1000, 1), option["power_basis"])
    is_one_unit = len({each["unit"] for each in option["workloads"]}) == 1
    return {
        "system": marked(option),
        "setup": each_need(option, lambda each: each["curve"] and setup(each), "; "),
        "systems needed": each_need(option, lambda each: f"{each['systems_needed']:,}", " + "),
        "replicas": each_need(option, _replicas, " + "),
        "to own": costs.get("own") or _amount(option["price_usd"], dollars, "chips only"),
        "to lease": costs.get("lease"),
        "to rent": _amount(option["cost_to_rent_usd"], dollars, option["hourly_price_basis"]),
        "owning beats any rent from": f"month {month}" if month else "never" if has_both else None,
        "per million tokens": _amount(per_million, dollars),
        "kW": kilowatts or ("unknown" if terms.max_power_w else None),
        f"{unit if is_one_unit else 'speed'} each": each_need(
            option, lambda each: None if each["curve"] else rounded(each["median_perf"])
        ),
        "tok/s per user": each_need(option, lambda each: _whole(each["tokens_per_s_per_user"])),
        "your own run": each_need(option, _own_run),
    }


def setup(workload: Record) -> str:
    curve = workload["curve"]
    precision = curve["precision"] or "precision not stated"
    whose = "yours" if workload["basis"] == "own runs" else "InferenceX"
    return (
        f"{counted(curve['accelerators'], 'GPU')}, {precision}, {curve['software']}, {whose},"
        f" {curve['measured_on'] or 'undated'}"
    )


def _replicas(workload: Record) -> str | None:
    if not (curve := workload["curve"]):
        return None
    text = f"{workload['replicas_needed']:,} of {rounded(curve['rate'])} tok/s"
    if curve["is_estimate"]:
        text += f" (estimate; measured {workload['replicas_at_measured_point']:,})"
    return f"{text} (lower bound)" if curve["is_lower_bound"] else text


def _own_run(workload: Record) -> str | None:
    run, systems = workload["own_run"], workload["systems_at_own_run"]
    return run and f"{rounded(run['perf'])} each, so {systems:,} needed"


def _whole(value: float | None) -> str | None:
    return None if value is None else fixed(value, 0)


def used_quotes(option: Record) -> list[Record]:
    ids = {option[name] for name in ("price_id", "lease_price_id", "hourly_price_id")}
    return [quote for quote in option["quotes"] if quote["price_id"] in ids]


def _offer(quote: Record) -> str:
    """In dollars, and as it was quoted."""

    def money(name: str, words: str) -> str | None:
        if (usd := quote[name]) is None or quote["currency"] == "USD":
            return usd and f"{dollars(usd)}{words}"
        given = dollars(usd / quote["usd_per_unit"]).replace("$", f"{quote['currency']} ")
        return f"{dollars(usd)} ({given} at {quote['usd_per_unit']:g}){words}"

    power = "included" if quote["includes_power"] else "on top"
    parts = [
        money("price_usd", ""),
        money("price_usd_per_hour", " an hour"),
        money("down_payment_usd", " down"),
        money("price_usd_per_month", f" a month for {quote['term_months']} months, power {power}"),
        _BASES.get(quote["price_basis"]),
    ]
    if lot := quote["lot_accelerators"]:
        parts[-1] = f"as a share of a rack of {lot}, which is paid for whole"
    return ", ".join(filter(None, parts))


def _quote(option: Record, quote: Record) -> Record:
    named = " ".join(filter(None, (quote["organization"], quote["platform"])))
    return {
        "system": f"{marked(option)} ({named})" if named else marked(option),
        "price": _offer(quote),
        "source": quote["source"],
        "date": quote["price_date"],
        "grade": quote["source_grade"],
        "id": quote["price_id"][:8],
        "used": "yes" if quote in used_quotes(option) else "no",
    }


def _amount(value: float | None, form: Callable[[float], str], basis: str = "system") -> str | None:
    if value is None:
        return None
    text = form(value)
    if "chips only" in basis:
        return f"{text} (chips only)"
    return text if basis in ("system", "declared", "market rent") else f"{text} ({basis})"
