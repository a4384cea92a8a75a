"""What the report is made of."""

from dataclasses import dataclass, field

from benchledger.warehouse.reader import Record, Rows


@dataclass(frozen=True)
class Link:
    """A figure with its source. Only a web address becomes a link."""

    value: object
    url: str


@dataclass(frozen=True)
class Chart:
    """One mark for each point's `label`, at its `field`."""

    title: str
    field: str = "value"
    is_bar: bool = False
    has_range: bool = False
    """Also draws a line from `low` to `high`."""
    reference: float | None = None
    colour: str | None = None
    log_ticks: tuple[float, ...] = ()
    """Given for a logarithmic axis, where a few outliers would flatten the rest."""


@dataclass(frozen=True)
class Choice:
    label: str
    points: list[Record]
    table: Rows
    total_rows: int = 0
    """More than the table has, if it was cut short."""

    def numeric_columns(self) -> set[int]:
        return {
            position
            for row in self.table.values
            for position, cell in enumerate(row)
            if isinstance(cell.value if isinstance(cell, Link) else cell, int | float)
        }


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    text: str
    charts: list[Chart] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    chooser: str = ""
