"""Reads the events of a run's log, and of a power log."""

import json
import re
from collections import defaultdict
from typing import Annotated, Any

import msgspec

from benchledger.evidence.training.schema import Evaluation, PowerLog, RunLog
from benchledger.reading.frames import Parsed

_MARKER = b":::MLLOG "
_EVENT = re.compile(rb"%b([^\r\n]*)" % _MARKER)
_KEYS_READ = ("init_", "run_", "eval_accuracy", "power_", "interconnect_power", "conversion_eff")
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]*[A-Za-z]")


class _Event(msgspec.Struct, gc=False):
    key: str
    time_ms: Annotated[float, msgspec.Meta(ge=0, lt=1e14)]
    value: Any = None
    metadata: Any = None

    def about(self, name: str) -> Any:
        return self.metadata.get(name) if isinstance(self.metadata, dict) else None


_decode = msgspec.json.Decoder(_Event).decode


def _events(data: bytes) -> tuple[dict[str, list[_Event]], int]:
    """The events by their key, and how many are broken. One broken event fails its run."""
    events, broken = defaultdict(list), 0
    for text in _EVENT.findall(data):
        try:
            event = _decode(text)
        except (ValueError, RecursionError):
            # As MLCommons reads it: a line's last event, in Latin-1, and with NaN allowed.
            plain = _COLOUR_CODE.sub(b"", text.rpartition(_MARKER)[2]).decode("latin-1")
            try:
                event = msgspec.convert(json.loads(plain), _Event)
            except (ValueError, RecursionError):
                broken += 1
                continue
        if event.key.startswith(_KEYS_READ):
            events[event.key].append(event)
    return events, broken


def _number(value: Any) -> float | None:
    return value if type(value) in (int, float) and abs(value) < 1e18 else None


def _text(value: Any) -> str | None:
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def parse_run_log(data: bytes) -> Parsed:
    events, broken = _events(data)
    times = {
        key: {event.time_ms for event in events[key]}
        for key in ("init_start", "init_stop", "run_start", "run_stop")
    }
    run = {
        "init_start_ms": min(times["init_start"], default=None),
        "init_stop_ms": max(times["init_stop"], default=None),
        "run_start_ms": min(times["run_start"], default=None),
        "run_stop_ms": max(times["run_stop"], default=None),
        "has_several_runs": len(times["run_start"]) > 1 or len(times["run_stop"]) > 1,
        "stated_status": next((_text(each.about("status")) for each in events["run_stop"]), None),
        "broken_events": broken,
    }
    evaluations = [
        {
            "value": each.value,
            "metric": _text(each.about("metric")),
            "samples_count": _number(each.about("samples_count")),
        }
        for each in events["eval_accuracy"]
        if _number(each.value) is not None
    ]
    return Parsed("training log", {RunLog: [run], Evaluation: evaluations})


def parse_power_log(data: bytes) -> Parsed:
    events, _ = _events(data)

    def last_value(key: str) -> Any:
        return events[key][-1].value if events[key] else None

    row = {
        "mean_power_w": _mean_power_w(events),
        "estimated_power_w": last_value("interconnect_power_est"),
        "conversion_eff": last_value("conversion_eff"),
    }
    return Parsed("power log", {PowerLog: [row]})


def _mean_power_w(events: dict[str, list[_Event]]) -> float | None:
    """Each reading holds for the time since the one before it."""
    start_ms, stop_ms = (
        min((each.time_ms for each in events[f"power_measurement_{end}"]), default=None)
        for end in ("start", "stop")
    )
    if start_ms is None or stop_ms is None:
        return None
    watt_ms, previous_ms = 0.0, start_ms
    for reading in sorted(events["power_reading"], key=lambda each: each.time_ms):
        if start_ms <= reading.time_ms <= stop_ms and _number(reading.value) is not None:
            watt_ms += reading.value * (reading.time_ms - previous_ms)
            previous_ms = reading.time_ms
    return watt_ms / (stop_ms - start_ms) if watt_ms else None
