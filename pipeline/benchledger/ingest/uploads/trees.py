"""Trees of files, in a folder or an archive: what counts in them, and whose server each is."""

import fnmatch
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

HOSTS_FOLDER = "hosts"
"""A file in `hosts/NAME/` is from the server NAME."""
ATTACHMENTS_FOLDER = "attachments"
"""A file in `hosts/NAME/attachments/` is kept for that server, as with `add --attach`."""
REASON_SUFFIX = ".rejected.txt"


class Names:
    """Files and folders to pass over, by patterns of their names in any case."""

    def __init__(self, files: Sequence[str], folders: Sequence[str]) -> None:
        self.files, self.folders = files, folders
        self.has_file, self.has_folder = (
            re.compile("|".join(map(fnmatch.translate, each)), re.IGNORECASE).match
            for each in (files, folders)
        )

    def has_path(self, path: str) -> bool:
        *folders, name = path.split("/")
        return bool(self.has_file(name) or any(map(self.has_folder, folders)))


NEVER_EVIDENCE = Names(
    files=(
        *(".DS_Store", "._*", "Thumbs.db", "desktop.ini", "*:Zone.Identifier"),
        *(".*.sw[a-p]", "*.swp", ".#*", "#*#", "~$*", ".~lock.*#"),  # editors' swaps and locks
        *("mlperf_log_accuracy.json", "mlperf_log_trace.json"),  # beside LoadGen's logs
        *("benchmarks.png", "*server_metrics*.parquet"),  # beside GuideLLM's and AIPerf's results
        f"*{REASON_SUFFIX}",
    ),
    folders=("__MACOSX", ".git"),
)
NOT_FOR_THE_INBOX = Names(
    # These get their real names once they are whole. rsync writes `.burn.log.Xk3b9Q`.
    files=(
        *NEVER_EVIDENCE.files,
        *("*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload"),
        *(".*." + "[a-z0-9]" * 6, ".nfs*", ".goutputstream-*"),
    ),
    folders=(*NEVER_EVIDENCE.folders, ".~tmp~", ".rsync-partial", ".benchledger-kit.*"),
)


class File(NamedTuple):
    name: str
    data: bytes
    modified_ns: int | None = None
    host: str | None = None
    is_attached: bool = False
    archive: str | None = None
    """The name of the one that it came out of."""
    is_packed: bool = False
    """It came out of a tar or a zip, and was not merely compressed."""


def place_of(path: str) -> tuple[str | None, bool]:
    """The host that a relative path names, and whether the file is an attachment."""
    folders = path.split("/")[:-1]
    lowered = [each.lower() for each in folders]
    if HOSTS_FOLDER not in lowered[:-1]:
        return None, False
    at = lowered.index(HOSTS_FOLDER) + 1
    host = printable(folders[at]).strip()[:253] or None
    return host, host is not None and lowered[at + 1 : at + 2] == [ATTACHMENTS_FOLDER]


def walk(folder: str | Path, passed_over: Names) -> Iterator[str]:
    """The files below a folder, in order.

    A link to a folder, or a folder that may not be listed, stands for its files, so that it is
    refused by name. Every disk's own `lost+found` may not be listed, and is left out.
    """
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not passed_over.has_folder(name))
        yield from (f"{parent}/{name}" for name in sorted(names) if not passed_over.has_file(name))
        yield from filter(os.path.islink, (f"{parent}/{name}" for name in folders))
    locked = (each.filename for each in errors if isinstance(each, PermissionError))
    yield from (path for path in locked if not path.endswith("/lost+found"))


def printable(name: str) -> str:
    """A file name may be any bytes."""
    return name.encode(errors="replace").decode()
