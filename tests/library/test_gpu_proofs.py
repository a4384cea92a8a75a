"""What the parsers say that a run proves: its length, its checks and its rates."""

import json
import re

import pytest

from benchledger.evidence.gpu_tests.schema import (
    AllReduceSize,
    Device,
    Inventory,
    Node,
    Phase,
    Report,
    UntiedResult,
)
from tests.library.test_gpu_logs import refusal, values
from tests.support.captures import (
    FAULTY_MEMORY,
    burn_log,
    case,
    collective_log,
    dcgm_diagnostic,
    prefixed,
    smi_capture,
)
from tests.support.needs import shared
from tests.support.reports import healthy_report

HEADER = "Burning for 600 seconds.\n"
FORMS = ("xml", "text")


def lengths(content):
    return values(content, Report, "load_s"), values(content, Device, "load_s")


def cut_at(log, percent):
    return log[: log.index(f"\r{percent}.0%")] + "\n"


def test_a_burn_lasts_as_long_as_it_got():
    log = burn_log("a")
    assert lengths(log) == ([600], [600, 600])
    assert lengths(cut_at(log, 30)) == ([150], [150, 150])
    assert lengths(cut_at(log, 100)) == ([570], [570, 570])
    for percent, seconds in ((100, 600), (90, 510)):
        assert lengths(cut_at(log, percent) + log[log.index("Tested") :])[0] == [seconds]


def test_a_gpu_is_under_load_until_it_last_finished_work():
    assert lengths(burn_log("a", stalls_at={1: 4})) == ([600], [600, 120])
    log = burn_log("a")
    start = log.index("\r30.0%")
    died = log[:start] + re.sub(r"- \d+ \(", "- -1 (", log[start:])
    assert lengths(died) == ([600], [600, 150])
    assert lengths(re.sub(r"- \d+ \(51000", "- 0 (0", log)) == ([600], [600, 0])


def test_figures_of_unknown_cards_time_the_run_alone():
    assert lengths(burn_log("a", gpus=3, columns=[0, 1])) == ([600], [None] * 3)


@pytest.mark.parametrize(
    ("command", "seconds"),
    [
        ("+ ./gpu_burn 300", 300),
        ("$ ./gpu_burn -tc -m 90% -d 3600 | tee log", 3600),
        ("gpu-burn -m 4000 -stts 5 60", 60),
        ("./gpu_burn -m 4000", None),
        ("./gpu_burn 2>&1", None),
    ],
)
def test_the_command_gives_the_length_where_the_tool_does_not(command, seconds):
    assert lengths(burn_log("a").replace(HEADER, f"{command}\n"))[0] == [seconds]


def test_the_summaries_give_the_length_where_nothing_states_it():
    log = burn_log("a").replace(HEADER, "").replace("10:15:00", "10:13:00", 1)
    assert lengths(log) == ([240], [240, 240])


def test_a_real_burn_of_seconds_is_timed():
    assert lengths(shared("data/gpu_health/gpu_burn_8xA100.log").read_bytes()) == ([10], [10] * 8)


def test_each_burn_of_a_log_has_its_own_length():
    long, short = burn_log("a"), burn_log("a").replace("for 600", "for 10")
    assert lengths(long + short)[0] == [600, 10]
    assert lengths(cut_at(short, 55) + long)[0] == [5, 600]


def test_a_burn_in_report_is_timed_by_its_steady_phase_alone():
    report = healthy_report("a", gpus=3) | {"load_s": 9, "is_load_test": False}
    for gpu, seconds in zip(report["gpus"], (300, 450, -1), strict=True):
        gpu["steady"] |= {"duration_sec": seconds, "peak_precision": "fp4"}
        gpu |= {"load_s": 9, "pci_device_id": "x"}
    text = json.dumps(report)
    assert lengths(text) == ([450], [300, 450, None])
    assert values(text, Report, "is_load_test", "checks_values") == [(True, True)]
    assert values(text, Device, "pci_device_id") == [None] * 3
    peaks = values(text, Phase, "phase", "peak_precision")
    assert {each for each in peaks if each[1]} == {("fp32", "tf32")}
    assert values(json.dumps(report | {"interconnect": {}}), Report, "checks_values") == [False]


@pytest.mark.parametrize(
    ("mode", "peak"),
    [
        ("FLOATS", None),
        ("FLOATS, using Tensor Cores", "tf32"),
        ("DOUBLES, using Tensor Cores", None),
    ],
)
def test_floats_on_tensor_cores_are_held_to_the_tf32_peak(mode, peak):
    assert values(burn_log("a", gpus=1, mode=mode), Phase, "peak_precision") == [None, peak]
    untied = burn_log("a", columns=[0], mode=mode)
    assert values(untied, UntiedResult, "peak_precision") == [peak]


@pytest.mark.parametrize("column", ["#wrong", "error"])
@pytest.mark.parametrize(("cell", "is_checked"), [("0", True), ("0e+00", True), ("N/A", False)])
def test_an_all_reduce_says_whether_it_checked_its_values(column, cell, is_checked):
    log = collective_log("a").replace("#wrong", column).replace("470.00       0", f"470 {cell}")
    assert values(log, Report, "is_load_test", "checks_values") == [(True, is_checked)]


@pytest.mark.parametrize("version", ["3.1.8", "3.3.9", "4.5.2"])
def test_dcgm_loads_the_gpus_whose_stress_tests_passed(version):
    def read(**options):
        text = json.dumps(dcgm_diagnostic("a", version=version, gigaflops=[19000, 6400], **options))
        rates = values(text, Phase, "index", "phase", "is_precision", "teraops_per_sec")
        return values(text, Report, "is_load_test")[0], values(text, Device, "is_tested"), rates

    rates = [(0, "mixed", True, 19), (1, "mixed", True, 6.4)]
    assert read() == (True, [True, True], rates)
    stress = ("diagnostic", "targeted_power")
    failures = {(test, 1): FAULTY_MEMORY for test in stress}
    assert read(errors=failures) == (True, [True, False], rates)
    assert read(level=2) == read(skipped=stress) == (False, [False, False], [])
    text = json.dumps(dcgm_diagnostic("a", version=version))
    assert values(text, Device, "pci_device_id", "load_s") == [("2330", None)] * 2


def test_the_slowest_iteration_of_dcgm_counts():
    runs = [dcgm_diagnostic("a", gigaflops=rates) for rates in ([9000, 5000], [7000, 8000])]
    text = json.dumps({"iterations": runs, "Overall Result": "Pass"})
    assert values(text, Phase, "teraops_per_sec") == [7, 5]


def test_a_real_diagnostic_gives_its_gigaflops():
    content = shared("data/dcgm/v3.1-DCGMIDiag_r3_results.json").read_bytes()
    assert values(content, Phase, "teraops_per_sec") == [pytest.approx(11.10302)]


@pytest.mark.parametrize("words", ["Unknown Error", "GPU requires reset", "[GPU is lost]"])
def test_any_reading_without_an_answer_loses_its_gpu(words):
    changes = {1: {"pending_mig": words, "gpu_temp": words}}
    for form, field in zip(FORMS, ("pending_mig", "Pending"), strict=True):
        capture = smi_capture("a", form=form, changes=changes)
        expected = [(False, None), (True, f"{field}: {words}")]
        assert values(capture, Inventory, "is_lost", "lost_reading") == expected


def test_words_that_are_no_reading_lose_no_gpu():
    processes = "<processes><process_name>Unknown Error</process_name></processes>"
    text = smi_capture("a", form="text") + "    Processes\n        Name : Unknown Error\n"
    for capture in (
        smi_capture("a", bulk=processes),
        text + "Failed to initialize NVML: Unknown Error\n",
    ):
        assert values(capture, Inventory, "is_lost") == [False, False]


@pytest.mark.parametrize("form", FORMS)
def test_a_fabric_keeps_all_words_but_those_for_no_value(form):
    kept = ["Insufficient Resources", "In Progress", "Not Started", "Sulking"]
    words = [*kept, "Insufficient Permissions", "N/A", "Not Supported"]
    changes = {gpu: {"state": each, "status": each} for gpu, each in enumerate(words)}
    capture = smi_capture("a", form=form, gpus=len(words), changes=changes)
    expected = [(each, each) for each in [*kept, None, None, None]]
    assert values(capture, Inventory, "fabric_state", "fabric_status") == expected


@pytest.mark.parametrize("form", FORMS)
def test_driver_610_shows_its_version_and_a_lowered_power_limit(form):
    changes = {0: {"gpu_power_readings/current_power_limit": "350.00 W"}}
    capture = (
        smi_capture("a", form=form, gpus=1, changes=changes)
        .replace("580.105.08", "610.57.04 [Deprecated; see KMD Version]")
        .replace("GPU Power Readings\n", "GPU Power Readings\n        GPU Ceiling Power Limit\n")
        .replace("<gpu_power_readings>", "<gpu_power_readings><gpu_ceiling_power_limit>")
        .replace("</gpu_power_readings>", "</gpu_ceiling_power_limit></gpu_power_readings>")
    )
    assert values(capture, Report, "driver_version") == ["610.57.04"]
    assert values(capture, Device, "power_limit_w", "default_power_limit_w") == [(350, 700)]


def test_a_notice_is_no_part_of_the_driver_version():
    assert values(case("acceptance/smi-driver-610.txt"), Report, "driver_version") == ["610.57.04"]


def test_a_real_capture_of_driver_610_is_read():
    content = shared("data/nvidia_smi/exporter-rtx2080__610.57.04.txt").read_bytes()
    assert values(content, Report, "driver_version") == ["610.57.04"]
    assert values(content, Device, "power_limit_w", "default_power_limit_w") == [(250, 250)]


def test_rank_tags_inside_the_rows_of_two_servers():
    log = case("acceptance/nccl-rank-tags-two-nodes.log")
    assert values(log, Node, "hostname", "gpus") == [("dev11", 8), ("dev11b", 8)]
    assert values(log, AllReduceSize, "busbw_gb_per_s") == [31, 5.1, 5.3, 5.4]


@pytest.mark.parametrize("tag", ["[0] ", "[12] ", "0: ", " 0: ", "00: "])
def test_rank_tags_inside_the_rows_of_one_server(tag):
    log = collective_log("a", wrong=10).replace(" -1", f" -1{tag}").replace(" 10  ", f" 10{tag}")
    rows = values(prefixed(log, tag), AllReduceSize, "busbw_gb_per_s", "wrong_values")
    assert rows == [(470, 20)] * 2


def test_other_output_can_end_the_header_of_an_all_reduce():
    log = re.sub(r"(?m)#wrong *$", "#wrong warning: low disk space", collective_log("a", wrong=10))
    assert "disk space" in log
    assert values(log, AllReduceSize, "busbw_gb_per_s", "wrong_values") == [(470, 20)] * 2


def test_a_blanked_host_is_read_unless_it_hides_several():
    log = case("acceptance/nccl-host-blanked.log")
    assert values(log, Report, "hostname", "gpu_count", "node_count") == [(None, 4, 1)]
    assert values(log, AllReduceSize, "busbw_gb_per_s") == [8.91, 9]
    assert "spans several servers" in str(refusal(collective_log("", "")))


def test_an_aborted_burn_quotes_its_cause():
    log = case("acceptance/burn-abort-cause.log")
    assert values(log, Report, "tool_error")[0].endswith("301): system not yet initialized")
    assert values(log, Device, "status", "load_s") == [("NOT_STARTED", None)] * 2
    assert values(burn_log("a") + "what():  of another program\n", Report, "tool_error") == [None]


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("fabric-in-progress", "fabric_state", {"In Progress"}),
        ("fabric-status-error", "fabric_status", {"Insufficient Resources"}),
        ("requires-reset", "lost_reading", {None, "Product Brand: GPU requires reset"}),
        ("unknown-error-addressing", "lost_reading", {"Addressing Mode: Unknown Error"}),
    ],
)
def test_a_capture_keeps_the_words_of_its_fault(name, column, expected):
    assert set(values(case(f"acceptance/smi-{name}/q.txt"), Inventory, column)) == expected


def test_dcgm_shows_the_slow_gpu_that_it_passed():
    rates = values(case("acceptance/dcgm-one-gpu-third-speed.json"), Phase, "teraops_per_sec")
    assert rates == pytest.approx([19.1] * 5 + [6.41] + [19.1] * 2, rel=0.005)
