"""A tool is found by its module alone."""

import sys

import pytest

from benchledger.core.files import sha256
from benchledger.evidence.gpu_tests import tools
from benchledger.evidence.gpu_tests.schema import Device, Phase, Report
from benchledger.evidence.gpu_tests.tool import all_tools
from benchledger.ingest.uploads.recognise import parse_upload
from benchledger.reading.frames import Rejection, read_batch
from tests.library.test_gpu_logs import refusal, values
from tests.support.captures import H100, burn_log, collective_log
from tests.support.needs import manual_files

TOY = dict(manual_files())["pipeline/benchledger/evidence/gpu_tests/tools/toy_burn.py"]
LOG = "".join(f"toy-burn GPU {n} {H100} GPU-a{n}: 5{n}.0 TFLOPS for 300 s\n" for n in range(2))


@pytest.fixture
def add_toy(tmp_path, monkeypatch):
    def add():
        (tmp_path / "a_toy.py").write_text(TOY)
        monkeypatch.setattr(tools, "__path__", [*tools.__path__, str(tmp_path)])
        all_tools.cache_clear()

    yield add
    all_tools.cache_clear()
    sys.modules.pop(f"{tools.__name__}.a_toy", None)


def test_a_new_module_is_a_new_tool(add_toy):
    add_toy()
    frames = read_batch([(sha256(LOG.encode()), LOG.encode(), parse_upload)])
    assert frames[Rejection].is_empty()
    assert frames[Report].select("tool", "gpu_count", "load_s").rows() == [("toy-burn", 2, 300)]
    assert frames[Device].select("uuid", "load_s").rows() == [("GPU-a0", 300), ("GPU-a1", 300)]
    assert frames[Phase]["teraops_per_sec"].to_list() == [50, 51]
    assert "toy-burn log holds no result" in str(refusal("toy-burn GPU on fire\n"))


@pytest.mark.parametrize(
    "others",
    [
        burn_log("a") + collective_log("a"),
        collective_log("a"),
        "Unable to determine the device handle for GPU2: Unknown Error\n",
    ],
    ids=["two tools", "one tool", "lost GPU"],
)
def test_a_new_tool_changes_no_id(add_toy, others):
    before = values(LOG + others, Report, "report_id")
    add_toy()
    *after, toy = values(LOG + others, Report, "report_id")
    assert after == before
    assert toy not in before
