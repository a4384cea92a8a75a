"""What this process and its children do about each other, and about the garbage collector."""

import contextlib
import gc
import os
import threading
import time
from collections.abc import Iterator

RARELY = 200_000
"""Allocations between collections. The usual 700 cost a sixth of the time of parsing."""


def exit_with_parent(parent_id: int) -> None:
    """A parent that is killed cannot end its children."""

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def collecting_rarely() -> Iterator[None]:
    before = gc.get_threshold()
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*before)
