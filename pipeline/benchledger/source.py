"""What a source of evidence declares. `sources.py` lists the declarations.

Queries read them, so a declaration imports nothing slow. The source's pandera models and parsers
are in its module `reader`, which is imported only when a file is to be read.
"""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchledger.core.settings import Release, Settings
    from benchledger.reading.reader import Reader


@dataclass(frozen=True)
class Mart:
    """A table that a run's summary and `status` count, under its `label`."""

    table: str
    label: str
    id_column: str | None = None
    """The id that `explain` takes. An uploaded source lists its ids in `int_NAME__contents`."""
    history: str | None = None
    """For a fetched source: the table with every id that was ever published."""


@dataclass(frozen=True)
class Releases:
    """What a fetched source follows: git repositories, unless it has a `document`."""

    followed: "Callable[[Settings], Sequence[Release]]"
    published: str
    """A query with a row for each release: its name, its commit, and any counts to show."""
    document: "Callable[[Release], str] | None" = None
    """The address of a release that is one file on the web: the summary of its reader's `Tree`."""
    suite: str = ""
    """The source's name in full, where its title is short."""
    official_prefix: str | None = None
    """With a round such as `v6.1` after it, the name of an official repository on GitHub."""
    see_new: str = "`benchledger status`"
    see_moved: str = "`benchledger status`"
    """Where to look when a release is new, or has a new commit. Both may use `{release}`."""


@dataclass(frozen=True)
class Source:
    name: str
    """Of its folder in `staged/` and its source in dbt."""
    title: str
    description: str
    marts: Sequence[Mart] = ()
    main_tables: Sequence[str] = ()
    """The tables that answer most questions about it, which `tables` shows first."""
    concerns: Mapping[str, str] = field(default_factory=dict)
    """A line that asks for attention, with `{}` for a count, and the query whose rows it counts."""
    releases: Releases | None = None
    judges_hosts: bool = False
    """Its store also holds the waivers, and the unread files of any source that name a host."""
    tests_hosts: bool = False
    """Its rows are tests of a server, so a rejected one holds that server back."""
    promises_hosts: bool = False
    """Its files say what servers must be. One that cannot be read is kept, even without a host."""
    needs_admin: bool = False
    """Its files are terms or public evidence. The upload token and archives bring none."""
    borrows: Sequence[str] = ()
    """Files outside its package that its parsers use, such as `core/addresses.py`."""
    package: str = ""
    """As `sources.py` lists it, which fills this in."""

    @property
    def reader(self) -> "Reader":
        reader: Reader = importlib.import_module(f"benchledger.{self.package}.reader").READER
        return reader
