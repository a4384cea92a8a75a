"""What a plan opens with: its first option, by how much it wins, and what could overturn it.

The report's `recommendation.js` says the same in the same words.
"""

from collections.abc import Iterator

from benchledger.answers.choosing.plan_terms import Terms
from benchledger.core.connection import Record
from benchledger.core.output import counted, dollars, fixed

_DOING = {"own": "owning", "lease": "leasing", "rent": "renting"}
_KEPT = ("accelerator", "total_accelerators", "systems_needed", "way", "cost_usd")


def recommend(options: list[Record], terms: Terms, unused_prices: int) -> Record | None:
    """`options` are all that are complete, in the macro's order."""
    if not options or not options[0]["ways"] or options[0]["fits_power"] is False:
        return None
    offers = [option | way for option in options for way in option["ways"]]
    best = offers[0]
    # Another size of the same chip, at the same rent, is no alternative.
    others = sorted(
        (o for o in offers if (o["accelerator"], o["way"]) != (best["accelerator"], best["way"])),
        key=lambda each: each["cost_usd"],
    )
    rivals = [each for each in others if each["fits_power"] is not False]
    following = next((each for each in rivals if each["cost_usd"] >= best["cost_usd"]), None)
    margin_usd = None

    text = f"{best['way'].capitalize()} {_hardware(best)}, for {_cost(best)} over {terms.span}."
    if following:
        margin_usd = following["cost_usd"] - best["cost_usd"]
        text += f" That is {dollars(margin_usd)} less than the next: {_doing(following)}."
    else:
        text += " Nothing else with a price is left to compare it with."
    doubts = [*_doubts(best, others, options), *_unknown_costs(best, following, terms)]
    if unused_prices:
        doubts.append("a quote that is not used in full, as named below")
    if doubts:
        text += f" What could overturn it: {'; '.join(doubts)}."
    return {name: best[name] for name in _KEPT} | {
        "next": following and {name: following[name] for name in _KEPT},
        "margin_usd": margin_usd,
        "could_overturn": doubts,
        "text": text,
    }


def no_recommendation(options: list[Record]) -> str:
    within = " within the power limit" if any(each["ways"] for each in options) else ""
    return f"No recommendation: no option{within} has a known cost."


def _hardware(option: Record) -> str:
    systems = counted(option["systems_needed"], "system")
    precision = option["curve"] and option["curve"]["precision"]
    at = f" at {precision}" if precision else ""
    return f"{systems} of {option['total_accelerators']}x {option['accelerator']}{at}"


def _cost(offer: Record) -> str:
    return dollars(offer["cost_usd"]) + (" plus electricity" if offer["lacks_electricity"] else "")


def _doing(offer: Record) -> str:
    return f"{_DOING[offer['way']]} {_hardware(offer)}, for {_cost(offer)}"


def _doubts(best: Record, others: list[Record], options: list[Record]) -> Iterator[str]:
    for each in best["workloads"]:
        if (each["systems_at_own_run"] or 0) > each["systems_needed"]:
            yield (
                f"your own run of {each['model']}, at whose rate it takes"
                f" {each['systems_at_own_run']:,} systems and not {each['systems_needed']:,}"
            )
    if best["basis"] != "mlperf":
        yield from _curve_doubts(best, options)
    if others and others[0]["cost_usd"] < best["cost_usd"]:
        why = "has unknown watts" if others[0]["fits_power"] is None else "exceeds it"
        yield f"the power limit, as {_doing(others[0])}, is cheaper but {why}"
    if best["way"] == "own" and best["price_basis"] == "share" and not best["lot_accelerators"]:
        yield "the price of this many, as yours is a share of a quote for several servers"
    unpriced = [each for each in options if not each["ways"] and each["fits_power"] is not False]
    for each in sorted(unpriced, key=lambda each: each["accelerators_needed"]):
        is_same_chip = each["accelerator"] == best["accelerator"]
        if each["accelerators_needed"] + is_same_chip <= best["accelerators_needed"]:
            yield f"a price for {_hardware(each)}, which has none"
            break


def _curve_doubts(best: Record, options: list[Record]) -> Iterator[str]:
    if (systems := best["systems_needed_at_min"]) > best["systems_needed"]:
        yield f"its rate is an estimate, and at the measured point it takes {systems:,} systems"
    yield from sorted({caveat for each in best["workloads"] for caveat in each["curve"]["caveats"]})
    if any(each["precisions"] != best["precisions"] for each in options):
        yield "the precision that your model needs, as the options differ in it"
    if any(each["curve"]["is_lower_bound"] for one in options for each in one["workloads"]):
        yield "a measurement at your lengths, where a rate is only a lower bound"


def _unknown_costs(best: Record, following: Record | None, terms: Terms) -> Iterator[str]:
    if best["lacks_electricity"]:
        lacking = "the price of a kWh" if terms.usd_per_kwh is None else "its watts"
        yield f"its electricity, which needs {lacking}"
    if not following:
        return
    extra = "storage and traffic" if best["way"] == "rent" else "cooling, space and staff"
    if "rent" not in (best["way"], following["way"]):
        extra = "support and network"
    monthly_usd = (following["cost_usd"] - best["cost_usd"]) / (12 * terms.years)
    yield f"costs that are left out, such as {extra}, if they add ${fixed(monthly_usd, 0)} a month"
