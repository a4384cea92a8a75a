"""Reads the burn-in tool's JSON report. Unknown fields are ignored; absent ones are null."""

import functools
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec

from benchledger.core.errors import RejectedError
from benchledger.core.limits import (
    MAX_COUNT,
    MAX_GPUS_PER_REPORT,
    MAX_ROWS,
    MAX_TEXT_CHARACTERS,
    check_count,
)
from benchledger.evidence.gpu_tests.run import Reading, Run, hosts_of
from benchledger.evidence.gpu_tests.schema import Device, MixedResult, Phase, report_id
from benchledger.evidence.gpu_tests.tool import Tool, refusal
from benchledger.reading.frames import Row, columns_of
from benchledger.reading.reader import Document

KNOWN_VERSION = "1"
PHASES = ("baseline", "steady", "cooldown")
_SECTIONS = ("normalization", "cpu_load", "cooling", "interconnect", "server_power")
# Keys that other JSON with a list of `gpus`, such as gpustat's, does not have.
_REPORT_MARKS = {"benchmark_version", "benchmark_profile", "overall_status", *_SECTIONS}
_GPU_MARKS = {"precision_steady", "precision_results", "throttle_counters", "steady"}
# Columns that the tool does not write. A report's own field of such a name means something else.
_FOREIGN = dict.fromkeys(
    ("tool_error", "matrix_size", "tested_gpus", "load_s", "pci_device_id", "peak_precision")
)
_HOSTNAME = re.compile(r'"hostname"\s*:\s*"([^"\\]{1,253})"')
_QUOTED_MARK = re.compile(r'"(?:benchmark_profile|overall_status|ramp_run_id)"|"gpus"\s*:\s*\[')


def _claim(document: Document) -> Callable[[], Reading] | None:
    if is_burnin_report(document.json):
        return functools.partial(_read, document.json)
    if document.json_error and (hosts := _hosts_of_broken_report(document.text)) is not None:
        return refusal(str(document.json_error), hosts)
    return None


def is_burnin_report(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    if {"benchmark_profile", "overall_status"} <= document.keys():
        return True
    gpus = document.get("gpus")
    return isinstance(gpus, list) and (
        not _REPORT_MARKS.isdisjoint(document) or any(map(_is_tested_gpu, gpus))
    )


def _is_tested_gpu(gpu: Any) -> bool:
    if not isinstance(gpu, dict):
        return False
    has_identity = {"index", "uuid"} <= gpu.keys()
    is_plain = gpu.keys() <= {*columns_of(Device), "ecc", "scores", *PHASES}
    return (
        not _GPU_MARKS.isdisjoint(gpu)
        or (has_identity and (is_plain or "status" in gpu))
        or (is_plain and {"index", "status"} <= gpu.keys())
    )


def _hosts_of_broken_report(text: str) -> list[str] | None:
    """The host that the text of an invalid or truncated report names. None if it is no report."""
    has_marks = _QUOTED_MARK.search(text) or ('"benchmark_version"' in text and "hostname" in text)
    return _HOSTNAME.findall(text)[:1] if has_marks else None


def _read(report: Row) -> Reading:
    """A fault in the report's structure refuses it, unless that would lose a failure."""
    hosts = hosts_of([Run(report)])
    try:
        reader = _Reader(report)
    except RejectedError as error:
        raise RejectedError(str(error), hosts=hosts) from error
    if reader.faults and not reader.states_failure():
        raise RejectedError(reader.faults[0], hosts=hosts)
    notes = [f"read only because it states a failure ({fault})" for fault in reader.faults[:1]]
    if not reader.run.report["is_known_version"]:
        notes.append(
            f"unknown benchmark_version {reader.run.report['benchmark_version']!s:.40}: it was"
            f" read as version {KNOWN_VERSION}, and its scores are not checked"
        )
    return Reading([reader.run], notes)


class _Reader:
    """Reads all that can be read, and notes the faults of structure on the way."""

    def __init__(self, report: Row) -> None:
        self.run = Run({}, has_extra_keys=True)
        self.faults: list[str] = []
        self._listed = 0
        gpus = self._objects(report, "gpus")
        check_count(len(gpus), MAX_GPUS_PER_REPORT, "GPUs")
        if not gpus:
            self.faults.append("the burn-in report lists no GPUs")
        self.run.report = self._report(report, gpus)
        settings = self._objects(self._object(report, "normalization"), "gpus")
        locks = {str(each.get("index")): each for each in settings}
        devices, phases, mixed = [], [], []
        for gpu, key in zip(gpus, self._keys(gpus), strict=True):
            devices.append(
                {
                    **locks.get(str(gpu.get("index")), {}),
                    **self._object(gpu, "throttle_counters"),
                    **self._object(gpu, "scores"),
                    **self._prefixed(gpu, "ecc"),
                    **gpu,
                    **key,
                    **_FOREIGN,
                    "is_tested": True,
                }
            )
            phases += self._named(self._phases(gpu, key), "phase", "precision")
            kernels = self._objects(gpu, "precision_results")
            mixed += self._named([each | key for each in kernels], "name", "kernel name")
        for model, rows in ((Device, devices), (Phase, phases), (MixedResult, mixed)):
            self.run.add(model, rows)
        self._time_the_load()

    def _time_the_load(self) -> None:
        """From the checked rows, so that an implausible duration is no length."""
        steady = (row for row in self.run.rows[Phase] if row["phase"] == "steady")
        lengths = {row["index"]: row.get("duration_sec") for row in steady}
        for device in self.run.rows[Device]:
            device["load_s"] = lengths.get(device["index"])
        known = [each for each in lengths.values() if each is not None]
        self.run.report["load_s"] = max(known, default=None)

    def states_failure(self) -> bool:
        rows = [*self.run.rows[Device], *self.run.rows[Phase]]
        statuses = [self.run.report.get("overall_status"), *(row.get("status") for row in rows)]
        return (
            any(str(each).upper() not in ("OK", "PASS", "PASSED") for each in statuses if each)
            or any(row.get("ecc_uncorrected") or row.get("compute_errors") for row in rows)
            or bool(re.search("(?i)fail|error", str(self.run.report.get("interconnect_status"))))
        )

    def _report(self, report: Row, gpus: list[Row]) -> Row:
        version = report.get("benchmark_version")
        power = self._object(report, "server_power")
        row = report | self._object(report, "host_config")
        for section in _SECTIONS:
            row |= self._prefixed(report, section)
        selected = "interconnect_selected_gpu_indices"
        if not _are_indices(row.get(selected) or []):
            self.faults.append(
                f"interconnect.selected_gpu_indices: {row.pop(selected)!r:.60} is not a list of"
                " GPU indices"
            )
        generated_at, is_local_time = self._time(report.get("generated_at"))
        # No report with a power reading has been seen, so the section is kept whole.
        kept_power = msgspec.json.decode(msgspec.json.encode(power))  # NaN becomes null
        return {
            **row,
            **_FOREIGN,
            "report_id": report_id(msgspec.json.encode(report, order="sorted")),
            "tool": "burnin",
            "is_load_test": True,
            "checks_values": bool(row.get("interconnect_status")),
            "hostname": report.get("hostname"),
            "benchmark_version": None if version is None else str(version),
            "is_known_version": str(version) == KNOWN_VERSION,
            "generated_at": generated_at,
            "is_local_time": is_local_time,
            "gpu_name": gpus[0].get("name") if gpus else None,
            "gpu_count": len(gpus) or None,
            "node_count": 1,
            "server_power_json": json.dumps(kept_power, sort_keys=True) if power else None,
        }

    def _keys(self, gpus: list[Row]) -> list[Row]:
        """What ties a GPU's rows together: its index or, if the indices are unusable, its place."""
        indices = [gpu.get("index") for gpu in gpus]
        is_known = False
        if not _are_indices(indices):
            self.faults.append("gpus: each needs an index, a whole number from 0")
        elif len(set(map(float, indices))) < len(gpus):  # type: ignore[arg-type]
            self.faults.append("gpus: the same index appears more than once")
        else:
            is_known = True
        return [
            {
                "index": int(float(gpu["index"])) if is_known else place,
                "is_index_known": is_known,
                "uuid": gpu.get("uuid"),
            }
            for place, gpu in enumerate(gpus)
        ]

    def _phases(self, gpu: Row, key: Row) -> list[Row]:
        whole_run = [
            {**telemetry, **key, **_FOREIGN, "phase": phase, "is_precision": False}
            for phase in PHASES
            if (telemetry := self._object(gpu, phase))
        ]
        return whole_run + [
            {
                **self._object(each, "steady"),
                **each,
                **self._prefixed(each, "ecc"),
                **key,
                "phase": each.get("precision"),
                "is_precision": True,
                # The tool's fp32 runs on tensor cores.
                "peak_precision": "tf32" if str(each.get("precision")).lower() == "fp32" else None,
            }
            for each in self._objects(gpu, "precision_steady")
        ]

    def _named(self, rows: list[Row], key: str, what: str) -> list[Row]:
        """Gives each row a name of its own, so that none is lost with the errors that it holds."""
        names: set[str] = set()
        for place, row in enumerate(rows):
            name = row.get(key)
            is_usable = isinstance(name, str) and name.strip() and len(name) <= MAX_TEXT_CHARACTERS
            if not is_usable or name in names:
                problem = "appears more than once" if is_usable else "is missing or no name"
                self.faults.append(f"gpus: the {what} {name!r:.40} {problem}")
                row[key] = f"unnamed {self.run.report['report_id']} {place}"
            names.add(row[key])
        return rows

    def _time(self, text: Any) -> tuple[datetime | None, bool | None]:
        if text in (None, ""):
            return None, None
        try:
            moment = datetime.fromisoformat(text)
            if moment.tzinfo is None:
                return moment, True
            return moment.astimezone(UTC).replace(tzinfo=None), False
        except (TypeError, ValueError, OverflowError):
            self.run.drop("generated_at", text)
            return None, None

    def _object(self, parent: Row, key: str) -> Row:
        value = parent.get(key) or {}
        if isinstance(value, dict):
            return value
        self.faults.append(f"{key}: expected a JSON object")
        return {}

    def _objects(self, parent: Row, key: str) -> list[Row]:
        values = parent.get(key) or []
        items = values if isinstance(values, list) else [None]
        self._listed += len(items)
        check_count(self._listed, MAX_ROWS, "GPUs, phases and kernels")
        objects = [each for each in items if isinstance(each, dict)]
        if len(objects) < len(items):
            self.faults.append(f"{key}: expected a list of JSON objects")
        return objects

    def _prefixed(self, parent: Row, key: str) -> Row:
        return {f"{key}_{name}": value for name, value in self._object(parent, key).items()}


def _are_indices(values: Any) -> bool:
    try:
        indices = msgspec.convert(values, list[int], strict=False)
    except msgspec.ValidationError:
        return False
    return all(0 <= index <= MAX_COUNT for index in indices)


TOOL = Tool("burn-in report", claim_json=_claim, id_rank=1)
