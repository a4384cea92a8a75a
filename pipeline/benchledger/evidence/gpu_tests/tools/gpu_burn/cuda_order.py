"""Ties gpu-burn's columns, which are in CUDA's order, to the cards that nvidia-smi lists."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_VISIBLE = re.compile(r"CUDA_VISIBLE_DEVICES=[\"']?([\w,-]{1,12000})")
_ONLY_DEVICE = re.compile(r"gpu.burn\b.{0,100}? -i ?(\d{1,3})\b")
_GIGABYTES = re.compile(r"(?<!\d)(\d{1,3}) ?GB")
_MEMORY_TOLERANCE = 0.12  # ECC and the driver take their share


class Card(NamedTuple):
    name: str
    uuid: str | None


def cards_of_columns(
    cards: Mapping[int, Card], width: int, memory_mb: Mapping[int, int], command: str
) -> dict[int, int]:
    """Each column's card, for the columns where the log shows it. `memory_mb` is by CUDA's index,
    and `command` is what stands in the log before the tool's own output."""
    listed = sorted(cards)
    # CUDA puts the fastest model first, and cards of one model in nvidia-smi's order.
    is_same_order = len({card.name for card in cards.values()}) == 1 or "=PCI_BUS_ID" in command
    chosen = _VISIBLE.findall(command)
    if chosen:
        visible = [_card_named(name, cards, is_same_order) for name in chosen[-1].split(",")]
    elif is_same_order:
        visible = [*listed]
    else:
        return _by_memory(cards, memory_mb) if width == len(cards) else {}
    if width == 1 and len(visible) > 1:
        # Device 0 could also be any card that an unseen CUDA_VISIBLE_DEVICES put first.
        only = [int(each) for each in _ONLY_DEVICE.findall(command)] or [*filter(None, memory_mb)]
        visible = visible[only[-1] :][:1] if only else []
    if len(visible) != width or len(set(visible)) < width:
        return {}
    return {column: index for column, index in enumerate(visible) if index is not None}


def _card_named(name: str, cards: Mapping[int, Card], is_same_order: bool) -> int | None:
    """CUDA_VISIBLE_DEVICES takes an index, or the beginning of a UUID."""
    if re.fullmatch(r"\d{1,3}", name):
        return int(name) if is_same_order and int(name) in cards else None
    matches = [index for index, card in cards.items() if (card.uuid or "").startswith(name)]
    return matches[0] if name and len(matches) == 1 else None


def _by_memory(cards: Mapping[int, Card], memory_mb: Mapping[int, int]) -> dict[int, int]:
    """A model is told by the number of its cards and the memory in its name, or by elimination."""
    models: dict[str, list[int]] = {}
    sizes: dict[int, list[int]] = {}
    for index in sorted(cards):
        models.setdefault(cards[index].name, []).append(index)
    for column in sorted(memory_mb):
        sizes.setdefault(memory_mb[column], []).append(column)
    if len(sizes) != len(models) or sorted(memory_mb) != list(range(len(cards))):
        return {}
    candidates = {
        name: {mb for mb, columns in sizes.items() if len(columns) == len(each) and _fits(name, mb)}
        for name, each in models.items()
    }
    tied: dict[int, int] = {}
    while name := next((name for name, fitting in candidates.items() if len(fitting) == 1), None):
        [mb] = candidates.pop(name)
        tied |= dict(zip(sizes[mb], models[name], strict=True))
        for fitting in candidates.values():
            fitting.discard(mb)
    return tied if all(candidates.values()) else {}


def _fits(name: str, memory_mb: int) -> bool:
    stated = _GIGABYTES.search(name)
    return not stated or abs(memory_mb - 1024 * int(stated[1])) <= _MEMORY_TOLERANCE * memory_mb
