import json

import pytest

from tests.support.needs import shared

COVERAGE = """
    select release, source_rows, eligible_rows, complete_pairs, server_above_offline
    from mlperf_pair_coverage where release in ('v5.1', 'v6.0', 'v6.1') order by release
"""
COUNTS = [("v5.1", 1448, 314, 155, 8), ("v6.0", 520, 312, 156, 12), ("v6.1", 492, 305, 152, 11)]


@pytest.fixture
def example():
    return json.loads(shared("examples/pairs_v6.1.json").read_text())


def test_three_releases_from_git_give_the_known_counts(public):
    assert public.rows(COVERAGE) == COUNTS


def test_three_releases_from_github_give_the_known_counts(site, github, public_repos):
    names = {name: f"mlcommons/inference_results_{name}" for name in ("v5.1", "v6.0", "v6.1")}
    github.repos = {repo: public_repos[name] for name, repo in names.items()}
    github.repos["mlcommons/inference_results_v7.0"] = public_repos["v6.1"]
    releases = [{"release": name, "repo": repo, "logs": False} for name, repo in names.items()]
    site.configure(mlperf=releases, github=github.settings)
    said = site.cli("run").stderr
    assert site.rows(COVERAGE) == COUNTS
    assert site.rows("select distinct confidence from platform_rankings order by 1") == [
        ("A",),
        ("B",),
    ]
    for text in (said, site.cli("status").stdout):
        assert '[[mlperf]]\nrelease = "v7.0"\nrepo = "mlcommons/inference_results_v7.0"' in text

    github.requests.clear()
    site.cli("run")
    assert github.paths("/api")
    assert not github.paths("/raw") + github.paths("/git")


def test_json_equals_the_example(public, example):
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


def test_focus_gives_the_example_s_span_thresholds_and_limits(public, example):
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


def test_an_unpaired_row_has_its_reason(public):
    assert public.one(
        "select reason from mlperf_pair_status where release = 'v6.1' and source_row = 264"
    ).endswith("row agrees on every match field")
    assert (
        public.one("select count(*) from mlperf_pair_status where is_paired = (reason is not null)")
        == 0
    )


def test_the_sample_has_the_example_s_pairs(sample, example):
    ours = sample.rows(
        "select offline_row, server_row, server_over_offline from mlperf_pairs order by 1"
    )
    assert ours == [
        (int(pair["offline_row_id"]), int(pair["server_row_id"]), pair["server_over_offline"])
        for pair in example["all_pairs"]
    ]
