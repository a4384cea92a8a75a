"""The `benchledger` command. Each command imports what it needs, so that queries start quickly."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from benchledger.cli import evidence, gpus, mlperf, operate, plan, query, serving
from benchledger.cli.console import say
from benchledger.cli.help import CommandsByJob
from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.output import terminal_text

app = typer.Typer(
    cls=CommandsByJob,
    help="A warehouse of AI-hardware benchmark evidence.",
    epilog="Example: benchledger run && benchledger rank",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (operate, evidence, mlperf, plan, gpus, serving, query):
    app.add_typer(module.commands)


@app.callback()
def choose_home(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Default: $BENCHLEDGER_HOME, else ./benchledger-data."),
    ] = None,
) -> None:
    context.obj = Home.locate(home)


def main() -> None:
    try:
        app()
    except BenchledgerError as error:
        say(str(error))
        for command in getattr(error, "__notes__", ()):  # to paste, so it is never wrapped
            print(terminal_text(command), file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        say(f"{error.strerror or error}: {error.filename}" if error.filename else str(error))
        os._exit(1)  # a normal exit would flush standard output, which may be what failed
