"""Recognises a saved response by its rows."""

from collections.abc import Callable

from benchledger.evidence.inferencex.parse import Point, parse_rows
from benchledger.reading.frames import Parsed
from benchledger.reading.reader import Document, Reader

_SIGNATURE = {"hardware", "framework", "conc", "metrics"}


def _claim(document: Document) -> Callable[[], Parsed] | None:
    rows = document.json if isinstance(document.json, list) else ()
    if any(isinstance(row, dict) and row.keys() >= _SIGNATURE for row in rows):
        return lambda: parse_rows(document.json)
    return None


READER = Reader([Point], claim=_claim)
