"""Turns what a user typed into a name in the warehouse."""

import difflib
import re
from collections.abc import Iterable

from benchledger.errors import UsageError


def _key(name: str) -> str:
    """Case and punctuation aside; `>` and `<` stay, as they tell size classes apart."""
    return re.sub(r"[^\w<>]|_", "", name.casefold())


def resolve(typed: str, names: Iterable[str | None], what: str) -> str:
    """The one name that `typed` spells. A misspelt one gets suggestions, never a guess."""
    known = sorted({name for name in names if name})
    matches = [name for name in known if name == typed] or [
        name for name in known if _key(name) == _key(typed)
    ]
    if matches:
        return matches[0]
    by_key = {_key(name): name for name in known}
    close = [name for name in known if _key(typed) in _key(name)]
    close = close or [by_key[key] for key in difflib.get_close_matches(_key(typed), by_key)]
    if close:
        raise UsageError(f"There is no {what} '{typed}'. Did you mean {' or '.join(close[:6])}?")
    there = f"There are: {', '.join(known[:20])}." if known else "The warehouse has none."
    raise UsageError(f"There is no {what} '{typed}'. {there}")
