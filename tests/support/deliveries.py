"""Made-up servers, each with a history and the answer that it must get. They share one home."""

import copy
import json
import random
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from benchledger.core.ledger import ID_LENGTH, Ledger, Retraction, Upload, utc_now
from tests.support.fleet import gpu_burn_log
from tests.support.reports import healthy_report, slow_down

A100 = "NVIDIA A100-SXM4-80GB"
HEALTHY_SERVERS = 100
ORDER_COLUMNS = "order_name,host,accelerator,gpus,vendor,min_busbw_gb_per_s,min_share_of_peak_pct"


@dataclass(frozen=True)
class File:
    """An upload that needs more than its content."""

    content: object
    host: str | None = None
    is_retracted: bool = False
    joins_batch: bool = False
    """It came in one `add` with the file before it."""
    tested_at: datetime | None = None


def report(host, day=1, *, gpus=8, keep=None, renumber=False, in_fleet=False, **fields):
    """Unless it is `in_fleet`, its profile is its own, so that no other server is a yardstick."""
    made = healthy_report(host, gpus=gpus, day=day, noise=0)
    if not in_fleet:
        made["benchmark_profile"] = host
    if keep is not None:
        made["gpus"] = [made["gpus"][index] for index in keep]
        for index, gpu in enumerate(made["gpus"] if renumber else ()):
            gpu["index"] = index
        made["interconnect"]["selected_gpu_indices"] = [gpu["index"] for gpu in made["gpus"]]
    return made | fields


def changed(made, *indices, speed=None, **fields):
    """The report, with other fields or another speed on some GPUs or, without indices, on all."""
    for gpu in made["gpus"]:
        if not indices or gpu["index"] in indices:
            for name, value in fields.items():
                gpu[name] = gpu[name] | value if isinstance(value, dict) else value
            if speed is not None:
                slow_down(gpu, speed)
    return made


def linked(made, busbw_gb_per_s):
    made["interconnect"] |= {"max_busbw_gbps": busbw_gb_per_s, "avg_busbw_gbps": busbw_gb_per_s}
    return made


def burn(host, gpus=8, verdicts=None, **options):
    uuids = [f"GPU-{host}-{index}" for index in range(gpus)]
    return File(gpu_burn_log(uuids, verdicts or ["OK"] * gpus, **options), host)


def order(host, gpus=8, chip="H100 SXM", busbw="", share="", name="po-mixed"):
    return f"{ORDER_COLUMNS}\n{name},{host},{chip},{gpus},Acme,{busbw},{share}\n"


def from_now(**shift):
    return (datetime.now(UTC) + timedelta(**shift)).isoformat()


def fill(site, files):
    """Stores files as `add` and the inbox do, without a process for each."""
    ledger, entries, batch = Ledger(site.ledger), [], None
    for number, file in enumerate(files):
        file = file if isinstance(file, File) else File(file)
        text = file.content if isinstance(file.content, str) else json.dumps(file.content)
        digest = ledger.store(text.encode())
        batch = batch if file.joins_batch else uuid.uuid4().hex
        facts = {"tested_at": file.tested_at, "batch": batch, "at": utc_now()}
        entries.append(Upload(digest, f"file{number}", "add", file.host, **facts))
        if file.is_retracted:
            entries.append(Retraction(digest[:ID_LENGTH], "a mistake", at=utc_now()))
    ledger.append(entries)


def healthy_fleet():
    """Each is tested twice, with 1% noise on its rates and on its all-reduce."""
    chance = random.Random(0)
    hosts = [f"healthy{number:03}" for number in range(HEALTHY_SERVERS)]
    return [
        ORDER_COLUMNS + "".join(f"\npo-healthy,{host},H100,8,Acme,450,50" for host in hosts),
        *(
            linked(healthy_report(host, day=day), chance.gauss(475, 4.75))
            for host in hosts
            for day in (1, 2)
        ),
    ]


def without(made, *path):
    """A copy of the report that lacks one member."""
    parent = made = copy.deepcopy(made)
    for step in path[:-1]:
        parent = parent[step]
    del parent[path[-1]]
    return made
