"""Starts Dagster for a command, and sums up a run."""

import contextlib
import gc
import importlib
import importlib.util
import logging
import os
import shutil
import signal
import socket
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from benchledger.attention import attention
from benchledger.cli.console import progress, say
from benchledger.errors import BenchledgerError, UsageError
from benchledger.health import source_problems
from benchledger.home import HOME_VARIABLE, Home
from benchledger.ledger import Ledger
from benchledger.report.page import vega_bundle
from benchledger.settings import Settings, load_settings
from benchledger.warehouse.builds import Build, discard_draft, forget_fingerprint, published_build
from benchledger.warehouse.project import manifest_path

log = logging.getLogger(__name__)

# Named, not imported: the library does not depend on the code location.
LAUNCHER = "benchledger_assets.launch"
REJECTIONS_SHOWN = 5
# SQLite and DuckDB do not always say that their write failed for want of space.
FULL_DISK_BYTES = 20_000_000
TO_TRY = (
    "rank --model gpt-oss-120b --scenario Server",
    "gpus --host debian",
    "tables",
    "init  # then run again, to follow the public MLPerf releases",
)


def prepare(home: Home) -> Settings:
    """Refuses wrong settings and a newer ledger before anything is written."""
    settings = load_settings(home)
    Ledger(home.ledger)
    if settings.cluster and not importlib.util.find_spec("dagster_celery"):
        raise UsageError("[cluster] needs the extra `cluster`. See docs/operations.md.")
    home.inbox.mkdir(parents=True, exist_ok=True)
    os.environ[HOME_VARIABLE] = str(home.root)
    return settings


def launcher(home: Home) -> ModuleType:
    """Imports Dagster while, on the other core, dbt parses its project if it has to."""
    # A script's background jobs ignore SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(200_000)  # importing allocates much and frees little
    with ThreadPoolExecutor() as pool:
        parsed = pool.submit(manifest_path, home)
        module = importlib.import_module(LAUNCHER)
        if not parsed.done():  # time to spare; the report tries again if this fails
            pool.submit(vega_bundle, home)
        parsed.result()
    return module


def listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family)
    except OSError as error:
        cause = f"{error.strerror}".partition(" (")[0]
        raise BenchledgerError(
            f"Cannot listen on {address} port {port}: {cause}. Choose another --port."
        ) from error


def run_job(home: Home, job: str, verbose: bool) -> int:
    """Returns the exit status."""
    settings = prepare(home)
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        stack.enter_context(progress(as_lines=verbose))
        lock = home.lock("run")
        try:
            stack.enter_context(lock.acquire(timeout=0))
        except TimeoutError:
            log.info("Waiting for another run in this home")
            stack.enter_context(lock)
        # dagster-dbt copies dbt's log to standard output.
        sink = sys.stderr if verbose else stack.enter_context(Path(os.devnull).open("w"))
        stack.enter_context(contextlib.redirect_stdout(sink))
        if not verbose:
            warnings.simplefilter("ignore")
        before = published_build(home)
        if job == "rebuild":
            _forget_derived_data(home)
        failures = launcher(home).run_job(home, settings, job, verbose)

    after = published_build(home)
    is_new = after is not None and (before is None or after.built_at != before.built_at)
    if failures and shutil.disk_usage(home.root).free < FULL_DISK_BYTES:
        failures.append(f"The disk is full: free some space for {home.root}, and run again.")
    for failure in failures:
        say(failure)
    if after is None or (failures and not is_new):
        say("Nothing new was published." + " The previous warehouse stays in place." * bool(after))
        return 1
    known = before.contents.rejections if before else {}
    rejected = [text for key, text in after.contents.rejections.items() if key not in known]
    _summarise(home, settings, after, is_new, rejected, time.monotonic() - started)
    is_spoilt = job == "nightly" and (rejected or source_problems(home, settings))
    return 3 if failures or is_spoilt else 0


def _forget_derived_data(home: Home) -> None:
    """The published warehouse stays until its successor has passed its tests."""
    with home.lock("stage_mlperf"), home.lock("stage_uploads"), home.lock("build"):
        shutil.rmtree(home.staged, ignore_errors=True)
        discard_draft(home)
        shutil.rmtree(home.dbt, ignore_errors=True)
        forget_fingerprint(home)


def _summarise(
    home: Home, settings: Settings, build: Build, is_new: bool, rejected: list[str], seconds: float
) -> None:
    held = "; ".join(
        f"{label}: {count:,}" for label, count in build.contents.counts.items() if count
    )
    lines = [
        f"Published {home.warehouse} in {seconds:.0f} s."
        if is_new
        else f"Nothing changed, so {home.warehouse} was kept ({seconds:.0f} s).",
        f"{held or 'It holds no evidence yet'}.",
    ]
    if build.contents.is_sample:
        lines.append(f"This is the bundled sample: {home.root} has no settings and no uploads.")
    elif is_new:
        lines += build.changes
    needs = [f"Rejected {text}" for text in rejected[:REJECTIONS_SHOWN]]
    needs += attention(home, settings, build.contents)
    if needs:
        lines += ["", "Needs attention:", *(f"- {item}" for item in needs)]
    if home.report.exists():
        lines += ["", f"Report: {home.report}"]
    if build.contents.is_sample:
        # Under `make run`, the command is not on the PATH.
        program = "benchledger" if shutil.which("benchledger") else os.path.relpath(sys.argv[0])
        lines += ["", "Try next:", *(f"  {program} {command}" for command in TO_TRY)]
    say("\n".join(lines))
