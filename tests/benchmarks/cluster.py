"""The kit's archives of a large delivery, and one huge kernel log."""

import os
import random
import shutil
import sys
import time

from benchledger.core.files import sha256
from benchledger.evidence.gpu_tests.schema import KernelError, Report
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.inbox import SETTLE_S
from benchledger.ingest.uploads.recognise import parse_upload
from tests.benchmarks.captures import unread_xml
from tests.benchmarks.measure import LONG_ROUNDS, Cost, in_turns, measure
from tests.benchmarks.programs import STORE_AND_STAGE
from tests.support import health
from tests.support.archives import packed
from tests.support.captures import smi_capture
from tests.support.homes import Site, as_bytes
from tests.support.stand_ins import nvidia_outputs

SERVERS = 1000
LOG_BYTES = 200_000_000
TARGET_RATIO = 3
UNPACK_HASH_AND_PARSE = """
import hashlib, pathlib, sys, tarfile
from xml.etree import ElementTree
for path in pathlib.Path(sys.argv[1]).iterdir():
    with tarfile.open(path) as archive:
        for member in archive:
            data = archive.extractfile(member).read()
            hashlib.sha256(data).hexdigest()
            if b"<?xml" in data[:200]:
                ElementTree.fromstring(data[data.index(b"<?xml") :])
"""


def _chatter(lines):
    chance = random.Random(0)
    forms = (
        "pci 0000:{0:02x}:00.0: BAR 0 [mem 0x{1:x}-0x{1:x}fff 64bit pref]: assigned",
        'audit: type=1400 audit({1}.{0}): apparmor="STATUS" operation="profile_load" pid={1}',
        "mlx5_core 0000:{0:02x}:00.0: Port module event: module {0}, Cable plugged",
        "docker0: port {0}(veth{1:x}) entered forwarding state",
    )
    return [
        chance.choice(forms).format(chance.randrange(256), chance.randrange(2**30))
        for _ in range(lines)
    ]


def archives(folder):
    """Each holds the seven outputs of a healthy server, with a real one's bulk."""
    files, site = folder / "archives", Site(folder / "archives home")
    files.mkdir(parents=True)
    bulk, boot = unread_xml(), health.kernel_log(*_chatter(1500))
    for host in (f"node{number:04}" for number in range(SERVERS)):
        outputs = nvidia_outputs(host) | {"dmesg": boot}
        outputs["nvidia-smi -q"] = smi_capture(host, gpus=8, bulk=bulk)
        heading = f"# benchledger kit on {host} at 2026-03-05T10:00:00Z\n"
        tree = {
            f"hosts/{host}/{command}.log": f"{heading}+ {command}\n".encode() + as_bytes(output)
            for command, output in outputs.items()
        }
        (files / f"{host}.tar.gz").write_bytes(packed(tree))

    def store_and_stage():
        shutil.rmtree(site.root, ignore_errors=True)
        shutil.copytree(files, site.inbox)
        os.sync()
        time.sleep(SETTLE_S)  # or the inbox would wait for the files
        environment = {"BENCHLEDGER_HOME": str(site.root)}
        return measure(sys.executable, "-c", STORE_AND_STAGE, env=environment)

    cost, baseline = in_turns(
        LONG_ROUNDS,
        store_and_stage,
        lambda: measure(sys.executable, "-c", UNPACK_HASH_AND_PARSE, files),
    )
    assert Store(site, "gpu_tests").read(Report).height == 7 * SERVERS
    work = f"Storing and staging {SERVERS:,} servers' archives"
    return work, cost, "unpacking, hashing, ElementTree", baseline, TARGET_RATIO


def kernel_log(folder):
    path, part = folder / "kernel.log", health.kernel_log(*_chatter(10_000))
    path.write_text(part * (LOG_BYTES // len(part)) + health.kernel_log(health.xid(3, 79)))

    def timed(parse):
        started = time.perf_counter()
        data = path.read_bytes()
        sha256(data)
        parse(data)
        return Cost(time.perf_counter() - started, 0, float("nan"))

    def ours(data):
        assert [row["code"] for row in parse_upload(data).rows[KernelError]] == ["Xid 79"]

    cost, baseline = in_turns(3, lambda: timed(ours), lambda: timed(len))
    return "Reading a kernel log of 200 MB", cost, "reading and hashing it", baseline, TARGET_RATIO
