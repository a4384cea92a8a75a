"""Durable writes and content digests.

What runs once for each stored file takes paths as strings: for a small file, making a `Path` and
calling its methods costs as much as reading it.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

_Item = TypeVar("_Item")


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_files(paths: Iterable[Path]) -> str:
    """A short digest of the files' names and contents, wherever they are installed."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def sync(path: str | Path) -> None:
    """Flush a file, or a folder's list of names, to disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def wait_together(step: Callable[[_Item], None], items: Sequence[_Item], threads: int) -> None:
    """For a step that waits for the disk, which commits such waits in one go."""
    shares = [items[first::threads] for first in range(min(threads, len(items)))]
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda share: list(map(step, share)), shares))


def write_atomically(path: str | Path, data: bytes, *, durable: bool = True) -> None:
    """Readers see the old file or all of the new one; if `durable`, also after a power cut."""
    folder = os.path.dirname(path) or os.curdir
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    partial = f"{folder}/.{os.urandom(16).hex()}.partial"
    try:
        with open(partial, "wb", buffering=0) as file:
            unwritten = memoryview(data)
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
            if durable:
                os.fsync(file.fileno())
        os.replace(partial, path)
    except BaseException:
        Path(partial).unlink(missing_ok=True)
        raise
