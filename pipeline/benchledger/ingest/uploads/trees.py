"""Trees of files, in a folder or an archive: what counts in them, and whose server each is."""

import fnmatch
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HOSTS_FOLDER = "hosts"
"""A file in `hosts/NAME/` is from the server NAME."""
ATTACHMENTS_FOLDER = "attachments"
"""A file in `hosts/NAME/attachments/` is kept for that server, as with `add --attach`."""
REASON_SUFFIX = ".rejected.txt"
LITTER = (
    *(".*", "~*", "*~", "#*#", "*.sw?", "*.bak", "thumbs.db", "desktop.ini", "__macosx"),
    "lost+found",
    *("*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload", "*:zone.identifier"),
    *("mlperf_log_accuracy.json", "mlperf_log_trace.json"),  # LoadGen leaves them beside its logs
    f"*{REASON_SUFFIX}",
)
_LITTER = re.compile("|".join(map(fnmatch.translate, LITTER)), re.IGNORECASE)


class File(NamedTuple):
    name: str
    data: bytes
    modified_ns: int | None = None
    host: str | None = None
    is_attached: bool = False
    archive: str | None = None
    """The name of the one that it came out of."""


def place_of(path: str) -> tuple[str | None, bool]:
    """The host that a relative path names, and whether the file is an attachment."""
    folders = path.split("/")[:-1]
    lowered = [each.lower() for each in folders]
    if HOSTS_FOLDER not in lowered[:-1]:
        return None, False
    at = lowered.index(HOSTS_FOLDER) + 1
    host = printable(folders[at]).strip()[:253] or None
    return host, host is not None and lowered[at + 1 : at + 2] == [ATTACHMENTS_FOLDER]


def is_litter(name: str) -> bool:
    return _LITTER.match(name) is not None


def walk(folder: str | Path) -> Iterator[str]:
    """The files below a folder, in order, without editors' and browsers' leftovers.

    A folder that may not be listed stands for its files, so that it is refused by name.
    """
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield from (f"{parent}/{name}" for name in sorted(names) if not is_litter(name))
    yield from (each.filename for each in errors if isinstance(each, PermissionError))


def printable(name: str) -> str:
    """A file name may be any bytes."""
    return name.encode(errors="replace").decode()
