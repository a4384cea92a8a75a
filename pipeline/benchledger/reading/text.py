"""Bytes as text or JSON."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import pydantic_core
from bs4.dammit import UnicodeDammit

from benchledger.core.errors import RejectedError
from benchledger.core.limits import MAX_DOCUMENT_BYTES, MAX_JSON_DEPTH, TOO_DEEP, check_size

# An object, or an array of objects or arrays, behind any byte-order mark. Logs also open with "[".
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s\0]*(\{|\[[\s\0]*([{\[\]]|$))")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_STEP_BY_BRACKET = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NO_MARK = bytes(set(range(256)) - set(b'[]{}"'))
_checks_depth = ContextVar("checks_depth", default=True)


def decode_text(data: bytes) -> str:
    """Plain text with `\\n` line ends, without what terminals and web pages add to it."""
    # Statistical detectors take UTF-8 with a few Chinese letters for garbled Windows-1252.
    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise RejectedError(
            "the file is binary (a picture or an archive?), not text or an xlsx workbook"
        )
    text = text.removeprefix("\ufeff").replace("\xa0", " ")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def looks_like_json(data: bytes) -> bool:
    return _JSON_START.match(data) is not None


def decode_json(data: bytes) -> Any:
    check_size(len(data), MAX_DOCUMENT_BYTES, "the JSON document")
    text = decode_text(data)
    try:
        document = pydantic_core.from_json(text)  # reads NaN and Infinity, as Python writes
    except ValueError as error:
        if "recursion limit" in str(error):
            raise RejectedError(TOO_DEEP) from error
        raise RejectedError(f"the JSON is invalid or truncated ({error})") from error
    check_depth(text)
    return document


def check_depth(valid_json: str) -> None:
    """Each decoder has a limit of its own, and none of them is quite ours."""
    if valid_json.count("[") + valid_json.count("{") <= MAX_JSON_DEPTH or not _checks_depth.get():
        return
    data = valid_json.encode(errors="replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(None, _NO_MARK).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])  # those outside of strings
    if (
        max(itertools.accumulate(map(_STEP_BY_BRACKET.__getitem__, brackets), initial=0))
        > MAX_JSON_DEPTH
    ):
        raise RejectedError(TOO_DEEP)


@contextlib.contextmanager
def at_any_depth() -> Iterator[None]:
    """For files that were accepted before `check_depth` was made."""
    token = _checks_depth.set(False)
    try:
        yield
    finally:
        _checks_depth.reset(token)
