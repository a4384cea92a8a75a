"""The labels of users' own benchmarks: the host that one names, and those that a run lacks."""

import functools
import shlex
import stat
from collections.abc import Iterable
from pathlib import Path

from benchledger.answers.names import resolve
from benchledger.core.connection import Record, Warehouse
from benchledger.core.files import sha256
from benchledger.core.limits import MAX_FILE_BYTES

_PLACEHOLDERS = {
    "host": "NAME",
    "chip": "NAME",
    "accelerators": "N",
    "model": "M",
    "precision": "P",
}


def label_command(run: Record, missing: Iterable[str]) -> str:
    """Where the file is gone, or a later run has overwritten it, the ledger's copy is added."""
    values = _PLACEHOLDERS | {"accelerators": run.get("server_accelerators") or "N"}
    flags = " ".join(f"--{label} {values[label]}" for label in missing)
    name = run["file_name"]
    if run["route"] == "add" and _still_holds(name, run["upload_id"]):
        return f"benchledger add {shlex.quote(name)} {flags}"
    return f"benchledger explain {run['upload_id']} --raw | benchledger add /dev/stdin {flags}"


def _still_holds(name: str, upload_id: str) -> bool:
    if not name.isprintable() or name.startswith(("-", "/dev/")):
        return False
    try:
        status = Path(name).stat()
        return (
            stat.S_ISREG(status.st_mode)
            and status.st_size <= MAX_FILE_BYTES
            and _digest(name, status.st_ino, status.st_ctime_ns).startswith(upload_id)
        )
    except OSError:
        return False


@functools.lru_cache(maxsize=256)
def _digest(name: str, *_version: int) -> str:
    """One file can hold thousands of runs."""
    return sha256(Path(name).read_bytes())


def resolve_server(warehouse: Warehouse, host: str, source: str) -> str:
    """The server that `host` names, among those that the source has a run or a judgement of."""
    names = warehouse.rows(
        f"select server_name, hostname from {source}_runs where hostname is not null"
        f" union select server_name, server_name from {source}_judgements order by all"
    ).values
    servers = {name: server for server, typed in names for name in (typed, server)}
    return str(servers[resolve(host, servers, "benchmarked host")])
