"""Data goes to standard output, and all else to standard error."""

import contextlib
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, TextIO

import typer

from benchledger.answers.view import Block, Command, Heading, View, filled
from benchledger.core import output
from benchledger.core.connection import Rows

SCREEN_LINES = 60


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print.")
]
VerboseOption = Annotated[bool, typer.Option("--verbose", help="Show Dagster's and dbt's logs.")]


def _width(stream: TextIO) -> int:
    """Nothing wraps in a pipe, where a line should stay one line."""
    is_sized = stream.isatty() or "COLUMNS" in os.environ
    return shutil.get_terminal_size().columns if is_sized else sys.maxsize


def _paragraph(text: str, width: int) -> str:
    """One line, so that a line break in a user's name cannot pass for a line of ours."""
    return output.wrapped(output.terminal_text(text), width)


def say(text: str) -> None:
    """Line breaks stay, so users' text in it must have been through `terminal_text`."""
    lines = (_paragraph(line, _width(sys.stderr)) for line in text.split("\n"))
    print("\n".join(lines), file=sys.stderr, flush=True)


def say_line(text: str) -> None:
    say(output.terminal_text(text))


def show(view: View, form: Format, *, exact: bool = False) -> None:
    """`exact` leaves numbers unrounded."""
    notes = view.notes
    if form is Format.JSON:
        print(output.to_json(view.rows if view.document is None else view.document))
    elif form is Format.CSV:
        print(output.csv_table(view.rows))
    else:
        cell = output.plain if exact or not view.blocks else output.rounded
        render = _markdown if form is Format.MARKDOWN else _terminal
        is_screen = form is Format.TABLE and _width(sys.stdout) < sys.maxsize
        for blocks in (view.blocks or [view.rows], *(view.shorter if is_screen else ())):
            # A user's own query has no blocks, and keeps every column that it asks for.
            shown = [filled(b) if view.blocks and isinstance(b, Rows) else b for b in blocks]
            # A note stays with its table when that is pasted elsewhere.
            text = "\n\n".join(render(block, cell) for block in (*shown, *notes))
            if text.count("\n") < SCREEN_LINES:
                break
        print(text)
        notes = []
    sys.stdout.flush()
    for note in notes:
        say_line(note)


def _terminal(block: Block, cell: output.CellText) -> str:
    width = _width(sys.stdout)
    if isinstance(block, Rows):
        return output.terminal_table(block, width, cell)
    if isinstance(block, Command):
        return block
    if isinstance(block, Heading):
        return _paragraph(f"== {block}", width)
    return (
        _paragraph(block, width) if isinstance(block, str) else output.terminal_fields(block, width)
    )


def _markdown(block: Block, cell: output.CellText) -> str:
    if isinstance(block, Rows):
        return output.markdown_table(block, cell)
    if isinstance(block, Command):
        return f"    {block}"
    if isinstance(block, str):
        text = output.markdown_text(block)
        return f"## {text}" if isinstance(block, Heading) else text
    lines = (f"{name}: {output.plain(value) or '-'}" for name, value in block.items())
    return "\n".join(f"- {output.markdown_text(line)}" for line in lines)


@contextlib.contextmanager
def progress(*, as_lines: bool = False) -> Iterator[None]:
    """Shows the library's log: behind a spinner on a terminal, else a line at a time."""
    from rich.console import Console
    from rich.text import Text

    spinner = Console(stderr=True).status("Starting")
    is_live = sys.stderr.isatty() and not as_lines

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if is_live and record.levelno < logging.WARNING:
                spinner.update(Text(output.terminal_text(record.getMessage())))
            else:
                say_line(record.getMessage())

    logger, handler = logging.getLogger("benchledger"), Handler()
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.addHandler(handler)
    try:
        with spinner if is_live else contextlib.nullcontext():
            yield
    finally:
        logger.removeHandler(handler)
