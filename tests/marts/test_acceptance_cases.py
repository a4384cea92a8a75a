"""Deliveries that look acceptable and are not, or look faulty and are sound."""

import pytest

from tests.support.captures import CASES, collective_log, smi_capture
from tests.support.homes import Site
from tests.support.needs import shared

FOLDER = CASES / "acceptance"
NO_LINKS = "link_test"
UNREAD = "rejected_upload"
# By file or folder, whose name is its host: the status, and the rules that stand against it.
ANSWERS = {
    "dcgm-twins/twin-a": "refused dcgm_software",
    "dcgm-twins/twin-b": "refused dcgm_software",
    "dcgm-recurs/rec1": "refused dcgm_software",
    "short-retest/hot1": "refused behind_fleet behind_siblings below_peak thermal_limit",
    "short-retest/short1": "untested load_test",
    "no-allreduce/nolink1": f"untested {NO_LINKS}",
    "old-log-clears/late1": "refused slow_interconnect",
    "swap/rma1": f"untested order_busbw {NO_LINKS}",
    "pod-names/k8s-a": "refused tool_failed",
    "pod-names/k8s-b": "accepted",
    "nccl-b200-slow": "refused slow_interconnect",
    "all-hot/oven1": "refused thermal_limit",
    "dcgm-one-gpu-third-speed.json": f"refused behind_siblings {NO_LINKS} speed_test",
    "smi-fabric-status-error": f"refused fabric_health {NO_LINKS}",
    "smi-fabric-in-progress": f"refused fabric_health {NO_LINKS}",
    "smi-unknown-error-addressing": f"refused gpu_lost {NO_LINKS}",
    "smi-requires-reset": f"refused gpu_lost repair_pending {NO_LINKS}",
    "retract/ret1": "refused tool_failed",
    "xid/nodriver1": f"untested {UNREAD}",
    "nccl-pcie-pair-no-bridge": "accepted",
    "dcgm-nvbandwidth-not-idle.json": "",
    "dcgm-lone-card-x8.json": "",
    "dcgm-thermal-zero-seconds.json": "",
    "spot-gpu0/spot1": "accepted",
    "burn-abort-cause.log": "",
    "smi-driver-610.txt": "",
    "xid/xid1": "refused dcgm_memory kernel_errors",
    "xid/xid2": "refused kernel_errors",
    "xid/dev17": f"refused kernel_errors {NO_LINKS}",
    "dcgm-table": f"refused dcgm_memory {NO_LINKS}",
    "nvlink": f"refused nvlink_state {NO_LINKS}",
    "nccl-json": "refused tool_failed",
    "fabric/fab-a": "untested slow_fabric",
    "fabric/fab-b": "untested slow_fabric",
}
ONE_BY_ONE = ("dcgm-recurs/rec1", "swap/rma1", "short-retest/hot1")


def host_of(case):
    return (FOLDER / case).stem


def contents(case):
    path = FOLDER / case
    return [each.read_bytes() for each in (sorted(path.iterdir()) if path.is_dir() else [path])]


@pytest.fixture(scope="session")
def cases(once, empty):
    def fill(root):
        site = empty.copy(root)
        for case in ANSWERS:
            files = contents(case)
            for batch in ([each] for each in files) if case in ONE_BY_ONE else [files]:
                site.store(*batch, host=host_of(case))
        site.store(*contents("pod-names/two-nodes.log"), host="k8s-a")
        site.store(*contents("nccl-host-blanked.log"), host="blanked")
        for name in (
            *("order-rows/po5.csv", "order-rows/po5b.csv", "order-rows/amend.csv"),
            *("swap/order-rma.csv", "fabric/order.csv", "fabric/two-nodes.log"),
            "nccl-rank-tags-two-nodes.log",
        ):
            site.store(*contents(name))
        site.store(smi_capture("all-4x").replace(">16x</cur", ">4x</cur"), host="all-4x")
        site.publish()

    return Site(once("cases", fill))


def standing(site, host, columns):
    return site.rows(f"select {columns} from server_findings(?)", host)


def said(site, host):
    return str(standing(site, host, "observed, expected, message, remedy"))


@pytest.mark.parametrize("case", [case for case, answer in ANSWERS.items() if answer])
def test_a_case_s_answer(cases, case):
    query = "select status, rules_tripped from gpu_servers where server_name = ?"
    status, *rules = ANSWERS[case].split()
    assert cases.one(query, host_of(case)) == (status, sorted(rules))


@pytest.mark.parametrize(
    ("host", "rule", "gpu", "outcome", "words"),
    [
        ("hot1", "behind_siblings", 3, "fail", "TOPS"),
        ("short1", "load_test", 0, "missing", "10 s"),
        ("late1", "slow_interconnect", None, "warn", "139.7 GB/s"),
        ("nccl-b200-slow", "slow_interconnect", None, "warn", "the derived mark is 720"),
        ("oven1", "thermal_limit", 0, "warn", "°C"),
        ("dcgm-one-gpu-third-speed", "behind_siblings", 5, "fail", "6.4 TOPS"),
        ("smi-fabric-status-error", "fabric_health", 0, "fail", "Insufficient Resources"),
        ("smi-fabric-in-progress", "fabric_health", 0, "fail", "In Progress"),
        ("smi-unknown-error-addressing", "gpu_lost", 1, "fail", "Addressing Mode: Unknown Error"),
        ("smi-requires-reset", "gpu_lost", 1, "fail", "requires reset"),
        ("all-4x", "narrow_link", 1, "warn", "4x"),
        ("xid1", "kernel_errors", 3, "fail", "Xid 79"),
        ("xid2", "kernel_errors", 3, "fail", "Xid 48"),
        ("dev17", "kernel_errors", 1, "fail", "Xid 48"),
        ("dcgm-table", "dcgm_memory", 1, "fail", "emory"),
        ("nvlink", "nvlink_state", 1, "fail", "inactive: 4, 5"),
        ("nccl-json", "tool_failed", None, "fail", "wrong values"),
        ("nccl-json", "slow_interconnect", None, "pass", "GB/s over 4 GPUs"),
        ("fab-a", "slow_fabric", None, "missing", "3.0 GB/s"),
        ("nodriver1", UNREAD, None, "missing", "nvidia-smi reached no GPU"),
        ("nccl-pcie-pair-no-bridge", NO_LINKS, None, "pass", "GB/s over 2 GPUs"),
    ],
)
def test_a_case_s_row_in_the_checklist(cases, host, rule, gpu, outcome, words):
    found, text = cases.one(
        "select outcome, observed || '; ' || expected from gpu_checks"
        " where server_name = ? and rule = ? and gpu_index is not distinct from ?",
        *(host, rule, gpu),
    )
    assert (found, words in text) == (outcome, True), text


@pytest.mark.parametrize(
    "host", ["dcgm-nvbandwidth-not-idle", "dcgm-lone-card-x8", "dcgm-thermal-zero-seconds"]
)
def test_what_healthy_servers_show_too_is_no_hardware_fault(cases, host):
    assert standing(cases, host, "distinct severity") == [("warn",)]
    assert "dcgm_" in str(standing(cases, host, "rule"))
    assert not [word for word in ("hardware", "replace") if word in said(cases, host)]


def test_logs_that_were_misread(cases):
    query = "select gpu_count, nodes, round(busbw_gb_per_s, 1) from gpu_reports where "
    assert cases.one(query + "server_name = 'blanked'") == (4, 1, 9.0)
    assert cases.one(query + "busbw_gb_per_s between 5 and 6") == (16, 2, 5.4)
    assert ("fail",) in standing(cases, "burn-abort-cause", "severity")
    assert "system not yet initialized" in said(cases, "burn-abort-cause")
    query = "select driver_version from gpu_servers where server_name = 'smi-driver-610'"
    assert cases.one(query) == "610.57.04"


def test_no_option_waives_a_gpu_that_does_not_answer(cases):
    done = cases.cli("gpus", "--check", "--allow-warn", "--host", "smi-requires-reset", status=1)
    assert "gpu_lost (fail)" in done.stderr


def test_a_rejected_row_holds_its_order_back_until_it_is_mended(cases):
    query = (
        "select order_name, problem is null, is_accepted from order_progress where order_name in"
    )
    query += " ('po-5', 'po-7') order by 1"
    assert cases.rows(query) == [("po-5", False, False), ("po-7", False, False)]
    assert "'eight' is not" in cases.cli("gpus", "--order", "po-7", "--check", status=1).stderr


def test_repairs_and_retractions(cases, tmp_path):
    site = cases.copy(tmp_path / "home")
    bad = site.one("select upload_id from uploads where 'ret1' = host and file_name = 'upload0001'")
    site.cli("retract", bad, "--reason", "the compare kernel was built for another chip")
    site.store(collective_log("rma1"), host="rma1")
    header = "order_name,host,accelerator,gpus\n"
    site.store(f"{header}po-5,node01,H100,8\npo-5,node03,H100,8\n", f"{header}po-7,ordered,B200,8")
    site.publish()
    page = site.cli("gpus", "--check", "--host", "ret1", "--host", "rma1").stdout
    assert bad in page
    assert "the compare kernel was built for another chip" in page
    assert site.rows("select order_name from order_progress where problem is not null") == []


def test_a_real_capture_with_every_link_at_4x_warns(blank):
    capture = (shared("data/nvidia_smi") / "nvidia-qx-h100.xml").read_text()
    blank.store(capture.replace(">16x</current", ">4x</current"), host="narrow")
    blank.publish()
    assert standing(blank, "narrow", "distinct rule, severity").count(("narrow_link", "warn")) == 1
