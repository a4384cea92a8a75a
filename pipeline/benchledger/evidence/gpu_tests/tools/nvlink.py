"""Reads `nvidia-smi nvlink -s`: which links of each GPU are up, and how fast."""

import re

from benchledger.core.limits import MAX_GPUS_PER_REPORT, MAX_RUNS_PER_FILE, check_count
from benchledger.evidence.gpu_tests.capture import streams, text_id
from benchledger.evidence.gpu_tests.run import Reading, Run
from benchledger.evidence.gpu_tests.schema import Device, NvLinks
from benchledger.evidence.gpu_tests.tool import Tool
from benchledger.reading.frames import Row

_GPU = re.compile(r"GPU (\d{1,4}): (.{1,200}?) \(UUID: ([^)]{0,100})\)")
_LINK = re.compile(r"Link (\d{1,3}): (?:<inactive>|(\d{1,6}(?:[.,]\d{1,6})?) GB/s)")
_NONE_UP = re.compile(r"(?i)all links are inactive|does not have or support nvlink")
_SIGNS = ("all links are in", "not have or support Nv", "not have or support NV")


def _claims(text: str) -> bool:
    return bool(_LINK.search(text)) or any(sign in text for sign in _SIGNS)


def read_nvlink(text: str) -> Reading:
    runs = []
    for stream in streams(text, _GPU):
        # Other tools list GPUs in the same way, so only one with a link's line below it counts.
        listings: list[dict[int, Row]] = []
        heading = None
        gpu: Row | None = None
        for line in stream.lines:
            if found := _GPU.search(line.text):
                heading, gpu = found, None
            elif heading and ((link := _LINK.search(line.text)) or _NONE_UP.search(line.text)):
                if gpu is None:
                    index = int(heading[1])
                    listings += [{}] if not listings or index in listings[-1] else []
                    gpu = {"name": heading[2], "uuid": heading[3], "rates": [], "down": []}
                    listings[-1][index] = gpu
                    check_count(len(listings[-1]), MAX_GPUS_PER_REPORT, "GPUs")
                    check_count(len(listings), MAX_RUNS_PER_FILE, "runs")
                if link and link[2]:
                    gpu["rates"].append(float(link[2].replace(",", ".")))
                elif link:
                    gpu["down"].append(link[1])
        runs += [_run(stream.host, gpus) for gpus in listings]
    return Reading(runs, [])


def _run(host: str | None, gpus: dict[int, Row]) -> Run:
    run = Run({"report_id": text_id(repr([host, gpus])), "tool": "nvlink", "hostname": host})
    run.report |= {"gpu_name": next(iter(gpus.values()))["name"], "gpu_count": len(gpus)}
    for index, gpu in gpus.items():
        identity = {"index": index, "name": gpu["name"], "uuid": gpu["uuid"]}
        run.add(Device, [identity | {"is_tested": False}])
        links = {"active_links": len(gpu["rates"]), "inactive_links": gpu["down"]}
        slowest = {"slowest_gb_per_s": min(gpu["rates"], default=None)}
        run.add(NvLinks, [{"index": index} | links | slowest])
    return run


TOOL = Tool("NVLink listing", _claims, read_nvlink, is_aside=True)
