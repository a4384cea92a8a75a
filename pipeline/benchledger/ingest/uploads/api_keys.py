"""Blanks API keys in an upload before it is stored, as the ledger never forgets.

It works on bytes, so also in a file that cannot be read. Each byte of a key becomes `*`: all else
stays in its place, and blanking again changes nothing.
"""

import re
from collections.abc import Iterator

from benchledger.core.files import sha256
from benchledger.core.ledger import Ledger, Upload

BLANKED = "its API keys were blanked before it was stored"
STORED_BEFORE = "an older version stored it with its API keys, so replace those keys"

# Each begins with plain text, which `re` finds far faster than one of several alternatives.
_NAMES = (
    re.compile(rb"key(?:(?<=api[_-]key)s?|file[_-]password)"),
    re.compile(rb"""authorization(?==|[\\"']*: ?[\\"']*(?:bearer|basic|token) )"""),
)
_FLAG = re.compile(rb"--[\w-]*\Z")
_GAP = rb"(?:[ \t]|\x1b\[[\d;]*m)*+"
_ASSIGNS = re.compile(rb"""(\\*["'])?%b[:=]%b(?:some\()?""" % (_GAP, _GAP))
_FOLLOWS_A_FLAG = re.compile(rb"""(\\*["']),\s*|=|[ \t]+(?:\\\r?\n[ \t]*)?""")
_IN_A_LIST = re.compile(rb"\s*[\[,]\s*")
# The name may stand inside a JSON string, such as generated text, whose closing quote must stay.
_INNER_QUOTE = rb'"(?![\s,:\]}]|\Z)'
# A value may be cut off, so none needs its closing quote.
_JSON_STRING = re.compile(rb'\s*"((?:[^"\\\r\n]|\\.)*+)')
_QUOTED = re.compile(
    rb"""%b((?:[^"\\\r\n]|\\.)*+)|\\+"((?:[^"\\\r\n]|\\[^"\n])*+)|'((?:[^'"\\\r\n]|\\.|%b)*+)"""
    % (_INNER_QUOTE, _INNER_QUOTE)
)
_BARE = re.compile(
    rb"""(?!none\b|null\b|--|\$)((?:bearer |basic |token )?[^\s\0\x1b"'\\,;|()\[\]{}]+)"""
)
# Where in the bytes the ASCII letters of UTF-16 and UTF-32 are, as PowerShell writes logs.
_WIDE = (slice(0, None, 2), slice(1, None, 2), slice(0, None, 4), slice(3, None, 4))
_COMPRESSED = (b"PK\x03\x04", b"\x1f\x8b")  # a changed byte would break their checksums


def to_store(data: bytes, ledger: Ledger) -> tuple[bytes, str | None]:
    """The bytes to keep of an upload, and what to tell its sender of its keys."""
    blanked = blank_keys(data)
    if blanked == data:
        return data, None
    # Blanked, it would be a second upload, which no retraction of the first one covers.
    digest = sha256(data)
    if any(isinstance(each, Upload) and each.sha256 == digest for each in ledger.entries()):
        return data, STORED_BEFORE
    return blanked, BLANKED


def blank_keys(data: bytes) -> bytes:
    if data.startswith(_COMPRESSED):
        return data
    for letters in (slice(None), *(_WIDE if b"\0" in data else ())):
        if spans := list(_keys(data[letters].lower())):
            whole, part = bytearray(data), bytearray(data[letters])
            for start, end in spans:
                part[start:end] = b"*" * (end - start)
            whole[letters] = part
            data = bytes(whole)
    return data


def _keys(text: bytes) -> Iterator[tuple[int, int]]:
    for pattern in _NAMES:
        position = 0
        while name := pattern.search(text, position):
            position = name.end()
            for value in _values(text, name):
                position = value.end()
                yield value.span(value.lastindex or 0)


def _values(text: bytes, name: re.Match[bytes]) -> Iterator[re.Match[bytes]]:
    is_flag = _FLAG.search(text[max(0, name.start() - 34) : name.start()])
    link = (_FOLLOWS_A_FLAG if is_flag else _ASSIGNS).match(text, name.end())
    if link is None:
        return
    quoted, position = _JSON_STRING if link[1] == b'"' else _QUOTED, link.end()
    if text.startswith(b"[", position):
        while (gap := _IN_A_LIST.match(text, position)) and (each := quoted.match(text, gap.end())):
            yield each
            position = each.end() + (2 if text.startswith(b"\\", each.end()) else 1)
    elif value := quoted.match(text, position) or (not link[1] and _BARE.match(text, position)):
        yield value
