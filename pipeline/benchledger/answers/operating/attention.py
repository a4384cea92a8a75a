"""What needs a user's attention, for the run's summary, `status` and the report."""

from datetime import UTC, datetime

from benchledger.core.home import Home
from benchledger.core.output import name_some, terminal_text
from benchledger.core.settings import Settings
from benchledger.ingest.fetching.health import source_problems, unfollowed_rounds
from benchledger.warehouse.builds import Contents


def attention(home: Home, settings: Settings, contents: Contents | None) -> list[str]:
    items = source_problems(home, settings)
    if contents and contents.rejections:
        count = len(contents.rejections)
        items.append(
            f"Uploads and releases with rejected files or rows: {count:,};"
            " see `benchledger status`."
        )
    items += contents.concerns if contents else []
    items += map(terminal_text, contents.own_problems if contents else ())
    if contents and contents.replaced_values:
        items.append(replaced_values(contents))
    if contents and contents.failing_servers:
        items.append(
            f"Servers that fail: {name_some(contents.failing_servers)}; see `benchledger gpus`."
        )
    if contents and contents.warning_servers:
        names = name_some(contents.warning_servers)
        items.append(f"Servers held back by a warning or a missing test: {names}.")
    now, expiries = datetime.now(UTC).replace(tzinfo=None), contents.expiries if contents else {}
    if expired := [name for name, end in expiries.items() if end < now]:
        items.append(f"Servers whose tests have expired: {name_some(expired)}.")
    return items + [
        f"{new.source.title} has a new round, {new.release.release}. To follow it, add to"
        f" {home.settings.name}:\n[[{new.source.name}]]\n"
        f'release = "{new.release.release}"\nrepo = "{new.release.repo}"'
        for new in unfollowed_rounds(home, settings)
    ]


def replaced_values(contents: Contents) -> str:
    """All of them, as any one can turn a verdict."""
    lines = (f"  {terminal_text(each)}" for each in contents.replaced_values)
    return "\n".join(
        ["Uploads replace bundled values; `benchledger retract` restores them:", *lines]
    )
