import json

import pytest

from tests.support.needs import shared
from tests.support.repos import Repo, sample_rows, summary_csv

GPT_OSS = ("rank", "--release", "v6.1", "--model", "gpt-oss-120b", "--scenario", "Server")


@pytest.fixture
def example():
    return json.loads(shared("examples/ranking_llm_serving.json").read_text())


def test_each_result_of_the_example_is_ranked(public, example):
    ours = public.rows(
        "select release, perf, 'MLPerf ' || model, 'throughput_' || lower(scenario), confidence"
        " from platform_rankings"
    )
    assert len(example["results"]) == 93
    for result in example["results"]:
        release = result["source"]["name"].split()[2]
        assert (
            release,
            *(result[key] for key in ("perf", "model", "metric", "confidence")),
        ) in ours


def test_the_overview_has_the_example_s_keys_and_admits_to_being_mixed(public, example):
    ours = public.json("rank", "--size-class", "LLM >40B")
    leader = ours["results"][0]
    assert ours.keys() >= example.keys()
    assert leader.keys() >= example["results"][0].keys()
    assert (leader["perf"], leader["total_accelerators"], leader["rank_score"]) == (
        5_749_440,
        512,
        1,
    )
    assert "(512x " in leader["platform"]
    assert ours["mixed"]
    assert "model" in ours["mixed_warning"]
    for result in ours["results"]:
        same = all(result[key] == leader[key] for key in ("model", "scenario", "division"))
        assert (result["like_for_like"], result["differs"] == []) == (same, same)
    assert {result["confidence"] for result in ours["results"]} == {"A", "B"}


def test_one_group_is_like_for_like(public):
    ours = public.json(*GPT_OSS, "--accelerators", "8")
    assert (ours["count"], ours["mixed"]) == (33, False)
    assert [(each["perf"], each["nodes"]) for each in ours["results"][:2]] == [
        (128_173, 2),
        (127_921, 2),
    ]
    assert all(each["like_for_like"] for each in ours["results"])
    assert ours["results"][1]["rank_score"] == pytest.approx(127_921 / 128_173)


def test_the_lowest_latency_ranks_first(public):
    results = public.json("rank", "--model", "resnet", "--scenario", "singlestream")["results"]
    latencies = [each["perf"] for each in results]
    assert len(latencies) > 2
    assert latencies == sorted(latencies)
    assert results[-1]["rank_score"] == pytest.approx(latencies[0] / latencies[-1])
    assert results[0]["perf_per_accelerator"] is None


def test_only_measured_power_gives_performance_per_watt(public):
    assert public.one(
        "select perf_per_w from platform_rankings where release = 'v5.1' and scenario = 'Offline'"
        " and platform = 'SR680a_V3_B200SXMx8_TRT' and model = 'llama2-70b-99'"
    ) == pytest.approx(9.894, abs=5e-4)
    assert public.one(
        "select count(perf_per_w), count(stated_power_w) > 0 from platform_rankings"
        " where release like 'v6%'"
    ) == (0, True)


def test_every_accelerator_name_is_mapped_or_mixed_or_none(public):
    assert public.rows("from accelerator_names where not is_mapped") == []
    assert public.rows("from unmapped_names") == []
    names = dict(public.rows("select name, accelerator from accelerator_names"))
    assert (
        names["NVIDIA H100 80GB HBM3"]
        == names["NVIDIA H100-SXM-80GB"]
        != names["NVIDIA H100-NVL-94GB"]
    )


def test_counts_are_true(public):
    assert public.one(
        "select distinct total_accelerators, published_total_accelerators from mlperf_results"
        " where platform like '87xMI355X%'"
    ) == (87, 88)
    assert public.rows(
        "select accelerator_kind, count(perf_per_accelerator) from platform_rankings"
        " where accelerator_kind <> 'single' group by all order by all"
    ) == [("mixed", 0), ("none", 0)]


def test_limits_separate_what_fits_what_does_not_and_what_is_unknown(public):
    results = public.json(*GPT_OSS, "--min-perf", "100000", "--max-price", "2000")["results"]
    outcomes = [(each["meets_all"], each["eligible"]) for each in results]
    assert list(dict.fromkeys(outcomes)) == [(True, True), (False, True), (False, False)]
    [fit] = [each for each in results if each["meets_all"]]
    assert (fit["platform_id"], fit["price_usd"], fit["price_basis"]) == (
        "B300-SXM-270GBx8_TRT",
        1000,
        "system",
    )
    assert fit["headroom"] == pytest.approx(0.0063)
    assert (fit["power_kind"], fit["power_w"], fit["perf_per_w"]) == ("declared", 14000, None)
    for each in results:
        price = each["price_usd"]
        assert each["fit"] == {
            "perf": each["perf"] >= 1e5,
            "power": None,
            "budget": price and price <= 2000,
        }
        assert each["unknowns"] == (price is None)
        if each["accelerator"] == "NVIDIA GB300":
            assert each["price_label"] == f"${500 * each['total_accelerators']:,} (chips only)"


@pytest.mark.parametrize(
    ("flag", "key"),
    [("--per-dollar", "perf_per_usd"), ("--per-accelerator", "perf_per_accelerator")],
)
def test_ranking_by_a_derived_figure_leaves_the_unknown_unranked(public, flag, key):
    results = public.json(*GPT_OSS, flag)["results"]
    known = [each[key] for each in results if each["rank"]]
    assert known == sorted(known, reverse=True)
    assert {each[key] for each in results[len(known) :]} == {None}


def test_superseded_results_are_hidden_unless_their_release_is_named(public):
    question = ("rank", "--model", "llama2-70b-99.9", "--scenario", "Offline")
    across = public.json(*question, "--as-of", "2027-03-10")["results"]
    assert {(each["release"], each["older_than_18_months"]) for each in across} == {
        *(("v5.1", True), ("v6.0", False), ("v6.1", False))
    }
    assert not any(each["superseded"] for each in across)
    assert any(
        each["superseded"] for each in public.json(*question, "--release", "v6.0")["results"]
    )


def test_filters_by_chip_and_measured_ttft(public):
    question = ("rank", "--model", "llama2-70b-99", "--scenario", "Server", "--chip", "b200")
    results = public.json(*question, "--max-ttft-ms", "500")["results"]
    assert {(each["accelerator"], each["p99_ttft_ms"] <= 500) for each in results} == {
        ("NVIDIA B200", True)
    }
    assert public.json(*question, "--nodes", "999")["no_data"]


def test_open_networks_and_unofficial_trees_are_ranked_apart(public):
    assert (
        public.one(
            "select count(distinct group_id) from platform_rankings"
            " where release = 'v5.1' and division = 'open'"
            " and model = 'resnet' and scenario = 'Offline'"
        )
        == 82
    )
    assert (
        public.rows(
            "select group_id from platform_rankings group by all"
            " having count(distinct confidence) > 1"
        )
        == []
    )


def test_without_a_model_it_lists_groups_and_a_misspelling_gets_suggestions(public):
    group = next(each for each in public.json("rank") if each["model"] == "whisper")
    assert public.json("rank", "--group", group["group_id"][:8])["count"] == group["results"]
    assert "gpt-oss-120b" in public.cli("rank", "--model", "gpt-os-120", status=2).stderr


def test_analyst_marts_follow_from_the_results(public):
    assert public.one(
        "select share_of_offline from mlperf_scenario_ratios"
        " where release = 'v5.1' and scenario = 'Server'"
        " and organization = 'Google' and accelerator = 'NVIDIA B200' and model = 'llama2-70b-99'"
    ) == pytest.approx(99169.8 / 78463.5)
    assert public.one(
        "select efficiency_pct * baseline.perf_per_accelerator from mlperf_scaling"
        " join platform_rankings as baseline on baseline.result_id = baseline_result_id"
        " where mlperf_scaling.perf = 5749440"
    ) == pytest.approx(100 * 5_749_440 / 512)
    assert public.one(
        "select mlperf_results > 0, saib_runs, tested_gpus from accelerator_evidence"
        " where accelerator = 'NVIDIA H100 SXM'"
    ) == (True, 9, 2)


def test_uploaded_rows_teach_a_new_round_chip_and_model(site, tmp_path):
    repo = Repo(tmp_path / "repo")
    new = {"MlperfModel": "New Label", "Model": "new", "accelerator_model_name": "Acme Z9-64G"}
    rows = [row | new | {"Accuracy": "exact_match: 40"} for row in sample_rows(2)]
    repo.commit(
        {
            "summary.csv": summary_csv(
                [*rows, sample_rows()[3] | {"accelerator_model_name": "Zed 1"}]
            )
        }
    )
    site.configure(mlperf=[{"release": "v9.0", "repo": repo.path, "official": True}])
    site.fetch()
    site.add(
        "alias,accelerator\nAcme Z9-64G,Acme Z9\n",
        "accelerator;vendor;memory_gb\nAcme Z9;Acme;64\n",
        "alias,model\nnew label,new-1t\n",
        "model,task,size_class,counts_tokens\nnew-1t,text generation,LLM >40B,yes\n",
        "release,published_on\nv9.0,2030-01-01\n",
        "release,published_on\nv9.0,2 April 2030\n",
        "release,model,scenario,metric,lower_bound\nv9.0,new-1t,*,exact_match,50\n",
        "release,model,scenario,metric,limit_ns\nv9.0,new-1t,Server,ttft,1000\n",
        "platform,price_usd,date,source,grade\nno such box,1,2030-01-01,made up,E\n",
    )
    site.build("unmapped_names")
    assert site.one(
        "select distinct accelerator, size_class, published_on::varchar, failed_checks"
        " from platform_rankings where model = 'new-1t'"
    ) == ("Acme Z9", "LLM >40B", "2030-04-02", ["accuracy misses"])
    assert site.one("select limit_ns, status from mlperf_latency_checks") == (1000, "unknown")
    assert site.rows("from unmapped_names order by all") == [
        ("accelerator", "Zed 1"),
        ("priced system", "no such box"),
    ]
