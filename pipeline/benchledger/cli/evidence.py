"""Commands that bring evidence in, withdraw it, and trace it back."""

import os
import sys
from typing import Annotated

import typer

from benchledger.cli.console import Format, FormatOption, say, say_line, show
from benchledger.core.errors import UsageError
from benchledger.core.home import Home
from benchledger.warehouse.published import open_warehouse

commands = typer.Typer()

TOKEN_VARIABLE = "BENCHLEDGER_UPLOAD_TOKEN"
ADMIN_VARIABLE = "BENCHLEDGER_ADMIN_TOKEN"


@commands.command(epilog="Example: benchledger add --host node17 burnin.json nccl.log")
def add(
    context: typer.Context,
    places: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or URLs.")],
    host: Annotated[str | None, typer.Option(help="The server that the files are from.")] = None,
    tested_at: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="When an undated GPU test ran, such as 2026-03-01T14:30. Without a zone, UTC.",
        ),
    ] = None,
    attach: Annotated[
        bool,
        typer.Option("--attach", help="Keep files for --host that are no evidence."),
    ] = False,
    chip: Annotated[str | None, typer.Option(help="For a benchmark: the chip it ran on.")] = None,
    accelerators: Annotated[int | None, typer.Option(help="For a benchmark: how many.")] = None,
    model: Annotated[str | None, typer.Option(help="For a benchmark: the model.")] = None,
    precision: Annotated[str | None, typer.Option(help="For a benchmark: such as fp8.")] = None,
    every: Annotated[bool, typer.Option("--each", help="Do not sum up many files.")] = False,
) -> None:
    """Validate and store files; the next run publishes them."""
    from benchledger.cli.receipts import tell
    from benchledger.core.ledger import Ledger
    from benchledger.core.settings import load_settings
    from benchledger.ingest.uploads.intake import Intake
    from benchledger.ingest.uploads.sending import (
        Sending,
        check_host,
        check_labels,
        check_tested_at,
    )

    home: Home = context.obj
    policy = load_settings(home).fetch
    labels = check_labels(chip, accelerators, model, precision)
    sending = Sending("add", check_host(host), labels, check_tested_at(tested_at), attach)
    receipts = list(Intake(Ledger(home.ledger)).add(places, policy, sending))
    tell(receipts, every)
    if any(each.upload_id and each.status != "duplicate" for each in receipts):
        say("`benchledger run` publishes what was stored.")
    raise typer.Exit(1 if any(each.problems for each in receipts) else 0)


@commands.command(epilog=f"Example: {TOKEN_VARIABLE}=secret benchledger serve --port 8321")
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8321,
    bind: Annotated[
        str, typer.Option("--bind", "--host", help="The address to listen on.")
    ] = "127.0.0.1",
    publish: Annotated[
        bool, typer.Option("--publish", help="Publish each batch, and answer wait=true.")
    ] = False,
) -> None:
    """Receive uploads over HTTP, from curl or from the SAIB client."""
    token, admin = (os.environ.get(name, "").strip() for name in (TOKEN_VARIABLE, ADMIN_VARIABLE))
    if not (token or admin):
        raise UsageError(f"Set {TOKEN_VARIABLE} to the secret that senders must give.")
    if token == admin:
        raise UsageError(
            f"{ADMIN_VARIABLE} must differ from {TOKEN_VARIABLE}, which every tested server holds."
        )
    from benchledger.cli.receiving import receive

    receive(context.obj, bind, port, token, admin, publish)


@commands.command(epilog='Example: benchledger retract 3f2a9c1e --reason "wrong server"')
def retract(
    context: typer.Context,
    identities: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID...", help="Uploads, reports, runs, waivers or retirements."),
    ] = None,
    reason: Annotated[str, typer.Option(help="Why; required unless undoing.")] = "",
    rejected: Annotated[
        bool, typer.Option("--rejected", help="Instead of ids: every file that is wholly unread.")
    ] = False,
    host: Annotated[str | None, typer.Option(help="For this server only.")] = None,
    all_hosts: Annotated[
        bool, typer.Option("--all-hosts", help="For every server that an upload stands for.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Restore them instead.")] = False,
) -> None:
    """Withdraw wrong uploads or waivers from the marts; the ledger keeps them."""
    from benchledger.decisions.retract import retract, retract_rejected
    from benchledger.ingest.uploads.sending import check_host

    if rejected == bool(identities):
        raise UsageError("Give either the ids to retract, or --rejected.")
    if all_hosts and host is not None:
        raise UsageError("Give either --host or --all-hosts.")
    if identities:
        say(retract(context.obj, identities, reason, undo, check_host(host), all_hosts))
    else:
        say(retract_rejected(context.obj, check_host(host), reason, undo))


@commands.command(
    epilog="Example: benchledger waive --host node17 --rule slow_interconnect"
    ' --reason "no bridge" --by Ana'
)
def waive(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The server.")],
    rule: Annotated[str, typer.Option(help="The check, as `gpus --host` names it.")],
    reason: Annotated[str, typer.Option(help="Why it is acceptable.")],
    by: Annotated[str, typer.Option(metavar="NAME", help="Who decided.")],
    gpu: Annotated[int | None, typer.Option(min=0, help="Only this GPU, by its index.")] = None,
) -> None:
    """Accept what a check has found so far; `retract` ends the waiver."""
    from benchledger.decisions.waive import describe_finding, waive

    waiver = waive(context.obj, host, rule, reason, by, gpu)
    say_line(f"Waived {waiver.rule} for {waiver.host} (id {waiver.id}). It covers:")
    for finding in waiver.covers:
        say_line(f"  {describe_finding(finding)}")
    say("`benchledger run` publishes it.")


@commands.command(epilog='Example: benchledger retire --host node17 --reason "sold"')
def retire(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The server.")],
    reason: Annotated[str, typer.Option(help="Why it leaves the fleet.")],
) -> None:
    """Take a server out of service, until it is tested again or this is retracted."""
    from benchledger.decisions.waive import retire

    retirement = retire(context.obj, host, reason)
    say_line(f"Retired {retirement.host} (id {retirement.id}). `benchledger run` publishes it.")


@commands.command(epilog="Example: benchledger explain 3f2a9c1e --raw --file detail_log")
def explain(
    context: typer.Context,
    identity: Annotated[
        str, typer.Argument(metavar="ID", help="Any id, or a card's UUID or serial.")
    ],
    raw: Annotated[bool, typer.Option("--raw", help="Print the original bytes instead.")] = False,
    file: Annotated[str | None, typer.Option(help="Print this one of its files.")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Trace a result, run, report or price back to its source, or tell a card's life."""
    from benchledger.answers.names import resolve
    from benchledger.answers.tracing.provenance import explain

    with open_warehouse(context.obj) as warehouse:
        chain = explain(warehouse, identity, context.obj)
        is_sample = any(warehouse.column("select is_sample from uploads limit 1"))
    if not (raw or file):
        show(chain.view(), form, exact=True)
        return
    from benchledger.core.ledger import Ledger
    from benchledger.ingest.sample import Sample

    begun = [each for each in chain.files if each.startswith(file or "")]  # ids may be cut short
    wanted = file if file and len(begun) != 1 else next(iter(begun), "original")
    name = resolve(wanted, chain.files, "stored file")
    evidence = Sample() if is_sample else Ledger(context.obj.ledger)
    sys.stdout.buffer.write(evidence.read(chain.files[name]))


@commands.command(epilog="Example: benchledger template prices > prices.csv")
def template(
    name: Annotated[str | None, typer.Argument(help="Without one, lists them.")] = None,
) -> None:
    """Print the header of a table of prices, orders or reference rows, to fill in and add."""
    from benchledger.answers.names import resolve
    from benchledger.ingest.uploads.recognise import templates

    headers = templates()
    print(",".join(headers[resolve(name, headers, "table")]) if name else "\n".join(headers))
