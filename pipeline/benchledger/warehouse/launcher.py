"""dbt's side of `dbt_process.py`: requests on standard input, replies on standard output.

It works in the home, since the project names its files relative to that: a home may move.
"""

import gc
import importlib
import json
import os
import sys
import threading
import traceback
from typing import Any, TextIO

from benchledger.core.processes import exit_with_parent

_ONE_REPLY_AT_A_TIME = threading.Lock()


def _reply(replies: TextIO, **message: Any) -> None:
    with _ONE_REPLY_AT_A_TIME:
        print(json.dumps(message), file=replies, flush=True)


def _invoke(arguments: list[str], manifest: Any, replies: TextIO) -> Any:
    from dbt.cli.main import dbtRunner  # once the collector is set

    def forward(event: Any) -> None:
        if event.info.level != "debug":
            _reply(replies, level=event.info.level, event=event.info.name, text=event.info.msg)

    outcome = dbtRunner(manifest, [forward]).invoke(arguments)
    for each in getattr(outcome.result, "results", ()):
        _reply(replies, node=each.node.unique_id, status=each.status, message=each.message)
    return outcome


def _build_in_child(arguments: list[str], manifest: Any, replies: TextIO) -> int:
    """A child starts with dbt imported and the project read, and leaves no state behind."""
    if child_id := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child_id, 0)[1])
    status = 1
    try:
        from dbt.adapters.duckdb import DuckDBConnectionManager

        exit_with_parent(os.getppid())
        outcome = _invoke(arguments, manifest, replies)
        DuckDBConnectionManager.close_all_connections()
        status = 0 if outcome.success else 1
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever dbt prints is no reply
    manifest = None
    for module in ("dbt.cli.main", "dbt.task.build", "dbt_common.clients.agate_helper"):
        importlib.import_module(module)  # once, for all children

    for line in sys.stdin:
        folder, is_parsed_project, *arguments = json.loads(line)
        os.chdir(folder)
        if arguments[0] == "parse":
            outcome = _invoke(arguments, None, replies)
            manifest, status = outcome.result, 0 if outcome.success else 1
            gc.freeze()
        else:
            status = _build_in_child(arguments, manifest if is_parsed_project else None, replies)
        print(file=replies)  # ends half a reply, which a killed child may have left
        _reply(replies, exit_status=status)


if __name__ == "__main__":
    # An orphan would go on writing, without the lock, into the next run's draft.
    exit_with_parent(os.getppid())
    gc.set_threshold(200_000)  # dbt allocates much and frees little
    _serve()
    os._exit(0)  # freeing dbt's objects would take a second
