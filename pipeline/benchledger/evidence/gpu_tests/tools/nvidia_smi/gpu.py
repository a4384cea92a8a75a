"""What a capture states of one GPU, and what it should state but does not."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from benchledger.evidence.gpu_tests.tools.nvidia_smi.fields import (
    DEVICE_FIELDS,
    FIELDS,
    NEEDS_RESET,
    is_value,
)
from benchledger.reading.frames import Row

COUNTER_HEADINGS = ("ECC Errors", "Volatile", "Aggregate", "Remapped Rows", "Retired Pages")
COUNTER_SECTIONS = (
    *("ecc_errors/", "ecc_errors/volatile/", "ecc_errors/aggregate/"),
    *("remapped_rows/", "retired_pages/"),
)
_COLUMNS = {path: name for name, each in FIELDS.items() for path in each.xml + each.text}
_NO_ERRORS = re.compile(r"0|No|None|")
_SPARE_COUNTER = re.compile(r"(?i)inactive")  # of rows that the other counters include
_NAME = FIELDS["name"].xml + FIELDS["name"].text
# A container may be denied these, and no verdict rests on the others.
_MAY_BE_DENIED = ("fabric_", *DEVICE_FIELDS, "memory_mib", "temp_c", "pcie_replays")
_DRAM = re.compile(r"(?i)dram|double.bit")
_SRAM_KINDS = [re.compile(rf"(?i)volatile/sram.uncorrectable.{each}") for each in ("par", "sec")]


@functools.lru_cache(maxsize=1024)  # a fleet's GPUs state mostly the same
def _read(column: str, *values: str) -> object:
    return FIELDS[column].read([*values])


@dataclass
class Gpu:
    bus_id: str | None
    values: dict[str, str] = field(default_factory=dict)
    """By path, as `fields.py` spells it."""
    other_counters: list[str] = field(default_factory=list)
    lost_reading: str | None = None

    def note_other_counter(self, label: str, value: str) -> None:
        """Each driver adds some. One that has counted nothing hides nothing."""
        is_news = is_value(value) and not _NO_ERRORS.fullmatch(value)
        if is_news and not _SPARE_COUNTER.search(label) and len(self.other_counters) < 5:
            self.other_counters.append(f"{label:.80}: {value:.40}")

    def columns(self) -> tuple[Row, Row]:
        """Those of `Device` and of `Inventory`."""
        stated: dict[str, dict[str, str]] = {}
        for path, value in self.values.items():
            if is_value(value):
                stated.setdefault(_COLUMNS[path], {})[path] = value
        row = {name: _read(name, *values.values()) for name, values in stated.items()}
        for name in ("volatile_uncorrected", "aggregate_uncorrected"):
            if row.get(name) == 0 and not any(map(_DRAM.search, stated[name])):
                del row[name]  # the main memory's count is unknown, and so is the total
        if NEEDS_RESET in self.values.values():
            row["is_reset_required"] = True
        return {name: row.pop(name) for name in DEVICE_FIELDS if name in row}, row

    def gaps(self, gpus: Sequence["Gpu"]) -> Iterator[tuple[str, str]]:
        """The readings that are blank, denied, or absent though like GPUs have them."""
        if self.lost_reading:
            return
        for path, value in self.values.items():
            is_blank = not value and _COLUMNS[path] not in ("serial", "uuid")
            is_denied = "Permissions" in value and not _COLUMNS[path].startswith(_MAY_BE_DENIED)
            if is_blank or is_denied:
                yield path, value
        unlike = (each for each in gpus if each.values.keys() != self.values.keys())
        due = {path for each in unlike if self._name in (None, each._name) for path in each.values}
        for path in sorted(due - self.values.keys()):
            if _COLUMNS[path] not in ("serial", "uuid"):
                yield path, "absent"
        if sum(any(map(kind.search, self.values)) for kind in _SRAM_KINDS) == 1:
            yield "one count of uncorrectable SRAM errors", "absent"

    @property
    def _name(self) -> str | None:
        return next(filter(None, map(self.values.get, _NAME)), None)
