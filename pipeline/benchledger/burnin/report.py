"""Reads the burn-in tool's JSON report. Unknown fields are ignored; absent ones are null."""

import json
from datetime import UTC, datetime
from typing import Any

import msgspec

from benchledger.burnin.schema import Device, MixedResult, Phase, Report, report_id
from benchledger.errors import RejectedError
from benchledger.limits import MAX_GPUS_PER_REPORT, check_count
from benchledger.reading.frames import Parsed, Row

KNOWN_VERSION = "1"
PHASES = ("baseline", "steady", "cooldown")


def is_burnin_report(document: Any) -> bool:
    return isinstance(document, dict) and (
        "gpus" in document or {"benchmark_profile", "overall_status"} <= document.keys()
    )


def parse_burnin_report(report: Row) -> Parsed:
    gpus = _objects(report, "gpus")
    if not gpus:
        raise RejectedError("the burn-in report lists no GPUs")
    check_count(len(gpus), MAX_GPUS_PER_REPORT, "GPUs")
    locks = {
        str(each.get("index")): each for each in _objects(_object(report, "normalization"), "gpus")
    }
    if len({str(gpu.get("index")) for gpu in gpus}) < len(gpus):
        raise RejectedError("gpus: the same index appears more than once")

    run = _run(report, gpus)
    devices, phases, mixed = [], [], []
    for gpu in gpus:
        devices.append(
            {
                **locks.get(str(gpu.get("index")), {}),
                **_object(gpu, "throttle_counters"),
                **_object(gpu, "scores"),
                **_prefixed(gpu, "ecc"),
                **gpu,
            }
        )
        phases += _phases(gpu)
        mixed += [each | {"uuid": gpu.get("uuid")} for each in _objects(gpu, "precision_results")]
    parsed = Parsed(
        "burn-in report", {Report: [run], Device: devices, Phase: phases, MixedResult: mixed}
    )
    if not run["is_known_version"]:
        parsed.warning = (
            f"unknown benchmark_version {run['benchmark_version']!s:.40}: it was read as version"
            f" {KNOWN_VERSION}, and its scores are not checked"
        )
    return parsed


def _run(report: Row, gpus: list[Row]) -> Row:
    version = report.get("benchmark_version")
    power = _object(report, "server_power")
    row = report | _object(report, "host_config")
    for section in ("normalization", "cpu_load", "cooling", "interconnect", "server_power"):
        row |= _prefixed(report, section)
    return row | {
        "report_id": report_id(msgspec.json.encode(report, order="sorted")),
        "tool": "burnin",
        "benchmark_version": None if version is None else str(version),
        "is_known_version": str(version) == KNOWN_VERSION,
        "generated_at": _utc(report.get("generated_at")),
        "gpu_name": gpus[0].get("name"),
        "gpu_count": len(gpus),
        "node_count": 1,
        # No report with a power reading has been seen, so the section is kept whole.
        "server_power_json": json.dumps(power, sort_keys=True) if power else None,
    }


def _phases(gpu: Row) -> list[Row]:
    uuid = gpu.get("uuid")
    whole_run = [
        telemetry | {"uuid": uuid, "phase": phase, "is_precision": False}
        for phase in PHASES
        if (telemetry := _object(gpu, phase))
    ]
    return whole_run + [
        {
            **_object(each, "steady"),
            **each,
            **_prefixed(each, "ecc"),
            "uuid": uuid,
            "phase": each.get("precision"),
            "is_precision": True,
        }
        for each in _objects(gpu, "precision_steady")
    ]


def _utc(text: Any) -> datetime | None:
    if text in (None, ""):
        return None
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (TypeError, ValueError, OverflowError) as error:
        raise RejectedError(f"generated_at: {text!r:.60} is not an ISO 8601 time") from error


def _object(parent: Row, key: str) -> Row:
    value = parent.get(key) or {}
    if not isinstance(value, dict):
        raise RejectedError(f"{key}: expected a JSON object")
    return value


def _objects(parent: Row, key: str) -> list[Row]:
    values = parent.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise RejectedError(f"{key}: expected a list of JSON objects")
    return values


def _prefixed(parent: Row, key: str) -> Row:
    return {f"{key}_{name}": value for name, value in _object(parent, key).items()}
