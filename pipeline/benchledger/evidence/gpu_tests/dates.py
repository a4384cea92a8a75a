"""Reads a time as `date` prints it, in any zone and in most languages."""

import functools
import re
from datetime import datetime, timedelta
from typing import Literal

from dateutil import parser

from benchledger.reading.frames import Row

# Left out, because several zones share them: BST, CST, CDT, IST, PST and others.
_OFFSETS_H = {
    "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "MSK": 3, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "EDT": -4, "EST": -5, "MDT": -6, "MST": -7, "PDT": -7,
}  # fmt: skip
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs sk sl hu ro tr ru uk bg el id ca et lv lt he"
_CONTEXTS: tuple[Literal["format", "stand-alone"], ...] = ("format", "stand-alone")
_WIDTHS: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
_TIME = re.compile(
    r"(?<![\d.])(\d\d?)(?:[:時时시] ?(\d\d)[:分분] ?|\.(\d\d)\.)(\d\d)(?!\d)(?:[.,]\d+)?[秒초]?"
)
_OFFSET = re.compile(r"^[ APM]*(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?!\d)")
_AFTERNOON = re.compile(r"(?i)\bp\.? ?m\b|下午|午後|오후|\bμμ\b|\bÖS\b")
_MORNING = re.compile(r"(?i)\ba\.? ?m\b|上午|午前|오전|\bπμ\b|\bÖÖ\b")
_NUMBERED_MONTH = re.compile(r"(?i)(?<!\d)(\d\d?) ?[月월]|\b(?:tháng|thg) (\d\d?)")
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = parser.parserinfo()
_LONGEST = 100


def dated(text: str | None) -> Row:
    """The date columns of a report; none if `text` holds no whole date. An unknown zone gives the
    time as printed, which is off by hours at most."""
    try:
        return _read((text or "").strip()[:_LONGEST])
    except (ValueError, OverflowError, IndexError):
        return {}


def _read(text: str) -> Row:
    times = list(_TIME.finditer(text))
    if not times:
        return {}
    time = times[-1]
    before, after = text[: time.start()], text[time.end() :]
    hour = int(time[1])
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    offset = None
    if numeric := _OFFSET.match(after):
        offset = int(numeric[1] + "1") * timedelta(
            hours=int(numeric[2]), minutes=int(numeric[3] or 0)
        )
        after = after[numeric.end() :]
    elif zones := _OFFSETS_H.keys() & _WORD.findall(after):
        offset = timedelta(hours=_OFFSETS_H[min(zones)])
    day = _day(f"{before} {' '.join(re.findall(r'(?<![0-9+-])[0-9]{4}(?![0-9])', after)[:1])}")
    if day is None:
        return {}
    moment = day.replace(hour=hour, minute=int(time[2] or time[3]), second=int(time[4]))
    return {"generated_at": moment - (offset or timedelta()), "is_local_time": offset is None}


@functools.lru_cache(maxsize=256)  # a delivery is tested on a few days
def _day(text: str) -> datetime | None:
    """Puts the month into English and drops all other words, which leaves what dateutil reads."""
    numbered = _NUMBERED_MONTH.search(text)
    numbers = re.findall(r"\d+", _NUMBERED_MONTH.sub(" ", text))
    if numbered or len(numbers) == 2:
        # The last word that names a month, because `mar` before it is Tuesday in French.
        month = int(numbered[1] or numbered[2]) if numbered else _last_month(_WORD.findall(text))
        numbers = sorted(numbers, key=len)
        english = " ".join([_ENGLISH.MONTHS[month - 1][0], *numbers]) if month else ""
    elif len(numbers) == 3 and not ("/" in text and len(numbers[0]) < 4):  # 03/04 is ambiguous
        english = "-".join(numbers if len(numbers[0]) == 4 else reversed(numbers))
    else:
        return None
    is_whole = len(numbers) > 1 and any(len(number) == 4 for number in numbers)
    return parser.parse(english, yearfirst=True) if is_whole else None


def _last_month(words: list[str]) -> int | None:
    # English is tried first only where it is certain, since loading the other languages is slow.
    is_english = len(words) == 2 and _ENGLISH.weekday(words[0]) is not None
    if is_english and (month := _ENGLISH.month(words[1])):
        return month
    return next(filter(None, (_months().get(word.lower()) for word in reversed(words))), None)


@functools.cache
def _months() -> dict[str, int]:
    """Month names, and each beginning of one that no other month shares: systems abbreviate them
    differently."""
    from babel.dates import get_month_names

    names = {
        name.lower().strip("."): month
        for language in reversed(_LANGUAGES.split())
        for context in _CONTEXTS
        for width in _WIDTHS
        for month, name in get_month_names(width, context, language).items()
    }
    beginnings: dict[str, set[int]] = {}
    for name, month in names.items():
        for length in range(3, len(name)):
            beginnings.setdefault(name[:length], set()).add(month)
    return {name: min(months) for name, months in beginnings.items() if len(months) == 1} | names
