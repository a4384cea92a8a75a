"""dbt in a process of its own, which imports it and reads the project once for all builds."""

import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home

log = logging.getLogger(__name__)
LAUNCHER = ("-P", "-m", "benchledger.warehouse.launcher")
QUIET = ("--log-level", "none", "--log-level-file", "none", "--no-use-colors")
PROGRESS_EVERY_NODES = 110
OUT_OF_MEMORY = "Out of Memory"
_FAULTS_OF_THE_MACHINE = ("IO Error", OUT_OF_MEMORY)


@dataclass
class Invocation:
    statuses: dict[str, str] = field(default_factory=dict)
    """Of each node that ran, by its unique id, in the order of dependency."""
    messages: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    blames_a_node: bool = False
    """dbt ended by itself and named a node that failed, for no lack of disk or memory."""


class DbtProcess:
    def __init__(self, project_dir: Path, environment: Mapping[str, str]) -> None:
        self._project_dir, self._environment = project_dir, environment
        # A file, as a full pipe would block it.
        self._printed = tempfile.TemporaryFile("a+", errors="replace")  # noqa: SIM115
        self._process: subprocess.Popen[str] | None = None
        self._is_parsing = self._has_parsed = False

    def start_parsing(self, home: Home, target: Path, write_manifest: bool = False) -> None:
        """Returns at once, so that the caller can import Dagster on the other core."""
        if write_manifest or not (self._is_running and (self._is_parsing or self._has_parsed)):
            self.finish_parsing()
            self._send(
                home, target, ["parse", "--write-json" if write_manifest else "--no-write-json"]
            )
            self._is_parsing = True

    def finish_parsing(self) -> None:
        if self._is_parsing:
            self._is_parsing = False
            if error := self._receive().error:
                raise BenchledgerError(f"dbt could not read {self._project_dir}: {error}")
            self._has_parsed = True

    def invoke(self, home: Home, target: Path, arguments: Sequence[str]) -> Invocation:
        self.start_parsing(home, target)
        self.finish_parsing()
        self._send(home, target, [*arguments, "--no-write-json"])
        return self._receive()

    def invoke_own(self, home: Home, project_dir: Path, arguments: Sequence[str]) -> Invocation:
        """On another project, which the child reads by itself."""
        self.finish_parsing()
        # The static parser's threads do not outlive a fork, and it would wait for them for ever.
        flags = ["--no-partial-parse", "--no-static-parser"]
        self._send(home, project_dir / "target", [*arguments, *flags], project_dir)
        return self._receive()

    @property
    def _is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _send(
        self, home: Home, target: Path, arguments: list[str], other_project: Path | None = None
    ) -> None:
        if self._process is None or not self._is_running:
            self._has_parsed = False
            self._process = subprocess.Popen(
                [sys.executable, *LAUNCHER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._printed,
                env={**os.environ, **self._environment},
                text=True,
            )
        project_dir = other_project or self._project_dir
        places = ["--project-dir", project_dir, "--profiles-dir", project_dir]
        places += ["--target-path", target, "--log-path", target]
        request = [home.root, other_project is None, *arguments, *places, *QUIET]
        print(json.dumps(request, default=str), file=self._process.stdin, flush=True)

    def _receive(self) -> Invocation:
        assert self._process and self._process.stdout  # noqa: PT018
        invocation, errors, finished = Invocation(), [], 0
        try:
            for reply in map(_decode, self._process.stdout):
                if "exit_status" in reply:
                    status = reply["exit_status"]
                    break
                if "node" in reply:
                    invocation.statuses[reply["node"]] = reply["status"]
                    invocation.messages[reply["node"]] = reply["message"] or ""
                    continue
                log.debug("%s", reply["text"])
                if reply["level"] == "error":
                    errors.append(reply["text"].strip())
                elif reply["event"] in ("LogModelResult", "LogTestResult"):
                    finished += 1
                    if finished % PROGRESS_EVERY_NODES == 0:
                        log.info("Building and testing the marts: %d steps done", finished)
            else:
                status = self._process.wait()
        except BaseException:  # an interrupted build must not go on
            self._process.kill()
            self._process.wait()
            raise
        self._printed.seek(0)
        if printed := self._printed.read().strip():
            log.debug("%s", printed)
        self._printed.truncate(0)
        if status < 0:
            invocation.error = f"it was killed by signal {-status}"
        elif status:
            said = "\n".join(errors)
            invocation.error = said[:2000] or printed[-2000:] or f"it ended with status {status}"
            has_failed_node = not {"error", "fail"}.isdisjoint(invocation.statuses.values())
            invocation.blames_a_node = (
                self._is_running
                and has_failed_node
                and not any(fault in said for fault in _FAULTS_OF_THE_MACHINE)
            )
        return invocation


def _decode(line: str) -> dict[str, Any]:
    try:
        reply: dict[str, Any] = json.loads(line)
    except ValueError:  # a killed process left half a reply
        reply = {"level": "", "event": "", "text": line}
    return reply
