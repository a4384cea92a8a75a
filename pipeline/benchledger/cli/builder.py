"""The warm process of `serve --publish`, which runs the job once for each line of its input.

A line lists the uploads whose senders wait. It is answered with their verdicts, or null, as soon
as the warehouse is published. An empty line says that the process is ready for the next.
"""

import gc
import os
import sys
import warnings
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

import msgspec

from benchledger.answers.accepting.verdicts import verdicts
from benchledger.cli.console import say
from benchledger.cli.startup import launcher, prepare
from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.processes import exit_with_parent
from benchledger.ingest.uploads.sending import Subject
from benchledger.warehouse.project import dbt, target_dir
from benchledger.warehouse.published import open_warehouse

JOB = "publish_uploads"


def _build(home: Home, launch: ModuleType, uploads: list[list[Subject]], replies: BinaryIO) -> None:
    is_answered = False

    def answer(is_published: bool = True) -> None:
        nonlocal is_answered
        if is_answered:
            return
        is_answered, found = True, None
        try:
            if is_published and uploads:
                with open_warehouse(home) as warehouse:
                    found = verdicts(warehouse, uploads)
        except BenchledgerError as error:  # such as a user's lock, which must not fail the run
            say(str(error))
        finally:
            replies.write(msgspec.json.encode(found) + b"\n")
            replies.flush()

    with home.lock("run"):
        failures = launch.run_job(home, prepare(home), JOB, verbose=False, on_published=answer)
    for failure in failures:
        say(failure)
    answer(not failures)  # a cluster publishes in another process


def _serve(home: Home, replies: BinaryIO) -> None:
    prepare(home)
    if target_dir(home).exists():
        dbt().start_parsing(home, target_dir(home))
    launch = launcher(home)
    launch.warm_up(JOB)
    dbt().finish_parsing()
    gc.freeze()
    while True:
        gc.collect()
        replies.write(b"\n")
        replies.flush()
        if not (line := sys.stdin.buffer.readline()):
            return
        _build(home, launch, msgspec.json.decode(line, type=list[list[Subject]]), replies)


if __name__ == "__main__":
    exit_with_parent(os.getppid())
    warnings.simplefilter("ignore")
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints is no reply
    try:
        _serve(Home(Path(sys.argv[1])), output)
    except (BenchledgerError, OSError) as error:
        say(str(error))
    except KeyboardInterrupt:
        pass
    os._exit(0)  # freeing Dagster's objects would take a second
