"""InferenceX's points: the traps of its rows, which response is current, and whole nights."""

import json

import pytest

from benchledger.answers.choosing.inferencex import CREDIT
from benchledger.core.files import sha256
from benchledger.decisions.retract import retract
from benchledger.warehouse.builds import published_build
from tests.support.dagster_runs import history, last_check, last_materialization
from tests.support.homes import Site, as_bytes
from tests.support.inferencex import JUNE, MAY, InferenceX, agentic, curve, real, row

# Each is the one row of a model of that name.
ROWS = {
    "plain": row(speed=40, output=100, ttft=12),
    "apart": row(output=100, prefill_gpus=32),
    "tp-times-ep": row(decode_ep=8, decode_dp_attention=True, num_decode_gpu=64),
    "total-twice": row(gpus=72, disagg=True),
    "apart-in-one-node": row(gpus=6, prefill_gpus=2, is_multinode=False),
    "typed": row(benchmark_type="single_turn", offload_mode="off"),
    "offloaded": row(offload_mode="on", spec_method="new"),
    "agentic": agentic(metrics={"p90_itl": 0.1, "p90_full_response_itl": 0.02}),
    "agentic-old": agentic(metrics={"p90_itl": 0.1}),
    "agentic-partly": agentic(metrics={"p90_itl": 0.1, "mean_full_response_itl": 0.02}),
    "agentic-with-lengths": row(benchmark_type="agentic_traces"),
    "new-load": row(benchmark_type="multi_turn"),
    "no-lengths": row(benchmark_type="single_turn", isl=None),
    "no-speculation": row(spec_method=None),
    "no-disagg": row(disagg=None),
    "no-nodes": row(is_multinode=None),
    "no-gpus": row(decode_tp=0),
    "no-wait": row(metrics={"median_ttft": None}),
    "no-latency": row(metrics={"mean_e2el": None}),
    "failed-requests": row(metrics={"mean_e2el": 1}),
    "pipelined": row(gpus=16, decode_tp=8),
    "future": row(date="2999-01-01"),
}
CHIPS = {"h100": "NVIDIA H100 SXM", "H200": "NVIDIA H200 SXM", "mi355x": "AMD Instinct MI355X"}
CHIPS |= {"gb300": "NVIDIA GB300", "tpu9": "tpu9"}

OLD, NEW = {1: "2026-05-01", 2: "2026-05-01"}, {1: "2026-06-01", 3: "2026-06-01"}
WITHDRAWN, LATER_THAT_DAY = {1: "2026-06-01"}, NEW | {4: "2026-06-01"}
MANY = dict.fromkeys(range(1, 11), "2026-06-01")
FEW = [{load: "2026-06-02"} for load in range(1, 5)]
# What arrives of a model, as each point's load and day, and the loads that are current after it.
ARRIVALS = {
    "old-then-new": ([("add", OLD), ("add", NEW)], NEW),
    "new-then-old": ([("add", NEW), ("add", OLD)], NEW),
    "same-day": ([("add", NEW), ("add", LATER_THAT_DAY), ("add", WITHDRAWN)], LATER_THAT_DAY),
    "twice": ([("add", OLD), ("add", NEW), ("add", OLD)], NEW),
    "both-routes": ([("fetch", NEW), ("add", NEW)], NEW),
    "old-after-fetched": ([("fetch", NEW), ("add", OLD)], NEW),
    "new-after-fetched": ([("fetch", OLD), ("add", NEW), ("fetch", OLD)], NEW),
    "withdrawn": ([("fetch", NEW), ("fetch", WITHDRAWN), ("add", NEW)], WITHDRAWN),
    "withdrawn-after-saved": ([("add", NEW), ("fetch", OLD)], OLD),
    "rolled-back": ([("fetch", OLD), ("fetch", NEW), ("fetch", OLD), ("add", NEW)], OLD),
    "dropped": ([("add", OLD), ("fetch", NEW), ("fetch", {})], {}),
    "lost-most": ([("fetch", MANY), ("fetch", FEW[0])], MANY),
    "lost-all": ([("fetch", MANY), ("fetch", {})], MANY),
    "lost-thrice": ([("fetch", each) for each in (MANY, *FEW[:3])], MANY),
    "lost-and-found": ([("fetch", MANY), ("fetch", FEW[0]), ("fetch", MANY)], MANY),
    "shrunk": ([("fetch", each) for each in (MANY, *FEW)], FEW[-1]),
    "retracted": ([("add", OLD), ("retract", NEW)], OLD),
    "misdated": ([("add", {9: "2999-01-01"}), ("add", OLD), ("add", {8: "2999-01-01"})], OLD),
}


@pytest.fixture(scope="module")
def made_up(once, empty):
    def fill(root):
        site = empty.copy(root)
        site.store(
            [each | {"model": name} for name, each in ROWS.items()],
            [row(model="qwen3.5", hardware=chip) for chip in CHIPS],
            [row(model="doubled", output=each) for each in (90, 80, 100)],
            [*curve([(20, 200), (60, 50)], model="curves"), row(model="curves", decode_ep=8)],
        )
        with InferenceX() as upstream:
            for name, (steps, _) in ARRIVALS.items():
                site.configure(**upstream.settings(name))
                for how, days in steps:
                    rows = [row(load, model=name, date=day) for load, day in days.items()]
                    if how == "fetch":
                        upstream.responses[name] = rows or [row(model="other")]
                        site.fetch()
                    else:
                        [receipt] = site.store(rows)
                    if how == "retract":
                        retract(site, [receipt.upload_id], "a test", undo=False)
            site.configure(**upstream.settings())
        site.publish()

    return Site(once("inferencex made up", fill))


def _of(site, model, columns):
    return site.one(f"select {columns} from inferencex_points where model = ?", model)


def test_lengths_speed_and_latencies(made_up):
    lengths = "input_tokens, output_tokens, stated_input_tokens, stated_output_tokens"
    assert _of(made_up, "plain", lengths) == (7373, 922, 8192, 1024)
    times = "tokens_per_s_per_user, median_ttft_ms, p99_ttft_ms, median_tpot_ms, p99_tpot_ms"
    assert _of(made_up, "plain", times) == pytest.approx((40, 12_000, 24_000, 25, 31.25))
    for model in ("plain", "apart"):
        assert _of(made_up, model, "output_tokens_per_s_per_gpu") == pytest.approx(100)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("plain", (8, "tp8", False, False, False)),
        ("typed", (8, "tp8", False, False, False)),
        ("offloaded", (8, "tp8, offload on", False, False, True)),
        ("tp-times-ep", (8, "tp8 ep8 dpa", False, False, False)),
        ("apart", (40, "32 prefill (tp32) + 8 decode (tp8)", True, True, False)),
        ("apart-in-one-node", (8, "2 prefill (tp2) + 6 decode (tp6)", True, False, False)),
        ("total-twice", (72, "72 disaggregated", True, True, False)),
    ],
)
def test_a_deployment_counts_all_its_gpus(made_up, model, expected):
    columns = "accelerators, layout, is_disaggregated, is_multinode, is_speculative"
    assert _of(made_up, model, columns) == expected
    assert _of(made_up, model, "doubt, has_fixed_lengths") == (None, True)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("new-load", "multi_turn"),
        ("no-lengths", "of stated lengths"),
        ("no-speculation", "speculatively"),
        ("no-disagg", "how many GPUs"),
        ("no-nodes", "how many GPUs"),
        ("no-gpus", "how many GPUs"),
        ("no-wait", "first token"),
        ("no-latency", "mean latency"),
        ("failed-requests", "18.93 times"),
        ("pipelined", "2.00 times"),
        ("future", "2999-01-01"),
    ],
)
def test_what_is_unknown_or_at_odds_is_doubted(made_up, model, words):
    assert words in _of(made_up, model, "doubt")


def test_other_loads_are_kept_without_anything_to_plan_on(made_up):
    assert made_up.rows(
        "select model, is_agentic, agentic_tokens_per_s_per_user,"
        " coalesce(input_tokens, output_tokens, output_tokens_per_s_per_gpu)"
        " from inferencex_points where not has_fixed_lengths order by all"
    ) == [
        ("agentic", True, 50, None),
        ("agentic-old", True, 10, None),
        ("agentic-partly", True, None, None),
        ("agentic-with-lengths", True, None, None),
        ("new-load", False, None, None),
        ("no-lengths", False, None, None),
    ]


def test_names(made_up):
    assert _of(made_up, "qwen3.5", "list(distinct model_name)") == ["Qwen3.5-397B-A17B"]
    assert _of(made_up, "plain", "model_name") == "plain"
    assert set(_of(made_up, "qwen3.5", "list(accelerator)")) == set(CHIPS.values())
    assert made_up.rows("from unmapped_names") == [("accelerator", "tpu9")]


def test_a_curve_is_one_layout_and_a_doubled_point_counts_at_its_slowest(made_up):
    assert _of(made_up, "curves", "count(distinct curve_id), count(distinct point_id)") == (2, 3)
    assert _of(made_up, "doubled", "output_tokens_per_s_per_gpu") == pytest.approx(80)


@pytest.mark.parametrize("model", ARRIVALS)
def test_which_response_is_current(made_up, model):
    query = "select concurrency, measured_on::varchar from inferencex_points where model = ?"
    assert sorted(made_up.rows(query, model)) == sorted(ARRIVALS[model][1].items())


def test_a_response_that_lost_most_of_its_rows_is_named_while_it_is_the_last(made_up):
    assert made_up.rows("select file_name, reason from rejected_inputs order by all") == [
        (f"InferenceX {name}", "it has lost most of its rows: 1 where 10 are usual")
        for name in ("lost-all", "lost-most", "lost-thrice")
    ]


def test_explain_leads_to_the_row_the_bytes_and_the_run(made_up):
    find = "select min(point_id) from inferencex_point_history where model = ? and concurrency = ?"
    point_id = made_up.one(find, "old-then-new", 1)
    said = made_up.json("explain", point_id)
    source = said["source"]
    assert (source["credit"], source["state"], len(said["history"])) == (CREDIT, "current", 2)
    raw = json.loads(made_up.cli("explain", point_id, "--raw").stdout)[source["source_row"] - 1]
    assert (raw["conc"], raw["date"], raw["run_url"]) == (1, NEW[1], source["run_url"])
    assert "upload_id" in made_up.cli("retract", point_id, "--reason", "x", status=2).stderr

    gone = made_up.json("explain", made_up.one(find, "withdrawn-after-saved", 3))
    assert gone["source"]["state"].startswith("not in the current response")


@pytest.fixture(scope="module")
def june(once, empty):
    responses = real(JUNE), real(MAY)

    def fill(root):
        site = empty.copy(root)
        site.store(*responses)
        site.publish()

    return Site(once("inferencex june", fill))


@pytest.mark.parametrize(
    ("condition", "best"),
    [
        ("true", [62.0, 69.0, 315.7, 1349.7, 1548.0, 1037.3, 1616.8, 24.1, 230.1]),
        ("median_ttft_ms <= 2000", [62.0, 69.0, 278.2, 535.0, 1548.0, 1037.3, 1616.8, 14.1, 230.1]),
        (
            "not (is_multinode or is_speculative) and framework in ('vllm', 'sglang')",
            [62.0, 42.1, 139.1, 235.5, 183.4, 67.5],
        ),
    ],
)
def test_the_best_real_point_of_each_chip(june, condition, best):
    assert june.rows(
        "select round(max(output_tokens_per_s_per_gpu), 1) from inferencex_points"
        " join accelerators using (accelerator) where doubt is null and input_tokens = 7373"
        f" and tokens_per_s_per_user >= 30 and {condition}"
        " group by accelerator order by accelerator"
    ) == [(each,) for each in best]


def test_the_traps_of_the_real_rows(june):
    stated = json.loads(real(JUNE))
    points = june.rows(
        "select accelerators, output_tokens_per_s_per_gpu from inferencex_points"
        " where sha256 = ? order by source_row",
        sha256(real(JUNE)),
    )
    overstated, recounted = {True: [], False: []}, {True: 0, False: 0}
    for each, (gpus, output) in zip(stated, points, strict=True):
        is_apart, metrics = each["disagg"], each["metrics"]
        overstated[is_apart].append(metrics.get("output_tput_per_gpu", output) / output)
        recounted[is_apart] += gpus != each["num_decode_gpu"] + is_apart * each["num_prefill_gpu"]
    assert (len(overstated[True]), round(max(overstated[True]))) == (235, 5)
    assert overstated[False] == pytest.approx([1] * 200, abs=0.013)
    assert recounted == {True: 8, False: 46}
    assert june.one(
        "select accelerators, round(output_tokens_per_s_per_gpu, 1) from inferencex_points"
        " where (accelerator, concurrency, input_tokens) = ('NVIDIA B200', 1088, 7373)"
    ) == (40, 650.8)
    assert june.one(
        "select count(*), round(max(median_ttft_ms), -3) from inferencex_points"
        " where median_ttft_ms > 10000"
    ) == (36, 292_000)
    assert june.rows(
        "select accelerator, concurrency, regexp_extract(doubt, '[0-9.]+') from inferencex_points"
        " where doubt is not null order by all"
    ) == [("AMD Instinct MI355X", 512, "41.99"), ("NVIDIA GB200", 2048, "1.28")]


def test_a_real_point_keeps_its_id_across_responses(june):
    shared, measured_again = 367, 81
    assert june.one("select count(distinct point_id), count(*) from inferencex_point_history") == (
        2 * 435 - shared,
        2 * 435 - shared + measured_again,
    )


def test_three_nights(blank):
    """New responses, the same again, and then one model that fails beside one that has moved."""
    first, moved = [row(4), row(8), row(16, date="")], [row(4, model="glm5", date="2026-07-01")]
    with InferenceX({"R1": first, "GLM-5": [row(4, model="glm5")]}) as upstream:
        blank.configure(**upstream.settings())
        said = blank.cli("run", status=3).stderr
        assert "Rejected InferenceX R1: row 3" in said
        assert f"InferenceX R1 is new, at {sha256(as_bytes(first))[:8]}" in said
        assert blank.rows("select source, source_row from rejected_inputs") == [("inferencex", 3)]
        built_at = published_build(blank).built_at

        blank.cli("run")
        assert published_build(blank).built_at == built_at

        upstream.responses = {"R1": 500, "GLM-5": moved}
        said = blank.cli("run", status=3).stderr
    assert ("InferenceX R1 is stale" in said, "InferenceX GLM-5 moved" in said) == (True, True)
    assert blank.one("select count(*), max(measured_on)::varchar from inferencex_points") == (
        3,
        "2026-07-01",
    )
    assert [
        (each["release"], each["revision"], each["freshness"])
        for each in blank.json("status")["sources"]
    ] == [("R1", sha256(as_bytes(first)), "stale"), ("GLM-5", sha256(as_bytes(moved)), "fresh")]
    with history(blank) as instance:
        checks = [last_check(instance, f"inferencex/{each}", "fetched") for each in ("R1", "GLM_5")]
        assert [each.passed for each in checks] == [False, True]
        assert not last_check(instance, "staged/inferencex", "pandera").passed
        for mart in ("gpu_servers", "serving_runs", "mlperf_results", "inferencex_points"):
            built = last_materialization(instance, mart).asset_materialization
            assert built.metadata["reused"].value == (mart != "inferencex_points")
    point_id = _of(blank, "glm5", "point_id")
    origin = blank.json("explain", point_id)["source"]["origin"]
    assert origin == f"{upstream.url}/api/v1/benchmarks?model=GLM-5"
