"""Storing and staging nvidia-smi captures, against reading them with ElementTree."""

import os
import shutil
import sys

from tests.benchmarks.measure import LONG_ROUNDS, in_turns, measure
from tests.benchmarks.programs import STORE_AND_STAGE
from tests.support.captures import smi_capture

CAPTURES = 1000
TARGET_RATIO = 3
READ_HASH_AND_PARSE = """
import hashlib, pathlib, sys
from xml.etree import ElementTree
for path in pathlib.Path(sys.argv[1]).iterdir():
    data = path.read_bytes()
    hashlib.sha256(data).hexdigest()
    ElementTree.fromstring(data)
"""


def unread_xml():
    """Brings a GPU to the size of a real H100's: 300 values, and 200 supported clocks."""
    values = "".join(f"\t\t\t<other_value_{n}>N/A</other_value_{n}>\n" for n in range(200))
    clock = "\t\t\t\t<supported_graphics_clock>{} MHz</supported_graphics_clock>\n"
    clocks = "".join(clock.format(1980 - 7 * step) for step in range(220))
    return (
        f"\t\t<other>\n{values}\t\t</other>\n\t\t<supported_clocks>\n{clocks}</supported_clocks>\n"
    )


def run(folder, rounds=LONG_ROUNDS):
    """The work's name and cost, the baseline's name and cost, and the target for their ratio."""
    files, home, bulk = folder / "captures", folder / "captures home", unread_xml()
    files.mkdir(parents=True, exist_ok=True)
    for number in range(CAPTURES):
        (files / f"{number:04}.xml").write_text(smi_capture(f"node{number}", gpus=8, bulk=bulk))

    def store_and_stage():
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(files, home / "inbox")
        os.sync()
        return measure(sys.executable, "-c", STORE_AND_STAGE, env={"BENCHLEDGER_HOME": str(home)})

    cost, baseline = in_turns(
        rounds, store_and_stage, lambda: measure(sys.executable, "-c", READ_HASH_AND_PARSE, files)
    )
    work = f"Storing and staging {CAPTURES:,} nvidia-smi captures"
    return work, cost, "reading, hashing, ElementTree", baseline, TARGET_RATIO
