"""Options that several commands share."""

from typing import Annotated, Any

import typer


def option(text: str, **settings: Any) -> Any:
    return typer.Option(help=text, show_default=False, **settings)


def _positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1e18:
        raise typer.BadParameter("it must be a number above 0.")
    return value


def positive(text: str) -> Any:
    return option(text, callback=_positive)


Chips = Annotated[list[str] | None, option("Only this chip or family, such as H200; repeatable.")]
Availability = Annotated[str | None, option("available (default), preview, rdi or all.")]
Accelerators = Annotated[int | None, option("Only systems of this many, over all nodes.", min=0)]
MaxTtft = Annotated[float | None, positive("Only a measured p99 TTFT up to this.")]
MaxTpot = Annotated[float | None, positive("Only a measured p99 TPOT up to this.")]
