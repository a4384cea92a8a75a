"""What a sender says of the files of one `add` or one request."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from benchledger.core.errors import UsageError
from benchledger.core.ledger import NO_LABELS, Labels, new_batch, utc_now

_FIRST_YEAR = 2008
_CLOCK_SKEW = timedelta(minutes=5)


@dataclass(frozen=True)
class Sending:
    """One batch."""

    route: str
    host: str | None = None
    labels: Labels = NO_LABELS
    tested_at: datetime | None = None
    attach: bool = False
    keeps_unread: bool = True
    is_evidence_only: bool = False
    batch: str = field(default_factory=new_batch)

    def __post_init__(self) -> None:
        if self.attach and not self.host:
            raise UsageError("An attachment needs its server: give the host too.")


@dataclass(frozen=True)
class Subject:
    """What tells which servers a stored file is about."""

    upload_id: str
    host: str | None
    """The one that was given with it."""
    other_hosts: tuple[str, ...]
    """Those that it names or may hold back, of which some may be no server."""


def check_name(text: str, what: str, longest: int = 253) -> str:
    if not (0 < len(text.strip()) <= longest and text.isprintable()):
        raise UsageError(f"{what} must have 1 to {longest:,} printable characters.")
    return text.strip()


def check_host(host: str | None) -> str | None:
    return None if host is None else check_name(host, "A host name")


def check_labels(
    chip: str | None, accelerators: int | str | None, model: str | None, precision: str | None
) -> Labels:
    chip, model, precision = (
        None if text is None else check_name(text, f"A {name}")
        for name, text in {"chip": chip, "model": model, "precision": precision}.items()
    )
    if accelerators is not None and not re.fullmatch(r"0*[1-9][0-9]{0,4}", str(accelerators)):
        raise UsageError("accelerators must be a whole number from 1 to 99999.")
    return Labels(chip, None if accelerators is None else int(accelerators), model, precision)


def check_tested_at(text: str | None) -> datetime | None:
    """As UTC, which a time without a zone is taken to be."""
    if text is None:
        return None
    # A URL's query turns the + of a zone into a space.
    typed = re.sub(r"(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$", r"\1+\2", text.strip())
    try:
        moment = datetime.fromisoformat(typed)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError) as error:
        raise UsageError(
            f"{text[:60]!r} is no time of a test. Write it as 2026-03-01, 2026-03-01T14:30 (UTC) or"
            " 2026-03-01T14:30+01:00."
        ) from error
    if moment.year < _FIRST_YEAR:
        raise UsageError(f"A test cannot be from before {_FIRST_YEAR}: check the year of {typed}.")
    if moment > utc_now() + _CLOCK_SKEW:
        raise UsageError(
            f"A test cannot be from the future: it is now {utc_now():%Y-%m-%d %H:%M} UTC. If"
            f" {typed} is a local time, add its zone, such as +01:00."
        )
    return moment
