"""Servers in service: retired, renamed, repaired, drifting and due for a test."""

import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from benchledger.answers.accepting.verdicts import verdicts
from benchledger.answers.operating.status_changes import notify_of_status_changes
from benchledger.core.settings import load_settings
from benchledger.ingest.uploads.sending import Subject
from benchledger.warehouse.published import open_warehouse
from tests.support.lives import cards, lives_fixture  # noqa: F401
from tests.support.needs import shared


def servers(site, *flags):
    return {each["server_name"]: each for each in site.json("gpus", *flags)["servers"]}


def standing(site, *hosts):
    found = servers(site)
    return [(found[host]["status"], found[host]["rules_tripped"]) for host in hosts]


def test_a_gpu_that_flaps_or_heats_warns_and_a_healthy_one_passes(lives):
    assert standing(lives[0], "flaps", "heats") == [
        ("refused", ["intermittent"]),
        ("refused", ["runs_hotter"]),
    ]
    healthy = ("steady", "drifts", "warm", "mended", "settled")
    assert standing(lives[0], *healthy) == [("accepted", [])] * len(healthy)


def test_only_a_steady_drift_is_to_watch(lives):
    assert {
        name: each["to_watch"] for name, each in servers(lives[0]).items() if each["to_watch"]
    } == {
        "drifts": ["GPU 1 has become steadily slower, by up to 3.9% in 5 tests"],
        "heats": ["GPUs 0, 1 have become steadily hotter, by up to 20 °C in 5 tests"],
    }
    assert "drifts: GPU 1 has become" in lives[0].cli("gpus").stdout


def test_a_renamed_machine_is_one_server_and_keeps_its_faults(lives):
    found = servers(lives[0])
    assert {name: each["former_names"] for name, each in found.items() if each["former_names"]} == {
        "third": ["first", "second"],
        "twice-new": ["twice-old"],
        "ordered-new": ["ordered-old"],
        "home": ["away"],
    }
    assert found.keys().isdisjoint({"first", "second", "ordered-old", "away"})
    assert "slow_interconnect" in found["third"]["rules_tripped"]
    assert (found["third"]["reports"], found["home"]["status"]) == (5, "accepted")
    assert "gpu_missing" in found["robbed"]["rules_tripped"]
    assert list(servers(lives[0], "--host", "first")) == ["third"]


def test_a_renamed_machine_passes_one_check_and_one_row_of_an_order(lives):
    site = lives[0]
    site.cli("gpus", "--host", "home", "--check")
    assert "former name" in site.cli("gpus", "--host", "away", "--check", status=1).stderr
    site.cli("gpus", "--order", "old-name", "--host", "ordered-old", "--check")
    site.cli("gpus", "--order", "both-names", "--check", status=1)
    assert {
        name: each["status"] for name, each in servers(site, "--order", "both-names").items()
    } == {
        "twice-new": "accepted",
        "twice-old": "untested",
    }


def test_waivers_and_unread_files_follow_a_rename(lives):
    assert standing(lives[1], "waived-new") == [("accepted", [])]
    assert standing(lives[2], "ordered-new") == [("untested", ["rejected_upload"])]


def test_each_server_tells_its_own_part_of_a_card_s_life(lives):
    site = lives[0]
    for host in ("donor", "giver"):
        [sheet] = site.json("gpus", "--host", host)["sheets"]
        assert {(each["subject"], each["after"][:11]) for each in sheet["repairs"]} == {
            ("GPU 1", "replaced by")
        }
        own = {each["evidence_id"] for each in sheet["tests"]}
        assert {each["after_evidence_id"] for each in sheet["repairs"]} <= own | {None}
    assert standing(site, "heir") == [("refused", ["earlier_failure"])]


def test_explain_tells_a_card_s_life(lives):
    site, card = lives[0], cards("donor")[1]
    life = site.json("explain", card.upper())
    assert [(each["server_name"], each["gpu_index"]) for each in life["servers"]] == [
        ("donor", 1),
        ("heir", 0),
    ]
    assert [each["verdict"] for each in life["tests"]] == ["fail", "pass"]
    assert [each["rule"] for each in life["findings"]] == ["tool_failed", "earlier_failure"]
    failure = site.cli("explain", card, "--file", life["tests"][0]["report_id"][:8]).stdout
    assert "GPU 1: FAULTY" in failure
    assert "No published test" in site.cli("explain", "GPU-00000000", status=1).stderr


def test_explain_takes_a_serial(lives):
    uuid, serial = lives[0].rows("select gpu_uuid, serial from gpu_states where serial <> ''")[0]
    assert lives[0].json("explain", serial)["card"]["gpu_uuid"] == uuid


def test_a_retired_server_leaves_the_fleet_s_gate_and_keeps_its_history(lives):
    before, after = lives[:2]
    assert standing(after, "broken") == [("retired", standing(before, "broken")[0][1])]
    assert "broken" in before.cli("gpus", "--check", status=1).stderr
    refusal = after.cli("gpus", "--check", "--format", "csv", status=1)
    assert "broken" not in refusal.stderr + refusal.stdout
    for chosen in (["--host", "sold"], ["--order", "sold"]):
        said = after.cli("gpus", *chosen, "--check", "--allow-warn", status=1).stderr
        assert "sold is retired" in said
    assert after.one(
        "select is_accepted, retired from order_progress where order_name = 'sold'"
    ) == (
        False,
        1,
    )


def test_a_retired_server_is_no_yardstick(lives):
    query = "select hosts from gpu_fleet_baselines where gpus_under_load = 2"
    assert lives[0].one(query) - lives[1].one(query) == 5
    links = (
        "select expected from gpu_checks where (server_name, rule) = ('warm', 'slow_interconnect')"
    )
    others = [int(site.one(links).split(": ")[1].split()[0]) for site in lives[:2]]
    assert others[0] - others[1] == 5


def test_a_retraction_or_a_later_test_ends_a_retirement_and_an_older_log_does_not(lives):
    found = standing(lives[2], "back", "undone", "old-log", "broken")
    assert [status for status, _ in found] == ["accepted", "refused", "retired", "retired"]
    [reason] = (each["reason"] for each in servers(lives[1])["sold"]["objections"])
    retirement = lives[2].json("explain", reason.split("(id ")[1][:16])["retirement"]
    assert (retirement["host"], retirement["is_retracted"]) == ("sold", False)


def test_a_pass_expires_in_the_gate_the_report_and_the_webhook(lives, tmp_path, github):
    assert standing(lives[0], "stale") == [("accepted", [])]
    assert [status for status, _ in standing(lives[1], "stale", "steady")] == [
        "untested",
        "accepted",
    ]
    assert "expired" in lives[1].cli("gpus", "--host", "stale", "--check", status=1).stderr
    assert re.search(r"^stale .* untested .* retest_due", lives[1].cli("gpus").stdout, re.M)
    said = [" ".join(site.json("status")["attention"]) for site in lives[:2]]
    assert [bool(re.search("have expired: [^.]*stale", each)) for each in said] == [False, True]
    assert "its tests expired" in lives[1].report.read_text()
    for night in (0, 1):
        site = lives[night].copy(tmp_path / str(night))
        if night:
            (tmp_path / "0/state/notified.json").rename(site.state / "notified.json")
        site.configure(notify={"webhook_url": f"{github.url}/hook"})
        notify_of_status_changes(site, load_settings(site))
    changes = {each.pop("host"): each for each in github.notifications()[1]["changes"]}
    assert changes["stale"] == {
        "old_status": "accepted",
        "new_status": "untested",
        "rules": ["retest_due"],
    }
    assert (changes["sold"]["new_status"], changes["waived-old"]["new_status"]) == ("retired", None)
    assert "steady" not in changes


def test_a_sender_is_told_that_a_pass_has_expired(lives):
    with open_warehouse(lives[1]) as warehouse:
        [answer] = verdicts(warehouse, [[Subject("", "stale", ())]])
    assert answer == [{"host": "stale", "status": "untested", "reasons": ["retest_due"]}]


def test_a_status_chooses_what_is_shown_and_not_what_is_judged(lives):
    site = lives[1]
    retired = site.cli("gpus", "--status", "Retired", "--names").stdout
    assert sorted(retired.splitlines()) == ["back", "broken", "old-log", "sold", "undone"]
    both = servers(site, "--status", "untested", "--status", "refused")
    assert {each["status"] for each in both.values()} == {"untested", "refused"}
    assert site.cli("gpus", "--host", "steady", "--status", "refused", "--names").stdout == ""
    site.cli("gpus", "--status", "accepted", "--check", status=1)


def test_prometheus_gets_statuses_findings_and_ages(lives):
    text = lives[1].cli("gpus", "--format", "prometheus").stdout
    samples = {
        (each.name.removeprefix("benchledger_server_"), *sorted(each.labels.values())): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert (samples["status", "stale", "untested"], samples["status", "accepted", "stale"]) == (
        1,
        0,
    )
    assert samples["findings", "heats", "runs_hotter", "warn"] == 2
    assert samples["test_age_seconds", "stale"] // 86_400 == 36


@pytest.mark.slow
def test_six_months_of_a_fleet(blank):
    blank.cli("add", shared("cases/fleet/hosts"))
    blank.configure(gpu={"retest_after_days": 35})
    blank.publish()
    query = "select server_name, status, [each.rule for each in objections] from gate(as_of := ?)"
    found = {name: (status, rules) for name, status, rules in blank.rows(query, "2027-01-02")}
    assert found.pop("gpu008")[0] == "refused"
    assert found == {
        "gpu001": ("untested", ["retest_due"]),
        "gpu003": ("refused", ["runs_hotter"]),
        "gpu005": ("refused", ["earlier_failure"]),
        "gpu006": ("refused", ["intermittent"]),
        **dict.fromkeys(("gpu002", "gpu004", "gpu011", "rack9-u12"), ("accepted", [])),
    }
    assert "slower" in blank.one("select to_watch[1] from gpu_servers where server_name = 'gpu002'")
    [repair] = blank.json("gpus", "--host", "gpu004")["sheets"][0]["repairs"]
    assert (repair["subject"], repair["after"][:11]) == ("GPU 5", "replaced by")
