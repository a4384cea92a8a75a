import json

import pytest

from benchledger.core.ledger import Ledger
from benchledger.core.settings import load_settings
from benchledger.ingest.fetching.releases import followed_releases
from tests.support.needs import shared
from tests.support.rounds import rounds_fixture  # noqa: F401

COVERAGE = """
    select release, source_rows, eligible_rows, complete_pairs, server_above_offline
    from mlperf_pair_coverage where release in ('v5.1', 'v6.0', 'v6.1') order by release
"""
COUNTS = [("v5.1", 1448, 314, 155, 8), ("v6.0", 520, 312, 156, 12), ("v6.1", 492, 305, 152, 11)]


@pytest.fixture
def example():
    return json.loads(shared("examples/pairs_v6.1.json").read_text())


def test_a_pair_needs_two_eligible_rows_that_agree(rounds):
    ours = rounds.json("pairs", "--release", "v6.1-checked")
    assert [
        (pair["metadata"]["Platform"], pair["server_over_offline"], pair["failed_checks"])
        for pair in ours["all_pairs"]
    ] == [("sound", 0.8, []), ("value", 1.25, ["log differs"])]
    assert ours["pairs_with_server_greater_than_offline"] == 1
    assert ours["excluded_match_fields"] == [
        *("Accuracy", "Location", "Power_Result", "Power_Units", "Result", "Scenario")
    ]
    assert not set(ours["excluded_match_fields"]) & set(ours["match_fields"])


def test_an_unpaired_row_has_its_reason(rounds):
    reasons = rounds.rows(
        "select distinct platform, reason from mlperf_pair_status"
        " join mlperf_results using (result_id, release) where release = 'v6.1'"
        " and platform in ('slice', 'pruned', 'next', 'edge', 'nano', 'amd')"
    )
    assert dict(reasons) == {
        "slice": None,
        "pruned": "not in the closed division",
        "next": "not available",
        "edge": "not published in Tokens/s",
        "nano": "neither Offline nor Server",
        "amd": "no Offline row agrees on every match field",
    }


def test_the_sample_s_pairs_and_the_span_of_those_in_focus(sample):
    ours = sample.json("pairs", "--organization", "nvidia", "--platform", "B300-SXM-270GBx8_TRT")
    assert (ours["complete_pairs"], ours["pairs_with_server_greater_than_offline"]) == (152, 11)
    ratios = [
        pair["server_tokens_per_second"] / pair["offline_tokens_per_second"]
        for pair in ours["focus_pairs"]
    ]
    assert len(ratios) == 3
    span = pytest.approx(100 * (max(ratios) - min(ratios)))
    assert ours["focus_ratio_span_percentage_points"] == span
    assert ours["b300_ratio_span_percentage_points"] == span


def test_three_releases_from_git_give_the_known_counts(public):
    assert public.rows(COVERAGE) == COUNTS
    assert public.one(
        "select reason from mlperf_pair_status where release = 'v6.1' and source_row = 264"
    ).endswith("row agrees on every match field")


def test_github_gives_the_same_three_releases_as_git(bare, github, public, public_repos):
    names = {name: f"mlcommons/inference_results_{name}" for name in ("v5.1", "v6.0", "v6.1")}
    github.repos = {repo: public_repos[name] for name, repo in names.items()}
    github.repos["mlcommons/inference_results_v7.0"] = public_repos["v6.1"]
    releases = [{"release": name, "repo": repo, "logs": False} for name, repo in names.items()]
    bare.configure(mlperf=releases, github=github.settings)
    bare.fetch()
    assert [(each.release, each.summary_sha256) for each in Ledger(bare.ledger).entries()] == (
        public.rows(
            "select release, summary_sha256 from mlperf_revisions"
            " where is_current and is_official order by 1"
        )
    )
    assert all(each.is_official for each in followed_releases(load_settings(bare)))
    assert public.rows(
        "select distinct confidence from platform_rankings where is_official order by 1"
    ) == [("A",), ("B",)]
    lines = "\n".join(filter(None, bare.cli("status").stdout.splitlines()))
    assert '[[mlperf]]\nrelease = "v7.0"\nrepo = "mlcommons/inference_results_v7.0"' in lines

    github.requests.clear()
    bare.fetch()
    assert github.paths("/api")
    assert not github.paths("/raw") + github.paths("/git")


def test_json_and_the_sample_equal_the_example(public, sample, example):
    ours = public.json("pairs", "--release", "v6.1")
    assert ours.keys() >= example.keys()
    for key in (
        *("release", "source_rows", "closed_rows", "eligible_rows", "complete_pairs"),
        *("unmatched_row_ids", "pairs_with_server_greater_than_offline"),
        *("rows_with_measured_power", "match_fields", "excluded_match_fields"),
    ):
        assert ours[key] == example[key]
    for pair, expected in zip(ours["all_pairs"], example["all_pairs"], strict=True):
        for key, value in expected.items():
            assert pair[key] == (pytest.approx(value, rel=1e-12) if type(value) is float else value)

    platforms = ["--platform", "B300-SXM-270GBx8_TRT"]
    b300 = public.json("pairs", "--organization", "nvidia", *platforms)
    assert len(b300["focus_pairs"]) == 3
    span = pytest.approx(example["b300_ratio_span_percentage_points"])
    assert b300["focus_ratio_span_percentage_points"] == span
    assert b300["b300_ratio_span_percentage_points"] == span

    checks = {check["row_id"]: check for check in public.json("pairs")["accuracy_and_log_checks"]}
    for expected in example["accuracy_and_log_checks"]:
        check = checks[expected["row_id"]]
        assert check["thresholds"] == pytest.approx(expected["thresholds"], rel=1e-12)
        assert check["reported_accuracy"] == expected["reported_accuracy"]
        assert check.get("limits_ns") == expected.get("limits_ns")
        assert (check["log_status"], check["log_result"]) == ("missing", None)

    ours = sample.rows(
        "select offline_row, server_row, server_over_offline from mlperf_pairs order by 1"
    )
    assert ours == [
        (int(pair["offline_row_id"]), int(pair["server_row_id"]), pair["server_over_offline"])
        for pair in example["all_pairs"]
    ]
