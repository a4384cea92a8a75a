"""Turns what a user typed into a name in the warehouse."""

import difflib
import re
from collections.abc import Iterable

from benchledger.core.connection import Warehouse
from benchledger.core.errors import BenchledgerError, UsageError

_NONE = "The warehouse has none; `benchledger status` shows which sources it follows."
_VENDOR = re.compile("^(NVIDIA|AMD( Instinct)?|Intel|Google) ")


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
    if close := close_names(typed, known):
        raise UsageError(f"There is no {what} '{typed}'. Did you mean {' or '.join(close[:6])}?")
    there = f"There are: {', '.join(known[:20])}." if known else _NONE
    raise UsageError(f"There is no {what} '{typed}'. {there}")


def close_names(typed: str, known: list[str]) -> list[str]:
    by_key = {_key(name): name for name in known}
    close = [name for name in known if _key(typed) in _key(name)]
    return close or [by_key[key] for key in difflib.get_close_matches(_key(typed), by_key)]


def resolve_chips(warehouse: Warehouse, typed: Iterable[str]) -> tuple[str, ...]:
    """The chips that each text names: one by any spelling, or a family such as H200 or AMD."""
    texts = list(typed)
    if not texts:
        return ()
    spellings = warehouse.rows(
        """
        select name, accelerator from accelerator_names where accelerator_kind = 'single'
        union select alias, accelerator from accelerator_aliases
            semi join accelerators using (accelerator)
        union select accelerator, accelerator from accelerators order by all
        """
    ).values
    chips = {name: chip for _, chip in spellings for name in (chip, _VENDOR.sub("", chip))}
    aliases = {name: chip for text, chip in spellings for name in (text, _VENDOR.sub("", text))}
    listed = set(warehouse.column("select accelerator from accelerators"))
    found: list[str] = []
    for text in texts:
        words = f" {_words(text)} "
        exact = [chip for name, chip in chips.items() if _key(name) == _key(text)]
        family = [chip for chip in chips.values() if words in f" {_words(chip)} "]
        # Someone's label "H100" must not hide the H100 SXM.
        is_listed = not listed.isdisjoint(exact)
        named = exact if is_listed else exact + family
        found += named or [(aliases | chips)[resolve(text, aliases | chips, "chip")]]
    return tuple(dict.fromkeys(found))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def resolve_served_models(warehouse: Warehouse, typed: str) -> list[str]:
    """Every name of the served model that `typed` spells, with or without a path."""
    models = warehouse.column(
        "select model from serving_runs where model is not null"
        " union select model from curve_points"
    )
    named = warehouse.column("select model from curve_models($typed)", {"typed": typed})
    chosen = named or [resolve(_last_part(typed), map(_last_part, models), "served model")]
    parts = {_last_part(name).lower() for name in chosen}
    return sorted(name for name in models if _last_part(name).lower() in parts)


def _last_part(model: str) -> str:
    return re.split(r"[/\\]|--", model.rstrip("/\\"))[-1]


def held_releases(warehouse: Warehouse, mart: str) -> list[str]:
    """The latest official one first."""
    return warehouse.column(
        f"select release from {mart} group by release, is_official"
        " order by is_official desc, max(round_order) desc, release"
    )


def resolve_release(warehouse: Warehouse, typed: str | None) -> tuple[str, list[str]]:
    """The release that `typed` spells, or else the latest official one; and all the others."""
    releases = held_releases(warehouse, "mlperf_results")
    if not releases:
        raise BenchledgerError("The warehouse holds no MLPerf release. See `benchledger status`.")
    chosen = resolve(typed, releases, "release") if typed else releases[0]
    return chosen, [release for release in releases if release != chosen]
