"""The commands that test, judge and sign for servers."""

import re
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchledger.cli.console import Format, say, say_line, show
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.core.home import Home
from benchledger.core.output import counted, terminal_text
from benchledger.warehouse.published import open_warehouse

commands = typer.Typer()


class FleetFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"
    PROMETHEUS = "prometheus"


class Status(StrEnum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    UNTESTED = "untested"
    RETIRED = "retired"


def _age(text: str) -> timedelta:
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([mhdw]?)", text.strip().lower())
    if match is None:
        raise typer.BadParameter("give days, or a number with m, h, d or w, such as 36h.")
    unit = {"m": "minutes", "h": "hours", "w": "weeks"}.get(match[2], "days")
    return timedelta(**{unit: float(match[1])})


@commands.command(epilog="Example: benchledger gpus --host node17 --check --expect-gpus 8")
def gpus(
    context: typer.Context,
    host: Annotated[
        list[str] | None, typer.Option(help="A server, with its checklist. May be repeated.")
    ] = None,
    order: Annotated[list[str] | None, typer.Option(help="Every server of this order.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 unless all pass.")] = False,
    allow_warn: Annotated[bool, typer.Option("--allow-warn", help="Let warnings pass.")] = False,
    expect_gpus: Annotated[int | None, typer.Option(min=1, help="GPUs in each server.")] = None,
    max_age: Annotated[
        timedelta | None, typer.Option(parser=_age, metavar="AGE", help="Such as 7d or 36h.")
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="With --host: every check, rate and column.")
    ] = False,
    status: Annotated[
        list[Status] | None,
        typer.Option(case_sensitive=False, help="Show only these. May be repeated."),
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="Print only names, one a line.")] = False,
    form: Annotated[
        FleetFormat, typer.Option("--format", case_sensitive=False, help="How to print.")
    ] = FleetFormat.TABLE,
) -> None:
    """Show servers' statuses and reasons, worst first."""
    from benchledger.answers.accepting.fleet import (
        Gate,
        fleet,
        name_of,
        remarks,
        unpublished_objections,
    )

    home: Home = context.obj
    if not check and (allow_warn or expect_gpus or max_age is not None):
        raise UsageError("--allow-warn, --expect-gpus and --max-age go with --check.")
    if details and not host:
        raise UsageError("--details goes with --host.")
    if names and form is not FleetFormat.TABLE:
        raise UsageError("Give either --names or --format.")
    if order and len(order) > 1:
        raise UsageError("Give one --order at a time.")
    # Looked at first: a run may publish between the two, and then the answer must still be no.
    gate = Gate(allow_warn, expect_gpus, max_age, unpublished_objections(home)) if check else None
    with open_warehouse(home) as warehouse:
        view = fleet(
            warehouse, host or (), order[0] if order else None, gate, details, status or ()
        )
    servers = view.document["servers"]
    if names:
        print("".join(f"{terminal_text(name_of(each))}\n" for each in servers), end="")
    elif form is FleetFormat.PROMETHEUS:
        from benchledger.answers.accepting.metrics import metrics

        print(metrics(view.document), end="")
    elif servers or view.document["orders"] or not (host or order):
        show(view, Format(form))
    if gate is None:
        if (problems := view.document["problems"]) and (host or not servers):
            raise BenchledgerError("\n".join(problems))
        for problem in problems:
            say(problem)
        return
    if reasons := view.document["objections"]:
        raise BenchledgerError("\n".join(["Not accepted.", *reasons]))
    say("\n".join(["Accepted.", *remarks(servers, "caveats")]))


@commands.command(epilog="Example: benchledger kit --order po-1042 > kit.sh")
def kit(
    context: typer.Context,
    order: Annotated[str | None, typer.Option(help="Test as this order requires.")] = None,
) -> None:
    """Print the script that tests a server, and packs the results."""
    from benchledger.answers.accepting.kit import kit, kit_for_order

    if order is None:
        print(kit(), end="")
        return
    with open_warehouse(context.obj) as warehouse:
        print(kit_for_order(warehouse, order), end="")


@commands.command(epilog="Example: benchledger sign --order po-1042 --by Ana --output po-1042.zip")
def sign(
    context: typer.Context,
    order: Annotated[str, typer.Option(help="An order that the gate accepts.")],
    by: Annotated[str, typer.Option(metavar="NAME", help="Who accepts it.")],
    target: Annotated[Path, typer.Option("--output", "-o", help="The dossier, a zip file.")],
    reason: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Why it takes cards that are signed in another order."),
    ] = None,
    attachments: Annotated[
        bool, typer.Option("--attachments", help="Put the servers' attachments in the dossier.")
    ] = False,
) -> None:
    """Sign off a delivery, and write its dossier."""
    from benchledger.decisions.sign import sign

    signoff, notes = sign(context.obj, order, by, target, reason, attachments)
    say_line(f"Signed order {signoff.order_name}, of {counted(len(signoff.servers), 'server')}.")
    say_line(f"Wrote {target} (dossier {signoff.id}). `benchledger run` publishes the signature.")
    for note in notes:
        say(note)
