"""Bytes as text or JSON."""

import contextlib
import json
import re
from typing import Any

import charset_normalizer
import msgspec

from benchledger.errors import RejectedError
from benchledger.limits import MAX_DOCUMENT_BYTES, check_size

# An object, or an array of objects or arrays, behind any byte-order mark. Logs also open with "[".
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s\0]*(\{|\[[\s\0]*([{\[\]]|$))")


def decode_text(data: bytes) -> str:
    encodings = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
    match = charset_normalizer.from_bytes(
        data, cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise RejectedError(
            "the file is binary (a picture or an archive?), not text or an xlsx workbook"
        )
    return text.removeprefix("\ufeff")


def looks_like_json(data: bytes) -> bool:
    return _JSON_START.match(data) is not None


def decode_json(data: bytes) -> Any:
    check_size(len(data), MAX_DOCUMENT_BYTES, "the JSON document")
    try:
        with contextlib.suppress(ValueError):
            return msgspec.json.decode(data)  # three times as fast, but only for strict UTF-8 JSON
        return json.loads(data)
    except RecursionError as error:
        raise RejectedError("the JSON is nested too deeply to be a result file") from error
    except ValueError as error:
        raise RejectedError(f"the JSON is invalid or truncated ({error})") from error
