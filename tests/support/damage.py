"""Damaged and hostile GPU evidence. `python -m tests.support.damage SECONDS` fuzzes the parsers."""

import contextlib
import json
import random
import re
import sys
import time

from benchledger.core.errors import RejectedError
from benchledger.evidence.gpu_tests.reader import READER
from benchledger.reading.reader import Document
from tests.support import captures, health
from tests.support.reports import healthy_report

_FAULT = {("memory", 1): captures.FAULTY_MEMORY}
SEEDS = {
    "gpu-burn": [
        captures.burn_log("a", errors={1: 3}),
        captures.prefixed(captures.burn_log("a", gpus=3, columns=[1]), "a: "),
        captures.case("burn-cuda-order-differs.log").decode(),
        captures.case("burn-load-error-garbage-count.log").decode(),
    ],
    "nccl-tests": [
        captures.collective_log("a", "b", gpus=2, wrong=2),
        captures.case("nccl-openmpi-tags.log").decode(),
        captures.case("nccl-crash-not-judged.log").decode(),
    ],
    "nvidia-smi XML": [captures.smi_capture("a", changes={0: {"remapped_row_failure": "Yes"}})],
    "nvidia-smi text": [captures.smi_capture("a", form="text")],
    "DCGM": [
        json.dumps(captures.dcgm_diagnostic("a", version=version, errors=_FAULT), indent=1)
        for version in ("3.2.6", "3.3.9", "4.5.2")
    ],
    "kernel": [
        captures.case("acceptance/xid/dev17/dmesg.txt").decode(),
        health.kernel_log(health.xid(1, 79), health.amdgpu(2, "GPU reset begin!")),
        health.kernel_log("nvidia-nvswitch1: SXid (PCI:0000:06:00.0): 20034, Fatal", prefix="a: "),
    ],
    "NVLink": [health.nvlink_listing("a", gpus=2, links=3, inactive={1: [2]})],
    "ibstat": [health.ibstat_listing("a", 400, None)],
    "rvs": [health.rvs_log(gpus=2, fades={1: 0.5}) + each for each in ("", health.rvs_cards(2))],
    "amd-smi": [health.amd_static("a", 2), health.amd_metric(2), f"+ a\n{health.amd_bad_pages(2)}"],
    "tables": [captures.case("acceptance/dcgm-table/diag.txt").decode(), health.SMI_TABLE],
    "nccl-tests JSON": [captures.case("acceptance/nccl-json/out.json").decode()],
    "burn-in": [
        json.dumps(healthy_report("a", gpus=2) | {"overall_status": status})
        for status in ("OK", "FAILED")
    ],
}
_PIECES = [
    *("", "0", "-1", "9" * 30, "9" * 5000, "1e999", "nan", "-inf", "٣", "²", "N/A", "x" * 600),
    *("\n", "\r", " ", "-", ".", ":", '"', "<", "&", "{", "[1,0]<stdout>:", "b: ", "\\ud800"),
]
_VALUES = [None, True, -1, 0, 2.5, 10**30, 1e999, float("nan"), "", "x" * 600, "\ud800", [], [[]]]
_VALUES += [{}, {"a": 1}, [None], "0,1", "Fail", "٣"]


def read(text):
    """Without the net that makes any exception a rejection. None if it is refused or unknown."""
    with contextlib.suppress(RejectedError):
        document = Document(text.encode())
        parse = READER.claim(document) or READER.claim_rest(document)
        return parse and parse()
    return None


def damaged(chance, text):
    if text.startswith("{") and chance.random() < 0.7:
        return _with_other_values(chance, json.loads(text))
    for _ in range(chance.randint(1, 4)):
        parts = chance.choice(
            [re.split(r"(\d+)", text), re.split(r"(\s+)", text), text.splitlines(True)]
        )
        parts = parts or [""]
        at, other = chance.randrange(len(parts)), chance.randrange(len(parts))
        match chance.randrange(6):
            case 0:
                del parts[at : at + chance.choice((1, 10, 10**6))]
            case 1:
                parts.insert(at, parts[other])
            case 2:
                parts.insert(at, chance.choice(chance.choice(list(SEEDS.values()))))
            case _:
                parts[at] = chance.choice(_PIECES)
        text = "".join(parts)
    return text


def _with_other_values(chance, document):
    for _ in range(chance.randint(1, 4)):
        parent, key = chance.choice(list(_slots(document)))
        parent[key] = json.loads(json.dumps(chance.choice(_VALUES)))
    return json.dumps(document)


def _slots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from _slots(child)


def repetitive(chance, text, size):
    """A file in which one stretch repeats up to `size`: what makes a careless pattern quadratic."""
    start = chance.randrange(len(text))
    piece = text[start : start + chance.choice((1, 1, 2, 5, 12, 30, 80, 200))]
    if chance.random() < 0.5:
        piece = piece.replace("\n", " ").replace("\r", " ")
    return text[:start] + piece * (size // len(piece)) + text[start:]


def _cost_s(text):
    started = time.process_time()
    read(text)
    return time.process_time() - started


def fuzz(seconds, seed=0):
    """Raises what a parser raises, and prints inputs whose time grows faster than their size."""
    for name, texts in SEEDS.items():
        deadline, tried, steepest = time.process_time() + seconds, 0, 0
        while time.process_time() < deadline:
            tried += 1
            case, text = f"{seed} {name} {tried}", texts[tried % len(texts)]
            try:
                read(damaged(random.Random(case), text))
                if tried % 20 == 0:
                    small, large = (
                        _cost_s(repetitive(random.Random(case), text, size))
                        for size in (20_000, 160_000)
                    )
                    steepest = max(steepest, large)
                    if large > 0.2 and large > 20 * small:
                        print(f"  {case!r}: {small:.3f} s, and {large:.3f} s at 8 times the size")
            except Exception as error:
                raise AssertionError(case) from error
        print(f"{name}: {tried:,} inputs; the slowest of 160 kB took {steepest:.2f} s", flush=True)


if __name__ == "__main__":
    fuzz(*map(int, sys.argv[1:]))
