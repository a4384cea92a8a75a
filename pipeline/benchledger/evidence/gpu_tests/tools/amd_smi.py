"""Reads the JSON of `amd-smi static`, `metric`, `list` and `bad-pages`, as an inventory."""

import re
from collections.abc import Callable
from typing import Any

from benchledger.core.errors import RejectedError
from benchledger.core.limits import MAX_GPUS_PER_REPORT, MAX_RUNS_PER_FILE, check_count
from benchledger.evidence.gpu_tests.capture import json_documents, streams, text_id
from benchledger.evidence.gpu_tests.run import Reading, Run
from benchledger.evidence.gpu_tests.schema import Device, Inventory
from benchledger.evidence.gpu_tests.tool import Tool
from benchledger.reading.frames import Row
from benchledger.reading.reader import Document

_SECTIONS = {"asic", "bus", "bdf", "vram", "ecc", "pcie", "usage", "temperature", "retired"}
_OPENING = re.compile(r'"gpu": {0,9}\d{1,4},')
_SECTION = re.compile(rf'{_OPENING.pattern}\s{{0,80}}"(?:{"|".join(_SECTIONS)})": {{0,9}}[{{\["]')
# Each column, and the places where versions put it.
_DEVICE = {
    "name": ["asic.market_name"],
    "serial": ["board.product_serial", "asic.asic_serial"],
    "uuid": ["uuid"],
    "bus_id": ["bus.bdf", "bdf"],
    "pci_device_id": ["asic.device_id"],
    "vbios": ["vbios.part_number", "ifwi.part_number"],
    "power_limit_w": ["limit.socket_power", "limit.ppt0.socket_power_limit"],
    "default_power_limit_w": ["limit.max_power", "limit.ppt0.max_power_limit"],
}
_INVENTORY = {
    "memory_mib": ["vram.size", "mem_usage.total_vram"],
    "temp_c": ["temperature.hotspot"],
    "link_width": ["pcie.width"],
    "max_link_width": ["bus.max_pcie_width"],
    "pcie_replays": ["pcie.replay_count"],
    "volatile_corrected": ["ecc.total_correctable_count"],
    "volatile_uncorrected": ["ecc.total_uncorrectable_count"],
}


def _gpus(document: Any) -> list[Row]:
    """ROCm 7 wraps the list that ROCm 6 prints."""
    listed = document.get("gpu_data") if isinstance(document, dict) else document
    gpus = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    is_ours = gpus and all(type(each.get("gpu")) is int for each in gpus)
    return gpus if is_ours and not _SECTIONS.isdisjoint(gpus[0]) else []


def _value(gpu: Row, paths: list[str]) -> Any:
    """A quantity comes with its unit. Any value, or a whole section, may be `N/A`."""
    for path in paths:
        found: Any = gpu
        for key in path.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        found = found.get("value") if isinstance(found, dict) else found
        if isinstance(found, str):
            found = found.encode(errors="replace").decode()  # JSON can spell half a character
        if found not in (None, "", "N/A") and (found != "0" or "serial" not in path):
            return found
    return None


def _run(gpus: list[Row], host: str | None = None) -> Run:
    check_count(len(gpus), MAX_GPUS_PER_REPORT, "GPUs")
    if len({gpu["gpu"] for gpu in gpus}) < len(gpus):
        raise RejectedError("amd-smi lists a GPU twice; run it without --watch")
    run = Run({"report_id": text_id(ascii([host, gpus])), "tool": "amd-smi", "hostname": host})
    for gpu in gpus:
        device = {name: _value(gpu, paths) for name, paths in _DEVICE.items()}
        state = {name: _value(gpu, paths) for name, paths in _INVENTORY.items()}
        deferred = _value(gpu, ["ecc.total_deferred_count"])
        # Pages are one object or a list. Their absence is a sentence.
        state["is_retirement_pending"] = _has_pages(gpu.get("pending"))
        state["has_unrepairable_memory"] = _has_pages(gpu.get("un_res"))
        state["is_repair_pending"] = None if deferred is None else deferred not in (0, "0")
        run.add(Device, [device | {"index": gpu["gpu"], "is_tested": False}])
        run.add(Inventory, [state | {"index": gpu["gpu"], "is_lost": False}])
    run.report |= {"gpu_name": _value(gpus[0], _DEVICE["name"]), "gpu_count": len(gpus)}
    return run


def _has_pages(stated: Any) -> bool | None:
    return None if stated in (None, "N/A") else isinstance(stated, dict | list) and bool(stated)


def _claim(document: Document) -> Callable[[], Reading] | None:
    gpus = _gpus(document.json)
    return (lambda: Reading([_run(gpus)], [])) if gpus else None


def _read_in_text(text: str) -> Reading:
    runs = []
    for stream in streams(text, _OPENING):
        for document in json_documents("\n".join(line.text for line in stream.lines)):
            if gpus := _gpus(document):
                runs.append(_run(gpus, stream.host))
                check_count(len(runs), MAX_RUNS_PER_FILE, "runs")
    return Reading(runs, [])


TOOL = Tool(
    "amd-smi inventory",
    lambda text: bool(_SECTION.search(text)),
    _read_in_text,
    _claim,
    is_aside=True,
)
