"""How long a run of gpu-burn was meant to last. Its progress is in percent of that."""

import re
from dataclasses import dataclass, field

from benchledger.evidence.gpu_tests.capture import without_inner_tags
from benchledger.evidence.gpu_tests.dates import dated
from benchledger.reading.frames import Row

_ANNOUNCED = re.compile(r"Burning for (\d{1,8}) seconds")
# Atomic, so that an option's number is never taken for the length.
_COMMAND = re.compile(
    r"gpu.burn(?> {1,9}-(?:stts|[mic]) {0,9}\S{1,200}| {1,9}-\w{1,9}){0,9}+"
    r" {1,9}(\d{1,8})(?![\w.:%/>-])"
)


@dataclass
class Length:
    announced_s: int | None = None
    late_s: int | None = None
    """Announced after the work began: by the next run, or again as a GPU's process ends."""
    summaries: list[tuple[float, str]] = field(default_factory=list)
    """The percentage and the time of each `Summary at` line."""

    def read(self, text: str, has_begun: bool) -> None:
        if announced := _ANNOUNCED.search(text):
            if has_begun:
                self.late_s = int(announced[1])
            else:
                self.announced_s = int(announced[1])

    def planned_s(self, command: str, has_ended: bool) -> float | None:
        stated = self.announced_s or (self.late_s if has_ended else None)
        commanded = _COMMAND.findall(command)
        return stated or (int(commanded[-1]) if commanded else self._by_the_clock())

    def _by_the_clock(self) -> float | None:
        if not self.summaries:
            return None
        (first_pct, first), (last_pct, last) = self.summaries[0], self.summaries[-1]
        start, end = (summary_date(each).get("generated_at") for each in (first, last))
        if not (start and end and start < end and first_pct < last_pct):
            return None
        return float((end - start).total_seconds() * 100 / (last_pct - first_pct))


def summary_date(text: str | None) -> Row:
    return dated(without_inner_tags(text or "")) or dated(text)
