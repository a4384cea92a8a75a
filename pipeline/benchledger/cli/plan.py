"""The command that plans a purchase."""

import contextlib
import math
import re
from typing import Annotated, Any

import typer

from benchledger.cli.console import Format, FormatOption, show
from benchledger.cli.options import (
    Accelerators,
    Availability,
    Chips,
    option,
    positive,
)
from benchledger.core.errors import UsageError
from benchledger.warehouse.published import open_warehouse

commands = typer.Typer()

# The report's `numberBox` reads figures in the same way.
_FIGURE = re.compile(r"([1-9]\d{0,2}(?:[, _]\d{3})+|\d*)(\.\d*)?(e[+-]?\d+)?\s*([km]?)")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SCALES = {"": 1, "k": 1e3, "m": 1e6}


def _figure(typed: str, flag: str) -> float:
    text = typed.strip().lower()
    if _AMBIGUOUS.fullmatch(text):
        raise UsageError(
            f"{flag}: the dot in {text} could mark thousands or decimals."
            f" Write {text.replace('.', '')}, or {text}0."
        )
    match = _FIGURE.fullmatch(text)
    if match and re.search(r"\d", match[1] + (match[2] or "")):
        value = float(re.sub("[, _]", "", text[: match.start(4)])) * _SCALES[match[4]]
        if 0 < value < 1e18:
            return value
    raise UsageError(f"{flag}: '{typed}' is not a number above 0, such as 2500, 2,500 or 2.5k.")


def _need(typed: str) -> tuple[str, str, float]:
    parts = typed.rsplit(":", 2)
    if len(parts) != 3:
        raise UsageError(
            f"--need: '{typed}' is not MODEL:SCENARIO:THROUGHPUT or MODEL:IN/OUT:THROUGHPUT,"
            " such as gpt-oss-120b:Server:500k or qwen3-32b:8192/1024:20k."
        )
    return parts[0].strip(), _scenario(parts[1]), _figure(parts[2], "--need")


def _scenario(typed: str) -> str:
    """Lengths come out as the macro takes them."""
    if not re.search(r"[\d/]", typed):
        return typed
    if typed.count("/") != 1:
        raise UsageError(f"'{typed}' is not the tokens in and out, such as 8192/1024.")
    return "/".join(str(math.ceil(_figure(each, "The lengths"))) for each in typed.split("/"))


def _term(text: str, *, may_be_zero: bool = False) -> Any:
    """An option for a number, which may be typed with its $ or %."""

    def read(typed: str | float) -> float:
        with contextlib.suppress(ValueError):
            value = float(str(typed).strip().removeprefix("$").removesuffix("%"))
            if 0 < value < 1e18 or (value == 0 and may_be_zero):
                return value
        raise typer.BadParameter(
            f"it must be a number {'of 0 or more' if may_be_zero else 'above 0'}."
        )

    return option(text, parser=read, metavar="N")


def _limit(latency: str) -> Any:
    return positive(f"The longest {latency}: MLPerf's p99, or a curve's median.")


@commands.command(
    epilog="Example: benchledger plan --need gpt-oss-120b:Server:500k --usd-per-kwh 0.12"
)
def plan(
    context: typer.Context,
    need: Annotated[
        list[str] | None,
        option(
            "A workload; repeatable. WORK is the tokens in and out, such as 8192/1024, or MLPerf's"
            " scenario.",
            metavar="MODEL:WORK:THROUGHPUT",
        ),
    ] = None,
    model: Annotated[str | None, option("Or one workload in parts: its benchmark.")] = None,
    scenario: Annotated[str | None, option("Offline, Server or Interactive.")] = None,
    throughput: Annotated[
        str | None, option("The total needed, in the benchmark's unit.", metavar="N")
    ] = None,
    spare_pct: Annotated[
        float, _term("Size each workload for this much more.", may_be_zero=True)
    ] = 0,
    max_power: Annotated[
        str | None, option("The limit for all systems, such as 200000 or 200kW.", metavar="WATTS")
    ] = None,
    years: Annotated[float, _term("The time that the costs cover. Default: 3.")] = 3,
    usd_per_kwh: Annotated[
        float | None, _term("The price of electricity.", may_be_zero=True)
    ] = None,
    utilization_pct: Annotated[float, _term("The share of hours in use. Default: 100.")] = 100,
    max_ttft_ms: Annotated[float | None, _limit("time to first token")] = None,
    max_tpot_ms: Annotated[float | None, _limit("time per output token")] = None,
    precision: Annotated[str | None, option("On curves: only this one, such as fp8.")] = None,
    software: Annotated[str | None, option("On curves: only this, such as vllm.")] = None,
    any_setup: Annotated[
        bool,
        typer.Option(
            "--any-setup", help="On curves: also speculation, and several servers a replica."
        ),
    ] = False,
    chip: Chips = None,
    accelerators: Accelerators = None,
    release: Annotated[str | None, option("Default: all that are comparable.")] = None,
    availability: Availability = None,
    whole: Annotated[bool, typer.Option("--all", help="Show every option.")] = False,
    limit: Annotated[int | None, option("Show only the first options.", min=1)] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Size a purchase, and recommend owning, leasing or renting."""
    from benchledger.answers.choosing.plan import plan
    from benchledger.answers.choosing.plan_terms import Extent, Need, Setups, Terms
    from benchledger.answers.choosing.ranking import Question

    needs = [Need(*_need(each)) for each in need or ()]
    if model and scenario and throughput is not None:
        needs.insert(0, Need(model, _scenario(scenario), _figure(throughput, "--throughput")))
    elif model or scenario or throughput is not None or not needs:
        raise UsageError(
            "Give --need MODEL:IN/OUT:THROUGHPUT or MODEL:SCENARIO:THROUGHPUT, or all of --model,"
            " --scenario and --throughput."
        )
    setups = Setups(precision, software, any_setup)
    if len({each.is_on_curves for each in needs}) > 1:
        raise UsageError(
            "MLPerf and measured curves are never ranked together. Plan the needs with lengths"
            " apart from those with a scenario."
        )
    if needs[0].is_on_curves and (release or availability):
        raise UsageError("--release and --availability choose among MLPerf's results, not curves.")
    if not needs[0].is_on_curves and setups != Setups():
        raise UsageError(
            "--precision, --software and --any-setup choose among curves, for a need such as"
            " qwen3-32b:8192/1024:20k."
        )
    if utilization_pct > 100:
        raise UsageError("--utilization-pct must be at most 100.")
    watts = None if max_power is None else _figure(max_power.strip().rstrip("wW"), "--max-power")
    filters = Question(
        release=release,
        availability=availability,
        chips=tuple(chip or ()),
        accelerators=accelerators,
        max_ttft_ms=max_ttft_ms,
        max_tpot_ms=max_tpot_ms,
    )
    terms = Terms(spare_pct, watts, years, usd_per_kwh, utilization_pct)
    extent = Extent(limit, is_whole=whole, is_memo=form is Format.MARKDOWN)
    with open_warehouse(context.obj) as warehouse:
        show(plan(warehouse, needs, filters, setups, terms, extent), form)
