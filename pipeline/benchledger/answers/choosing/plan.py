"""A purchase for several workloads: asks the macro `plan`, and says what its answer rests on."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date

from benchledger.answers import remarks
from benchledger.answers.choosing import plan_curves, plan_mlperf, plan_tables, ranking, rents
from benchledger.answers.choosing.plan_terms import FILTERS, Extent, Need, Setups, Terms
from benchledger.answers.choosing.ranking import Question
from benchledger.answers.choosing.recommendation import no_recommendation, recommend
from benchledger.answers.view import Block, Command, Heading, View, table
from benchledger.core.connection import Record, Warehouse
from benchledger.core.output import terminal_text

LEFT_OUT = (
    "Owning is the purchase and the electricity. A lease is paid for whole terms, and a rent for"
    " the hours in use. Left out: cooling, space, staff, network, storage, support, financing and"
    " resale value."
)
SLICE = "A slice of a rack was measured on part of one. It can be rented, but seldom bought."
NO_WATTS = "Where kW are unknown, add declared_power_w to a quote to see whether it fits."
OLD_QUOTE_DAYS = 180
FEWEST_SHOWN = 4
_TERMS = """
    spare_pct := $spare_pct, max_power_w := $max_power_w::double, years := $years,
    usd_per_kwh := $usd_per_kwh::double, utilization_pct := $utilization_pct,
    precision_name := $precision::varchar, software_name := $software::varchar,
    any_setup := $any_setup
"""
_ASKED = ("release", "availability", "chips", "accelerators", "max_ttft_ms", "max_tpot_ms")


def plan(
    warehouse: Warehouse,
    needs: Sequence[Need],
    filters: Question,
    setups: Setups,
    terms: Terms,
    extent: Extent,
) -> View:
    """The needs are all on curves, or all on MLPerf."""
    if on_curves := needs[0].is_on_curves:
        questions = [ranking.settle(warehouse, replace(filters, availability="all"))]
    else:
        questions = [plan_mlperf.settle(warehouse, need, filters) for need in needs]
        needs = [
            replace(need, model=str(each.model), scenario=str(each.scenario))
            for need, each in zip(needs, questions, strict=True)
        ]
    arguments = ranking.arguments(questions[0]) | asdict(setups) | asdict(terms)
    arguments |= asdict(needs[0]) | {"needs": list(map(asdict, needs))}
    # With one model named, the macro reads no other's results.
    wanted = "$model, $scenario, $throughput" if len(needs) == 1 else "needs := $needs"
    rows = warehouse.rows(f"from plan({wanted}, {FILTERS}, {_TERMS})", arguments)
    complete = [each for each in rows.records() if not each["missing_needs"]]
    lacking = [each for each in rows.records() if each["missing_needs"]]
    options = complete[: extent.limit]
    is_whole = extent.is_whole or bool(extent.limit)
    shown = [each for each in options if is_whole or each["is_shortlisted"]]

    grounds = (
        plan_curves.grounds(warehouse, needs, arguments, options, shown)
        if on_curves
        else plan_mlperf.grounds(warehouse, questions, options, shown, extent)
    )
    market = rents.cited(warehouse, [each["hourly_price_id"] for each in options])
    advice = recommend(complete, terms, len(grounds.unused_prices))

    rented = {i: market[i] for each in shown if (i := each["hourly_price_id"]) in market}
    paragraphs: list[Sequence[str]] = [
        [*plan_tables.own_runs(shown), *plan_tables.prices_used(shown, rented)],
        [*_lacking_notes(lacking), *grounds.gaps, *grounds.unused_prices],
        *([Command(each)] for each in grounds.commands),
        grounds.assumptions,
        [
            *rents.notes([*rented.values()]),
            *_caveats(shown, terms),
            *grounds.caveats,
            *_input_notes(shown),
        ],
        grounds.credits,
    ]
    notes = [_printable(note) for each in paragraphs for note in each]
    no_data = None if options else grounds.no_answer
    asked = [*_ASKED, *asdict(terms), *(asdict(needs[0]) if len(needs) == 1 else ()), "needs"]
    asked += asdict(setups) if on_curves else ()
    document = {
        "recommendation": advice,
        "query": {name: arguments[name] for name in asked if arguments[name] is not None},
        "unit": options[0]["unit"] if options else None,
        "options": options,
        "lacking_a_result": table(lacking, ("accelerator", "total_accelerators", "missing_needs")),
        **grounds.document,
        "rents": list(market.values()),
        "no_data": no_data,
        "notes": notes,
    }
    csv = table(options, rows.columns)
    prose = [_printable(*each) for each in paragraphs if each]
    if no_data:
        return View(csv, [terminal_text(no_data)], document, prose)

    def blocks(count: int) -> list[Block]:
        opening = terminal_text(advice["text"] if advice else no_recommendation(complete))
        listed = plan_tables.options_table(shown[:count], len(complete), terms, grounds.source)
        return [opening, *listed]

    if extent.is_memo:
        memo = [Heading("Purchase plan"), *blocks(len(shown))]
        memo += [Heading("Assumptions"), f"As of {date.today()}.", *notes]
        memo += plan_tables.memo_tables(shown, grounds)
        return View(csv, memo, document, grounds.trademark)
    counts = () if is_whole else range(len(shown) - 1, FEWEST_SHOWN - 1, -1)
    return View(csv, blocks(len(shown)), document, prose, list(map(blocks, counts)))


def _printable(*notes: str) -> str:
    return type(notes[0])(terminal_text(" ".join(notes)))


def _lacking_notes(lacking: list[Record]) -> list[str]:
    sizes: dict[str, dict[str, list[int]]] = {}
    for each in lacking:
        needs = " and ".join(dict.fromkeys(each["missing_needs"]))
        counts = sizes.setdefault(needs, {}).setdefault(each["accelerator"], [])
        counts.append(each["total_accelerators"])
    return [
        f"Left out, as it has no result for {needs}: "
        + ", ".join(f"{'/'.join(map(str, sorted(of)))}x {chip}" for chip, of in chips.items())
        + "."
        for needs, chips in sizes.items()
    ]


def _input_notes(options: list[Record]) -> list[str]:
    """Watts that are not those of the quote, and quotes that have probably lapsed."""
    notes = []
    for option in options:
        system, used = plan_tables.system(option), plan_tables.used_quotes(option)
        for each in option["workloads"]:
            is_declared = each["power_basis"].startswith("declared")
            if is_declared and each["power_source"] not in {quote["source"] for quote in used}:
                notes.append(f"The watts of {system} are from {each['power_source']}.")
        for quote in used:
            if (age_days := (date.today() - quote["price_date"]).days) > OLD_QUOTE_DAYS:
                notes.append(f"Quote {quote['price_id'][:8]} is {age_days} days old.")
    return list(dict.fromkeys(notes))


def _caveats(options: list[Record], terms: Terms) -> list[str]:
    if not options:
        return []

    def any_has(name: str) -> bool:
        return any(each[name] for each in options)

    bases = ("price_basis", "hourly_price_basis", "power_basis")
    has_offers = any_has("price_usd") or any_has("lease_price_id")
    caveats = {
        LEFT_OUT: any_has("ways"),
        "Give --usd-per-kwh to count the electricity.": has_offers and terms.usd_per_kwh is None,
        "No purchase price is known. `benchledger template prices` gives the table to fill.": (
            not has_offers
        ),
        remarks.CHIPS_ONLY: any("chips only" in each[name] for each in options for name in bases),
        NO_WATTS: bool(terms.max_power_w) and any(each["power_w"] is None for each in options),
        "Unmarked kW are declared, and not measured.": any(
            each["power_basis"] == "declared" for each in options
        ),
        SLICE: any_has("is_rack_slice"),
    }
    return [text for text, applies in caveats.items() if applies]
