"""Valid uploads that failed a build, and wait for another version of Benchledger."""

from collections.abc import Mapping

import msgspec

from benchledger.core.files import write_atomically
from benchledger.core.home import Home
from benchledger.ingest.staging import UPLOADS_STORE, code_version
from benchledger.warehouse.project import build_version


def _version() -> str:
    return f"{code_version(UPLOADS_STORE)} {build_version()}"


def load_set_aside(home: Home) -> dict[str, str]:
    """The cause for each upload, by its SHA-256."""
    path = home.state / "set_aside.json"
    if not path.exists():
        return {}
    return msgspec.json.decode(path.read_bytes(), type=dict[str, dict[str, str]]).get(
        _version(), {}
    )


def save_set_aside(home: Home, causes: Mapping[str, str]) -> None:
    write_atomically(home.state / "set_aside.json", msgspec.json.encode({_version(): causes}))
