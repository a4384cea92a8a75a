"""Plans on measured curves: the user's own, and InferenceX's."""

import re
import shlex
import shutil
import statistics
import subprocess

import duckdb
import pytest

from benchledger.warehouse.published import open_warehouse
from tests.marts.test_inferencex import june  # noqa: F401
from tests.support.curves import (
    ADVICE,
    NEED,
    TERMS,
    assert_is_the_memo,
    curves_fixture,  # noqa: F401
)
from tests.support.needs import ROOT
from tests.support.pages import explained
from tests.support.purchase import B200, H200, assert_shows_what_is_printed

FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in TERMS.items()]
ASKED = ("plan", "--need", "Heron-70B:8192/1024:20k", "--max-tpot-ms", 20, *FLAGS)


def planned(site, model, *flags, lengths="8192/1024", tpot_ms=20):
    need = f"{model}:{lengths}:6000"
    return site.json("plan", "--need", need, "--max-tpot-ms", tpot_ms, *flags)


def rates(answer):
    return [each["curve"]["rate"] for each in answer["options"]]


def gaps(answer):
    return {each["gap"]: each["loads"] for each in answer["advice"] if each["gap"] != "chips"}


def test_the_macro_and_the_command_give_the_memo(curves):
    terms = ", ".join(f"{name} := {value}" for name, value in TERMS.items())
    with open_warehouse(curves) as warehouse:
        options = warehouse.records(f"from plan(needs := [{NEED}], max_tpot_ms := 20, {terms})")
    assert_is_the_memo(options)
    answer = curves.json(*ASKED)
    assert_is_the_memo(answer["options"])
    assert answer["recommendation"]["text"] == ADVICE
    assert [each["basis"] for each in answer["options"]] == ["own runs"] * 3
    assert [each["curve"]["is_estimate"] for each in answer["options"]] == [True, True, False]


def test_the_memo_leads_to_each_point_and_quote_and_says_nothing_of_mlperf(curves):
    memo = curves.cli(*ASKED, "--format", "markdown").stdout
    assert "11 of 2,000 tok/s (estimate; measured 14)" in memo
    assert "2 GPUs, fp8, vllm client, yours, 2026-05-01" in memo
    ids = re.findall(r"\| ([0-9a-f]{8}) \|", memo)
    assert (
        sorted(explained(curves, each)[0] for each in ids) == ["prices"] * 3 + ["serving_runs"] * 5
    )
    assert not re.search("MLPerf|MLCommons|InferenceX", memo)
    assert "Quoted, but with no such curve: NVIDIA L40S." in memo


def test_a_power_limit_holds_for_whole_servers(curves):
    options = curves.json(*ASKED, "--max-power", "45kW")["options"]
    assert {each["accelerator"]: each["fits_power"] for each in options[::2]} == {
        B200: True,
        H200: False,
    }


@pytest.mark.parametrize(
    ("model", "flags", "expected", "lacking"),
    [
        ("waits", [], [400], {}),
        ("waits", ["--max-ttft-ms", 12_000], [600], {}),
        ("dips", [], [600], {}),
        ("wide", [], [600], {"wide": [8, 16]}),
        ("other-client", [], [600], {"wide": [4, 8, 16, 32]}),
        ("logged", [], [600], {}),
        ("silent", [], [], {"no latency": [4, 8, 16, 32, 64]}),
        ("bursts", [], [400], {"ends": [16, 32]}),
        ("again", [], [600], {}),
        ("fleet", [], [400], {"ends": [16, 32]}),
        ("apart", [], [400], {"ends": [16, 32], "too slow": [4, 8]}),
    ],
)
def test_only_sound_points_of_one_setup_are_joined(curves, model, flags, expected, lacking):
    answer = planned(curves, model, *flags)
    assert (rates(answer), gaps(answer)) == (pytest.approx(expected, rel=1e-3), lacking)


def test_nothing_is_estimated_beyond_a_curve_s_ends(curves):
    slow = planned(curves, "dips", tpot_ms=1000)
    assert (rates(slow), gaps(slow)) == ([900], {"ends": [32, 64]})
    fast = planned(curves, "dips", tpot_ms=15.9)
    assert (fast["options"], fast["recommendation"]) == ([], None)
    assert gaps(fast) == {"too slow": [2, 4]}


@pytest.mark.parametrize(
    ("lengths", "is_lower_bound"),
    [
        ("7124/891", False),
        ("9637/1204", False),
        ("8k/1k", False),
        ("7123/1024", True),
        ("9638/1024", None),
        ("8192/890", None),
        ("8192/1205", None),
    ],
)
def test_lengths_match_within_15_percent_or_bound_from_below(curves, lengths, is_lower_bound):
    answer = planned(curves, "dips", lengths=lengths)
    bounds = [each["curve"]["is_lower_bound"] for each in answer["options"]]
    assert bounds == ([] if is_lower_bound is None else [is_lower_bound])
    assert ("lengths" in gaps(answer)) == (is_lower_bound is not False)


def test_replicas_are_packed_into_the_usual_and_the_quoted_servers(curves):
    def servers(model):
        options = planned(curves, model)["options"]
        return {each["total_accelerators"]: each["systems_needed"] for each in options}

    assert servers("large") == {8: 10 * 2}
    assert servers("small") == {4: 5, 8: 3}


def test_the_command_to_measure_keeps_a_model_s_name_as_text(curves):
    [lacking] = planned(curves, "it's $(odd)", lengths="100/7")["to_measure"]
    script = f"vllm() {{ printf '%s\\n' \"$@\"; }}; {lacking['command']}"
    words = subprocess.check_output(["sh", "-c", script], text=True).splitlines()
    assert words.count("--model=it's $(odd)") == 5
    assert "--random-input-len 100 --random-output-len 7 --max-concurrency 4" in shlex.join(words)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--need", "heron:8192/1024:1"], "There are curves of: acme/Heron-70B-FP8."),
        (["--need", "unlabelled:8192/1024:1"], "2 runs of yours are in no curve"),
        (["--need", "heron-70b:Server:1"], "--need heron-70b:8192/1024:1"),
        (["--need", "heron-70b:8192:1"], "not the tokens in and out"),
        (["--need", "heron-70b:8192/0:1"], "not a number above 0"),
        (["--need", "heron-70b:8/1:1", "--need", "a:Server:1"], "never ranked together"),
        (["--need", "heron-70b:8/1:1", "--release", "v6.1"], "not curves"),
        (["--need", "a:Server:1", "--precision", "fp8"], "choose among curves"),
    ],
)
def test_a_need_that_cannot_be_planned_is_told_why(curves, arguments, message):
    assert message in curves.cli("plan", *arguments, status=2).stderr


def test_the_command_in_a_refusal_stays_one_line(curves):
    said = curves.cli("plan", "--need", "heron:8192/1024:1", status=2, env={"COLUMNS": "60"}).stderr
    command = said.splitlines()[-1]
    assert (command[:10], command[-6:]) == ("for cap in", "; done")


def test_the_macro_too_keeps_mlperf_and_curves_apart(curves):
    with pytest.raises(duckdb.Error, match="never planned together"):
        curves.rows(f"from plan(needs := [{NEED}, ('a', 'Server', 1)])")


def setups(answer):
    return {
        (each["accelerator"], each["curve"]["precision"]): (each["basis"], each["curve"]["rate"])
        for each in answer["options"]
    }


@pytest.mark.parametrize("model", ["dsr1", "deepseek-r1", "deepseek-ai/DeepSeek-R1-0528"])
def test_the_user_s_curve_comes_before_a_public_one_that_a_buyer_can_run(curves, model):
    answer = planned(curves, model)
    assert setups(answer) == {
        (H200, "fp8"): ("own runs", pytest.approx(600)),
        (H200, "fp4"): ("inferencex", pytest.approx(8 * 200)),
        (B200, "fp8"): ("inferencex", pytest.approx(8 * 200)),
    }
    assert "the precision that your model needs" in answer["recommendation"]["text"]
    said = " ".join(answer["notes"])
    assert f"3.0 times on {B200}. Only they answer for: NVIDIA GB200." in said
    assert "MI300X at fp8: too slow" in said
    assert "MI355X at fp8: no point that counts" in said
    assert "by SemiAnalysis" in said


def test_flags_admit_other_setups_and_narrow_them(curves):
    answer = planned(curves, "dsr1", "--any-setup", "--precision", "FP8")
    assert setups(answer) == {
        (H200, "fp8"): ("own runs", pytest.approx(600)),
        (B200, "fp8"): ("inferencex", pytest.approx(8 * 600)),
        ("NVIDIA GB200", "fp8"): ("inferencex", pytest.approx(12 * 200)),
    }
    alone = planned(curves, "dsr1", "--any-setup", "--chip", "B200")
    assert "speculative decoding" in alone["recommendation"]["could_overturn"]
    [rack] = [each for each in answer["options"] if each["is_rack_slice"]]
    assert (rack["replicas_needed"], rack["systems_needed"], rack["total_accelerators"]) == (
        3,
        9,
        4,
    )
    assert rates(planned(curves, "dsr1", "--software", "vLLM", "--chip", "B200")) == [800]
    assert rates(planned(curves, "dsr1", "--precision", "nvfp4")) == [1600]


def test_several_needs_share_a_server_and_not_a_setup(curves):
    answer = planned(curves, "dsr1", "--need", "heron-70b:8192/1024:20k")
    assert {
        each["accelerator"]: (each["basis"], [one["systems_needed"] for one in each["workloads"]])
        for each in answer["options"]
    } == {B200: ("inferencex and own runs", [4, 3]), H200: ("own runs", [2, 5])}
    assert [each["accelerator"] for each in answer["lacking_a_result"]] == ["AMD Instinct MI355X"]


def test_serving_shows_public_frontiers_beside_the_user_s_with_their_cost(curves):
    answer = curves.json("serving", "--model", "dsr1", "--max-tpot-ms", 20)
    [group] = answer["groups"]
    best = {(p["accelerator"], p["precision"]): p for p in answer["inferencex"] if p["is_best"]}
    assert best.keys() == {(H200, "fp8"), (H200, "fp4"), (B200, "fp8")}
    point = best[B200, "fp8"]
    assert point["group_ids"] == [group["group_id"]]
    assert point["usd_per_million_tokens"] == pytest.approx(6e6 / (3600 * 100))
    assert explained(curves, point["point_id"])[0] == "inferencex_points"
    assert "by SemiAnalysis" in curves.cli("serving", "--group", group["group_id"]).stdout
    assert curves.json("serving", "--model", "heron-70b")["inferencex"] == []


def test_a_quote_that_only_curves_can_use_asks_for_no_attention(curves):
    assert curves.rows("from unused_prices") == []


def test_the_manual_s_first_plan_is_this_one(curves):
    assert_shows_what_is_printed(curves, 0)


def test_real_curves_give_the_best_measured_points_of_one_server(june):  # noqa: F811
    best = {}
    for software in ("vllm", "sglang"):
        answer = planned(june, "deepseek-r1", "--software", software, tpot_ms=1000 / 30)
        for option in answer["options"]:
            chip = option["accelerator"].split()[-1 - option["accelerator"].endswith("SXM")]
            best[chip] = max(best.get(chip, 0), option["min_perf"] / 8)
            assert option["min_perf"] <= option["median_perf"]
    expected = {"B200": 235.5, "B300": 183.4, "H200": 67.5, "MI300X": 62.0, "MI325X": 42.1}
    assert best == pytest.approx(expected | {"MI355X": 139.1}, abs=0.051)


def test_the_back_test_is_as_the_manual_says(june, tmp_path):  # noqa: F811
    """Each point in turn is left out of a copy of its curve, and estimated from the rest."""
    with duckdb.connect(shutil.copy(june.warehouse, tmp_path)) as warehouse:
        warehouse.execute(
            """
            create table hidden as from curve_points where left_out_as is null;
            create or replace table curve_points as
            select others.* replace (hidden.point_id as model_alias, hidden.point_id as model_key)
            from hidden join hidden as others using (curve_id)
            where others.point_id <> hidden.point_id
            """
        )
        needs = (
            "(select list((point_id, input_tokens || '/' || output_tokens, median_tpot_ms))"
            " from hidden)"
        )
        errors = warehouse.execute(
            f"""
            select rate / output_tokens_per_s - 1, measured_rate / output_tokens_per_s - 1
            from curve_rates({needs}) as rates join hidden on rates.model = point_id
            where is_estimate
            """
        ).fetchall()
    rows = ""
    for place, name in enumerate(("The estimate", "The faster point")):
        its = [each[place] for each in errors]
        tenths = statistics.quantiles(map(abs, its), n=10, method="inclusive")
        too_high = statistics.mean(each > 0.1 for each in its)
        rows += f"| {name} | {len(its)} | {tenths[4]:.1%} | {tenths[8]:.1%} | {too_high:.0%} |\n"
    assert rows in (ROOT / "docs/method.md").read_text(), rows
