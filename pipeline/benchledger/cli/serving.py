"""The commands that show users' own benchmarks."""

from typing import Annotated, Any

import typer

from benchledger.cli.console import Format, FormatOption, show
from benchledger.cli.options import positive
from benchledger.warehouse.published import open_warehouse

commands = typer.Typer()


def _limit(latency: str) -> Any:
    return positive(f"The best point keeps its median {latency} to this.")


@commands.command(epilog="Example: benchledger serving --max-ttft-ms 500 --max-tpot-ms 20")
def serving(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(help="Only this model.")] = None,
    chip: Annotated[
        list[str] | None, typer.Option(help="Only this chip or family; repeatable.")
    ] = None,
    group: Annotated[str | None, typer.Option(help="Only this group, by its id.")] = None,
    host: Annotated[str | None, typer.Option(help="Only this server's runs.")] = None,
    max_ttft_ms: Annotated[float | None, _limit("time to first token")] = None,
    max_tpot_ms: Annotated[float | None, _limit("time per output token")] = None,
    p99: Annotated[
        bool, typer.Option("--p99", help="Limit the 99th percentile instead, as MLPerf does.")
    ] = False,
    whole: Annotated[bool, typer.Option("--all", help="Every point of a long curve.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show your serving runs beside InferenceX's: curves, best points and costs."""
    from benchledger.answers.choosing.serving import Choice, Limits, serving

    choice = Choice(model, tuple(chip or ()), group, host)
    limits = Limits(max_ttft_ms, max_tpot_ms, p99)
    with open_warehouse(context.obj) as warehouse:
        show(serving(warehouse, choice, limits, whole=whole), form)


@commands.command(epilog="Example: benchledger loadgen --host node17")
def loadgen(
    context: typer.Context,
    host: Annotated[str | None, typer.Option(help="Only this server.")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show your LoadGen runs against the figure sold, and among the published results."""
    from benchledger.answers.accepting.loadgen import loadgen

    with open_warehouse(context.obj) as warehouse:
        show(loadgen(warehouse, host), form)
