"""What a plan is asked for."""

from dataclasses import dataclass, field

from benchledger.answers.view import Block
from benchledger.core.connection import Record

FILTERS = """
    release_name := $release, availability_name := $availability, chips := $chips::varchar[],
    accelerator_count := $accelerators, max_ttft_ms := $max_ttft_ms, max_tpot_ms := $max_tpot_ms
"""


@dataclass(frozen=True)
class Need:
    model: str
    scenario: str
    """Or, to size on curves, the lengths: `8192/1024`."""
    throughput: float

    @property
    def is_on_curves(self) -> bool:
        return "/" in self.scenario


@dataclass(frozen=True)
class Setups:
    """The curves that a plan may use."""

    precision: str | None = None
    software: str | None = None
    any_setup: bool = False


@dataclass(frozen=True)
class Terms:
    spare_pct: float = 0
    max_power_w: float | None = None
    years: float = 3
    usd_per_kwh: float | None = None
    utilization_pct: float = 100

    @property
    def span(self) -> str:
        return f"{self.years:g} year{'s' * (self.years != 1)}"

    def __str__(self) -> str:
        limit = f", within {self.max_power_w / 1000:,.15g} kW" if self.max_power_w else ""
        rate = "" if self.usd_per_kwh is None else f" and ${self.usd_per_kwh:.15g} per kWh"
        return (
            f"With {self.spare_pct:g}% spare{limit}. Costs are over {self.span},"
            f" at {self.utilization_pct:g}% utilization{rate}."
        )


@dataclass(frozen=True)
class Extent:
    """How much of the answer people see. JSON and CSV are cut by `limit` alone."""

    limit: int | None = None
    is_whole: bool = False
    is_memo: bool = False


@dataclass(frozen=True)
class Grounds:
    """What MLPerf or the curves have to say about the options that were sized on them."""

    source: str
    """Ends the sentence that says what was planned for."""
    gaps: list[str]
    assumptions: list[str]
    caveats: list[str]
    credits: list[str]
    unused_prices: list[str]
    no_answer: str
    document: Record
    commands: list[str] = field(default_factory=list)
    """That measure what is lacking."""
    evidence: list[Block] = field(default_factory=list)
    sources: list[Block] = field(default_factory=list)
    trademark: list[str] = field(default_factory=list)
    """The last three are for a memo."""
