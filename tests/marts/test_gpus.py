import pytest

from benchledger.ingest.sample import FOLDER
from tests.support.fleet import PLANTED, SCRIPT, SERVERS
from tests.support.reports import healthy_report


def test_the_example_s_scores_are_recomputed(sample):
    assert sample.rows(
        "select round(composite_score, 4), round(reported_composite_score, 4), score_check, verdict"
        " from gpu_scores order by gpu_index"
    ) == [(1150.5236, 1150.5236, "agrees", "warn"), (1030.9141, 1030.9141, "agrees", "fail")]


def test_the_example_is_not_accepted(sample):
    assert sample.rows("select gpu_index, rule, severity from gpu_findings order by all") == [
        (0, "thermal_limit", "warn"),
        (1, "behind_siblings", "fail"),
        (1, "thermal_limit", "warn"),
        (None, "slow_interconnect", "warn"),
    ]
    assert "FP16 is 20% below" in sample.cli("gpus", "--host", "DEBIAN").stdout
    assert "behind_siblings" in sample.cli("gpus", "--check", "--allow-warn", status=1).stderr


def test_peaks_and_unsampled_phases(sample):
    assert sample.rows(
        "select round(share_of_peak_pct) from gpu_rates where precision = 'fp16' order by 1"
    ) == [(57,), (71,)]
    assert sample.rows("select distinct avg_temp_c from gpu_phases where phase = 'cooldown'") == [
        (None,)
    ]


def test_explain_prints_a_report_s_original(sample):
    report_id = sample.one("select report_id from gpu_reports")
    assert len(sample.json("explain", report_id)["findings"]) == 4
    assert (
        sample.cli("explain", report_id, "--raw").stdout
        == (FOLDER / "burnin_2xH100.json").read_text()
    )


@pytest.mark.parametrize("rule", PLANTED)
def test_a_planted_fault_is_found(fleet, rule):
    found = fleet.rows("select gpu_uuid from gpu_findings where is_current and rule = ?", rule)
    assert set(PLANTED[rule]) <= {uuid for (uuid,) in found}


def test_healthy_gpus_neither_fail_nor_warn(fleet):
    planted = [uuid for uuids in PLANTED.values() for uuid in uuids]
    healthy, warned, failed = fleet.one(
        "select count(*), count(*) filter (verdict = 'warn'), count(*) filter (verdict = 'fail')"
        " from gpu_states where server_name like 'node%' and not list_contains(?, gpu_uuid)",
        planted,
    )
    assert (healthy, warned, failed) == (8 * SERVERS - len(planted), 0, 0)


def test_a_slow_server_is_judged_against_a_stated_number_of_other_hosts(fleet):
    assert fleet.one(
        "select verdict, rules_tripped from gpu_servers where hostname = 'node002'"
    ) == ("fail", ["behind_fleet"])
    assert f"{SERVERS - 1} other hosts" in fleet.cli("gpus", "--host", "node002").stdout
    assert fleet.one("select max(hosts) from gpu_fleet_baselines") == SERVERS


@pytest.mark.parametrize(
    ("host", "verdict", "rules"),
    [
        (SCRIPT, "fail", ["tool_failed"]),
        ("braked", "fail", ["hardware_slowdown"]),  # later NCCL and gpu-burn logs passed
        ("Faulty", "fail", ["link_test", "tool_failed"]),
        ("hung", "fail", ["link_test", "tool_failed"]),
        ("twin", "warn", ["host_identity"]),
        ("capped", "warn", ["configuration"]),
        ("unlocked", "warn", ["configuration"]),
        ("reflashed", "warn", ["configuration"]),
        ("half-ramp", "warn", ["incomplete_ramp"]),
        ("slow-links", "warn", ["link_test", "load_test", "slow_interconnect", "speed_test"]),
        ("ramp", "fail", ["behind_fleet", "behind_siblings", "below_peak"]),  # in its first step
        *((host, "pass", []) for host in ("repaired", "single", "sixteen", "future")),
        ("bare", "warn", ["link_test"]),
        ("uncheckable", "pass", []),
    ],
)
def test_server_verdict(fleet, host, verdict, rules):
    assert fleet.one("select verdict, rules_tripped from gpu_servers where hostname = ?", host) == (
        verdict,
        rules,
    )


def test_a_gpu_burn_log_joins_the_server_that_has_its_gpus(fleet):
    assert fleet.one("select tools from gpu_servers where hostname = 'braked'") == [
        *("burnin", "gpu-burn", "nccl-tests")
    ]


def test_a_replaced_gpu_keeps_its_history(fleet):
    assert fleet.one(
        "select is_installed, states.verdict, count(*) from gpu_states as states"
        " join gpu_history using (gpu_uuid) where gpu_uuid = 'GPU-repaired-1' group by all"
    ) == (False, "fail", 1)


def test_a_score_that_cannot_be_checked_is_no_mismatch(fleet):
    assert fleet.one(
        "select count(distinct score_check), bool_and(score_check like 'cannot be checked%')"
        " from gpu_scores where hostname in ('uncheckable', 'bare', 'future')"
    ) == (5, True)


def test_the_worst_servers_come_first(fleet):
    verdicts = [server["verdict"] for server in fleet.json("gpus")["servers"]]
    assert verdicts == sorted(verdicts, key=["fail", "warn", "pass"].index)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("node010 --expect-gpus 8 --max-age 99999d", 0, "Accepted"),
        ("capped --allow-warn", 0, "Accepted"),
        ("capped", 1, "configuration"),
        ("nowhere", 1, "no report"),
        ("links-only", 1, "covers its GPUs"),
        ("node010 --expect-gpus 16", 1, "16 GPUs are expected"),
        ("node010 --max-age 36h", 1, "--max-age"),
    ],
)
def test_the_gate(fleet, arguments, status, said):
    assert said in fleet.cli("gpus", "--check", "--host", *arguments.split(), status=status).stderr


def test_thresholds_hosts_and_retractions_take_effect_at_the_next_run(fleet, tmp_path):
    site = fleet.copy(tmp_path / "home")
    twin, faulty = (
        site.one(
            "select arg_max(report_id, report_number) from gpu_reports where hostname = ?", host
        )
        for host in ("twin", "Faulty")
    )
    site.add(site.cli("explain", twin, "--raw").stdout, host="twin-2")
    site.cli("retract", faulty, "--reason", "the wrong log")
    late = healthy_report("late")
    late["gpus"][0]["ecc"]["corrected"] = 250_000
    site.store(late)
    assert "not yet published" in site.cli("gpus", "--check", "--host", "node010", status=1).stderr
    site.configure(gpu={"behind_fail_pct": 30})
    said = site.cli("run").stderr
    assert "No longer failing: faulty, node001, node002, node003." in said
    assert "Now with a warning: late, node001, node002, node003." in said
    assert site.rows(
        "select hostname, verdict from gpu_servers"
        " where hostname in ('Faulty', 'node002', 'twin', 'twin-2') order by 1"
    ) == [("node002", "warn"), ("twin", "pass"), ("twin-2", "pass")]
    assert site.json("explain", faulty)["retractions"][0]["reason"] == "the wrong log"
    site.cli("gpus", "--check", "--host", "node010")

    site.cli("retract", faulty, "--undo")
    site.warehouse.unlink()
    site.build("gpu_reports")
    assert site.one("select count(*) from gpu_reports where hostname = 'Faulty'") == 1


def test_other_tools_logs(public):
    # No floor trips on them, but gpu-burn ran for seconds, and the all-reduces lack a load test.
    assert public.rows(
        "select tools, status, rules_tripped from gpu_servers"
        " where 'burnin' not in tools and reports > 0 order by all"
    ) == [
        (["gpu-burn"], "untested", ["link_test", "load_test"]),
        *[(["nccl-tests"], "untested", ["link_test", "load_test", "speed_test"])] * 2,
    ]
    gpus = public.rows(
        "select tops, steady_temp_c, composite_score from gpu_scores"
        " join gpu_rates using (report_id, gpu_uuid) where tool = 'gpu-burn'"
    )
    assert len(gpus) == 8
    assert all(
        16 < tops < 19.5 and 55 < temp_c < 62 and score is None for tops, temp_c, score in gpus
    )
    assert (
        public.one("select busbw_gb_per_s from gpu_reports where hostname = 'localhost'") == 235.26
    )
