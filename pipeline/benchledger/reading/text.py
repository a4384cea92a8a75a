"""Bytes as text or JSON."""

import contextlib
import json
import math
import re
from typing import Any

import charset_normalizer
import msgspec

from benchledger.errors import RejectedError
from benchledger.limits import MAX_DOCUMENT_BYTES, check_size

# An object, or an array of objects or arrays, behind any byte-order mark. Logs also open with "[".
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s\0]*(\{|\[[\s\0]*([{\[\]]|$))")
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le"]
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def decode_text(data: bytes) -> str:
    """Plain text with `\\n` line ends, without what terminals and web pages add to it."""
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # The library's own ranking prefers garbled Windows-1252 to a few Chinese letters in UTF-8.
    ranked = sorted(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    text = next((each for each in map(str, ranked) if "\0" not in each), None)
    if text is None:
        raise RejectedError(
            "the file is binary (a picture or an archive?), not text or an xlsx workbook"
        )
    text = _COLOUR_CODE.sub("", text.removeprefix("\ufeff")).replace("\xa0", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def looks_like_json(data: bytes) -> bool:
    return _JSON_START.match(data) is not None


def decode_json(data: bytes) -> Any:
    check_size(len(data), MAX_DOCUMENT_BYTES, "the JSON document")
    try:
        with contextlib.suppress(ValueError):
            return msgspec.json.decode(data)  # three times as fast, but only for strict UTF-8 JSON
        return json.loads(decode_text(data))
    except RecursionError as error:
        raise RejectedError("the JSON is nested too deeply to be a result file") from error
    except ValueError as error:
        raise RejectedError(f"the JSON is invalid or truncated ({error})") from error
