"""Commands that read the warehouse: SQL, its tables, SAIB's leaderboard and the fleet."""

import re
import sys
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from benchledger import output
from benchledger.cli.console import Format, FormatOption, say, show
from benchledger.errors import BenchledgerError, UsageError
from benchledger.home import Home
from benchledger.queries.view import View
from benchledger.warehouse.reader import open_warehouse, replacing

commands = typer.Typer()


@commands.command(epilog='Example: benchledger sql "from mlperf_pair_coverage" --format json')
def sql(
    context: typer.Context,
    query: Annotated[str | None, typer.Argument(help="Default: standard input.")] = None,
    target: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a .csv or .parquet file instead.")
    ] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Run read-only SQL on the published warehouse."""
    suffix = target and target.suffix.lower()
    if suffix not in (None, ".csv", ".parquet"):
        raise UsageError("--output takes a file that ends in .csv or .parquet.")
    query = sys.stdin.read() if query is None else query
    if not query.strip():
        raise UsageError("Give a query, as an argument or on standard input.")
    with open_warehouse(context.obj) as warehouse:
        if target is None:
            show(View(warehouse.rows(query)), form)
            return
        with replacing(target) as partial:
            if suffix == ".csv":
                partial.write_text(output.csv_table(warehouse.rows(query)) + "\n", "utf-8")
            elif (relation := warehouse.connection.sql(query)) is not None:
                relation.write_parquet(str(partial))
    say(f"Wrote {target}.")


@commands.command(epilog="Example: benchledger tables gpu_scores")
def tables(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Without one, lists them all.")] = None,
    every: Annotated[bool, typer.Option("--all", help="The columns of every table.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Describe the tables and their columns."""
    from benchledger.queries.catalog import dictionary, listing

    with open_warehouse(context.obj) as warehouse:
        show(dictionary(warehouse, name) if name or every else listing(warehouse), form)


@commands.command(epilog="Example: benchledger export evidence.duckdb")
def export(
    context: typer.Context,
    file: Path,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a plain copy of the warehouse, to hand to a colleague."""
    if file.resolve() == context.obj.warehouse.resolve():
        raise UsageError(f"{file} is the warehouse itself. Name another file.")
    if file.exists() and not force:
        raise UsageError(f"{file} exists. Name another file, or give --force.")
    with open_warehouse(context.obj) as warehouse:
        warehouse.export(file)
    Path(f"{file}.wal").unlink(missing_ok=True)  # the replaced file's
    say(f"Wrote {file}. It opens in DuckDB 1.4 and later.")


@commands.command(epilog="Example: benchledger leaderboard --model Qwen/Qwen2.5-7B-Instruct")
def leaderboard(
    context: typer.Context,
    runs: Annotated[bool, typer.Option("--runs", help="List every run instead.")] = False,
    vision: Annotated[bool, typer.Option("--vision", help="Vision results, not LLM.")] = False,
    model: Annotated[str | None, typer.Option(help="Only this model.")] = None,
    group: Annotated[str | None, typer.Option(help="Only the group with this id.")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show SAIB results by comparable group."""
    from benchledger.queries import leaderboard

    ask = leaderboard.runs if runs else leaderboard.leaderboard
    with open_warehouse(context.obj) as warehouse:
        show(ask(warehouse, vision, model, group), form)


def _age(text: str) -> timedelta:
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) *([mhdw]?)", text.strip().lower())
    if match is None:
        raise typer.BadParameter("give days, or a number with m, h, d or w, such as 36h.")
    unit = {"m": "minutes", "h": "hours", "w": "weeks"}.get(match[2], "days")
    return timedelta(**{unit: float(match[1])})


@commands.command(epilog="Example: benchledger gpus --host node17 --check --expect-gpus 8")
def gpus(
    context: typer.Context,
    host: Annotated[str | None, typer.Option(help="One server, with its reasons.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 unless all pass.")] = False,
    allow_warn: Annotated[bool, typer.Option("--allow-warn", help="Let warnings pass.")] = False,
    expect_gpus: Annotated[int | None, typer.Option(min=1, help="GPUs in each server.")] = None,
    max_age: Annotated[
        timedelta | None, typer.Option(parser=_age, metavar="AGE", help="Such as 7d or 36h.")
    ] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show servers' verdicts and reasons, worst first."""
    from benchledger.queries.fleet import Gate, fleet, unpublished_objections

    home: Home = context.obj
    if not check and (allow_warn or expect_gpus or max_age is not None):
        raise UsageError("--allow-warn, --expect-gpus and --max-age go with --check.")
    # Looked at first: a run may publish between the two, and then the answer must still be no.
    objections = unpublished_objections(home) if check else []
    with open_warehouse(home) as warehouse:
        view = fleet(warehouse, host)
    servers = view.document["servers"]
    if servers or host is None:
        show(view, form)
    if not servers and (check or host is not None):
        objections.append(f"There is no report for {'any host' if host is None else repr(host)}.")
    if check:
        gate = Gate(allow_warn, expect_gpus, max_age)
        objections += [reason for server in servers for reason in gate.objections(server)]
    if objections:
        raise BenchledgerError("\n".join(["Not accepted."] * check + objections))
    if check:
        say("Accepted.")
