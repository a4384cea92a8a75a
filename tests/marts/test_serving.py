"""One home holds every scenario, each under a model or hosts of its own."""

import json
import random
import re
import shlex

import pytest
import requests

from benchledger.answers.choosing.serving import Choice, Limits, serving
from benchledger.answers.tracing.provenance import explain
from benchledger.decisions.retract import retract
from benchledger.evidence.serving.schema import ServingResult
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.journal_tables import Arrival
from benchledger.warehouse.published import open_warehouse
from tests.support import processes
from tests.support.generators import aiperf, guidellm, guidellm_load, result_folder, time_limit
from tests.support.homes import Site
from tests.support.needs import ROOT, shared
from tests.support.reports import healthy_report
from tests.support.serving import GENERATED, SECRET, console, keep, lines, sglang_run, vllm_run

H200 = {"chip": "H200", "accelerators": 8, "precision": "FP8"}
SWEEP = {4: 400.0, 16: 1280.0, 64: 3200.0, 128: 3000.0}
PRICES = """\
accelerator,accelerators,price_usd_per_hour,price_date,source,source_grade
H200,8,9,2026-01-01,a made-up quote,E
H200,8,99,2026-02-02,a dearer made-up quote,E
H200,8,28.8,2026-02-01,a made-up quote,E
H200,4,1,2026-03-01,a made-up quote for another size,E
B200,,4.5,2026-02-01,a made-up quote for a chip,E
"""
ANSWERS = ROOT / "tests/cases/answers"
TWIN = vllm_run(1234.567)
FIRST, SECOND = sglang_run(701.0), sglang_run(702.0)


def _plant_curves(site):
    sweep = [
        vllm_run(rate, cap=cap, lengths=(1010 + cap // 4, 500), failed=0)
        for cap, rate in SWEEP.items()
    ]
    keep(site, PRICES)
    keep(site, lines(*sweep), **H200)
    keep(
        site,
        vllm_run(2000.0, cap=32, lengths=(990, 510)),
        vllm_run(2400.0, cap=64, median_tpot_ms=-0.001),
        **H200 | {"chip": "B200", "accelerators": 4, "model": "acme/heron-70b"},
    )
    keep(site, vllm_run(5000.0, lengths=(8000, 500)), **H200)
    keep(site, vllm_run(5001.0), **H200 | {"precision": "bfloat16"})
    keep(site, vllm_run(5002.0), **H200 | {"precision": None})
    # No two neighbours are 10% apart, but the ends are.
    chain = [vllm_run(900.0 + n, lengths=(round(100 * 1.04**n), 50 + n % 7)) for n in range(40)]
    keep(site, lines(*chain), model="chain", **H200)


def _plant_odd_runs(site):
    odd = {
        "few failed": vllm_run(811.0, num_prompts=650),
        "many failed": vllm_run(812.0, failed=200),
        "sglang failed": sglang_run(813.0, num_prompts=1000),
        "nothing": vllm_run(814.0) | {"completed": 0, "total_output_tokens": 0, "num_prompts": 0},
        "not a number": vllm_run(815.0, output_throughput=float("nan")),
        "inflated": vllm_run(816.0, output_throughput=81600.0),
        "not streamed": vllm_run(817.0, median_tpot_ms=0.0004),
        "no input": vllm_run(822.0, total_input_tokens=0),
        "burst": vllm_run(818.0, completed=64),
        "extreme\nname": vllm_run(819.0, output_throughput=1e-320, duration=1e13),
    }
    for model, run in odd.items():
        keep(site, run, model=model, **H200)
    keep(site, vllm_run(820.0, model_id="/model"))
    keep(site, vllm_run(823.0, model_id="/models/heron/FP8"))
    keep(site, sglang_run(821.0, model="unlabelled"))
    keep(site, console(TWIN), model="twin", host="twin-host", **H200)
    keep(site, lines(FIRST), model="grown", **H200)
    keep(site, lines(FIRST, SECOND), model="grown", **H200 | {"precision": "fp4"})
    mixed = lines(sglang_run(703.0, model="mixed-a"), sglang_run(704.0, model="mixed-b"))
    keep(site, mixed, model="mixed-a", **H200)


def _plant_bursts_and_failures(site):
    labels = H200 | {"model": "Hub/Bursts"}
    alike = {"cap": 100, "lengths": (1024, 128), "completed": 100}
    keep(site, vllm_run(4565.0, **alike), **labels)
    steady = (ANSWERS / "b200-steady-invented.json").read_text()
    keep(site, steady, vllm_run(4564.0, tpot_ms=15.0, **alike), **labels | {"chip": "B200"})

    log = (ANSWERS / "vllm-most-requests-failed.log").read_text()
    keep(site, log, model="bar", **H200)
    log = console(sglang_run(824.0, num_prompts=2000))
    keep(site, log.replace("Namespace(", "benchmark_args=TrafficArgs("), model="arguments", **H200)
    keep(site, sglang_run(825.0) | {"errors": None}, model="uncounted", **H200)


def _plant_servers(site):
    chance = random.Random(1)
    keep(site, *map(healthy_report, ("slow.example.org", "fine0", "aged")))
    known = {"accelerators": 8, "precision": "fp8", "model": "fleet"}
    for number in range(12):
        run = vllm_run(3000 * chance.gauss(1, 0.01))
        keep(site, run, host=f"fine{number}", chip="H100 SXM", **known)
    keep(site, vllm_run(2100.0), host="slow", **known)
    keep(site, vllm_run(2101.0, cap=32), host="other-load", chip="H100 SXM", **known)
    keep(site, vllm_run(1000.0, failed=300, day=2), host="fine0", chip="H100 SXM", **known)

    def history(host, *runs):
        keep(site, *runs, host=host, chip="H100", **known | {"model": host})

    history("aged", *(vllm_run(2550.0 + day, day=day) for day in (2, 3, 4)), vllm_run(3010.0))
    history("repaired", vllm_run(3011.0, day=2), vllm_run(2000.0))
    history("misdated", vllm_run(3012.0, date="20990101-000000"))
    history("misdated", vllm_run(2001.0, date="19700101-000000"))
    history("unproven", vllm_run(3013.0), vllm_run(2002.0, day=2))
    history("unproven", vllm_run(3014.0, date="20990101-000000"))
    history(
        "drafting", vllm_run(3015.0, spec_decode_acceptance_length=2.5), vllm_run(2003.0, day=2)
    )
    history("ramped", vllm_run(3016.0), vllm_run(2004.0, day=2, ramp_up_strategy="linear"))
    history("quantized", sglang_run(3017.0, server={"quantization": "awq"}), sglang_run(2005.0))
    history("prompts", sglang_run(3018.0) | {"dataset_name": "sharegpt"}, sglang_run(2006.0))
    history("replay", sglang_run(3019.0), sglang_run(2007.0) | {"request_rate": "trace"})
    paced = [{"day": 1, "tpot_ms": 20.0}, {"day": 2, "tpot_ms": 40.0}]
    history("paced", *(vllm_run(1500.0, cap=None, request_rate=3.0, **each) for each in paced))


def _plant_load_generators(site):
    broken = {
        "cancelled": aiperf(831.0, was_cancelled=True),
        "incomplete": aiperf(832.0, is_complete=False),
        "aiperf failed": aiperf(833.0, error_request_count={"unit": "requests", "avg": 160.0}),
        "guidellm failed": guidellm(guidellm_load(834.0, errored=160)),
        "saturated": guidellm(guidellm_load(835.0, stop={"over_saturation": {"metadata": {}}})),
    }
    for model, result in broken.items():
        keep(site, result, model=model, **H200)
    keep(site, guidellm(guidellm_load(836.0, incomplete=40)), model="cut off", **H200)
    phases = (aiperf(837.0, ok=ok, phases=({}, {})) for ok in (60, 160, 100))
    keep(site, *phases, model="phases", **H200)
    folder = (data for data in result_folder(838.0).values() if b"\0" not in data)
    site.store(*folder, host="generated", model="folder", **H200)
    for day, ok in enumerate((160, 70)):
        load = guidellm_load(5.0 * ok, ok=ok, stop=time_limit(100))
        load["start_time"] += 86_400 * day
        keep(site, guidellm(load), host="timed", model="timed", **H200)


@pytest.fixture(scope="module")
def served(once, empty):
    def fill(root):
        site = empty.copy(root)
        for plant in (_plant_curves, _plant_odd_runs, _plant_bursts_and_failures, _plant_servers):
            plant(site)
        _plant_load_generators(site)
        site.publish()

    return Site(once("served", fill))


def _answer(site, model="Heron-70B", **limits):
    with open_warehouse(site) as warehouse:
        return serving(warehouse, Choice(model), Limits(**limits)).document


def _bests(site, **limits):
    [group] = (each for each in _answer(site, **limits)["groups"] if len(each["hardware"]) == 2)
    return {
        curve["accelerator"]: best and (best["output_tokens_per_second"], best["rank"])
        for curve in group["hardware"]
        for best in [curve["best"]]
    }


def _of(site, model, columns):
    return site.one(f"select {columns} from serving_runs where model = ?", model)


def test_a_folder_of_each_load_generator_gives_one_ranked_run(served):
    assert served.rows(
        "select tool, is_ranked, tokens_per_second_per_user, dated_by, hour(tested_at), caveats"
        " from serving_runs where model = 'folder' order by tool"
    ) == [("aiperf", True, 50, "local_time", 12, []), ("guidellm", True, 50, "tool", 12, [])]


def test_many_requests_cut_off_are_a_caveat(served):
    caveat = "cut-off requests are not counted"
    assert _of(served, "cut off", "is_ranked, caveats") == (True, [caveat])


def test_the_files_of_aiperf_s_phases_are_one_run(served):
    assert _of(served, "phases", "completed_requests, is_ramped") == (160, True)


@pytest.mark.parametrize("typed", ["heron-70b", "ACME/Heron-70B", "/data/heron_70b/"])
def test_a_model_is_asked_for_by_the_last_part_of_its_name(served, typed):
    assert _answer(served, typed) == _answer(served)


def test_a_model_that_is_only_filed_under_its_hub_id_is_found_without_it(served):
    [group] = _answer(served, "BURSTS")["groups"]
    assert group["model"] == "Hub/Bursts"
    assert "Did you mean Bursts" in served.cli("serving", "--model", "burts", status=2).stderr


def test_the_manual_s_sweeps_do_not_measure_the_prefix_cache():
    vllm, sglang = re.findall(
        r"(?s)```text(.*?)```", (ROOT / "docs/own-benchmarks.md").read_text()
    )[:2]
    assert ("--seed $" in vllm, "--flush-cache" in sglang) == (True, True)


def test_a_group_shares_model_precision_and_real_lengths(served):
    groups = {
        group["title"].lower(): sum(len(curve["points"]) for curve in group["hardware"])
        for group in _answer(served)["groups"]
    }
    assert groups == {
        "heron-70b, fp8, about 1,012 tokens in and 500 out": 6,
        "heron-70b, fp8, about 8,000 tokens in and 500 out": 1,
        "heron-70b, bf16, about 1,000 tokens in and 500 out": 1,
        "heron-70b, precision not stated, about 1,000 tokens in and 500 out": 1,
    }
    assert served.rows("select rank from serving_curves() where precision is null") == [(None,)]


def test_near_lengths_do_not_chain_beyond_the_tolerance(served):
    spans = served.rows(
        "select count(*), max(mean_input_tokens) / min(mean_input_tokens),"
        " max(mean_output_tokens) / min(mean_output_tokens)"
        " from serving_runs where model = 'chain' group by group_id"
    )
    assert sum(runs for runs, *_ in spans) == 40 > len(spans)
    assert max(max(ratios) for _, *ratios in spans) <= 1.1


@pytest.mark.parametrize(
    ("limits", "h200", "b200"),
    [
        ({}, (3200, 2), (2400, 1)),
        ({"max_tpot_ms": 20}, (3200, 2), (2000, 1)),  # the faster B200 run has no TPOT
        ({"max_tpot_ms": 20, "p99": True}, (1280, 2), (2000, 1)),
        ({"max_ttft_ms": 100, "max_tpot_ms": 20}, (1280, 1), None),
        ({"max_tpot_ms": 1}, None, None),
    ],
)
def test_the_best_point_is_a_measured_one_within_the_limits(served, limits, h200, b200):
    assert _bests(served, **limits) == {"NVIDIA H200 SXM": h200, "NVIDIA B200": b200}


def test_a_point_has_its_speeds_and_cost(served):
    assert served.rows(
        "select output_tokens_per_second_per_accelerator, tokens_per_second_per_user,"
        " round(usd_per_million_tokens, 9), price_basis, is_on_frontier from serving_curves()"
        " where model ilike '%heron-70b' and output_tokens_per_second in (2000, 3000, 3200)"
        " order by output_tokens_per_second"
    ) == [
        (500, 62.5, 2.5, "chips only", True),
        (375, pytest.approx(23.4375), 2.666666667, "system", False),
        (400, 50, 2.5, "system", True),
    ]
    assert _of(served, "paced", "distinct usd_per_million_tokens, price_basis") == (None, "unknown")


def test_broken_runs_are_kept_marked_and_on_no_curve(served):
    assert dict(served.rows("select model, problem from serving_runs where not is_valid")) == {
        "many failed": "200 of 840 requests failed",
        "sglang failed": "360 of 1,000 requests failed",
        "nothing": "no request completed",
        "not a number": "no throughput was measured",
        "extreme\nname": "no throughput was measured",
        "no input": "no input token was counted",
        "inflated": "its throughput is not its tokens over its duration",
        "bar": "280 of 400 requests failed",
        "arguments": "1,360 of 2,000 requests failed",
        "fleet": "300 of 940 requests failed",
        "cancelled": "it was cancelled",
        "incomplete": "its client says that it is incomplete",
        "aiperf failed": "160 of 320 requests failed",
        "guidellm failed": "160 of 320 requests failed",
        "saturated": "its client stopped it for saturation",
    }
    assert served.rows("from serving_curves() where not is_valid") == []
    assert _of(served, "few failed", "is_ranked, caveats") == (True, ["some requests failed"])
    assert _of(served, "burst", "is_ranked, is_burst") == (True, True)
    unmeasured = "median_tpot_ms, p99_tpot_ms, tokens_per_second_per_user"
    assert _of(served, "not streamed", unmeasured) == (None, None, None)


def test_a_burst_is_best_only_without_a_steady_run_and_ranks_behind_one(served):
    assert served.rows(
        "select output_tokens_per_second, is_best, is_on_frontier, rank from serving_curves()"
        " where model = 'Hub/Bursts' order by 1"
    ) == [(3900, True, True, 1), (4564, False, False, None), (4565, True, True, 2)]
    assert _bests(served, model="bursts", max_tpot_ms=16)["NVIDIA B200"] is None


def test_a_trace_and_uncounted_failures_are_ranked_and_marked(served):
    assert _of(served, "uncounted", "is_ranked, failed_requests, caveats") == (
        (True, None, ["failed requests not counted"])
    )
    assert served.one(
        "select is_ranked, 'it replays a trace' in caveats from serving_runs where replays_trace"
    ) == (True, True)


def test_a_run_keeps_the_id_that_retractions_name(served):
    assert (_of(served, "bar", "run_id"), _of(served, "many failed", "run_id")) == (
        ("ac0dc9e78fac7597", "28c62fb30c835358")
    )


def test_labels_come_from_flags_the_file_and_a_known_host(served):
    assert served.one(
        "select model, accelerator, total_accelerators, hostname, group_id, is_ranked"
        " from serving_runs where file_model = '/model'"
    ) == (None, None, None, None, None, False)
    assert served.one("select model from serving_runs where file_model like '%/FP8'") is None
    assert served.one(
        "select server_name, accelerator from serving_runs where hostname = 'slow'"
    ) == ("slow.example.org", "NVIDIA H100 SXM")
    assert _of(served, "aged", "distinct accelerator") == "NVIDIA H100 SXM"
    assert served.rows(
        "select output_tokens_per_second, model, precision from serving_runs"
        " where output_tokens_per_second between 701 and 704 order by 1"
    ) == [
        (701, "grown", "fp8"),
        (702, "grown", "fp4"),
        (703, "mixed-a", "fp8"),
        (704, "mixed-b", "fp8"),
    ]


def test_only_a_server_well_behind_on_the_same_setup_and_load_gets_a_finding(served):
    assert served.rows(
        "select server_name, rule, severity, round(shortfall_pct) from serving_judgements"
        " where severity <> 'pass' order by 1"
    ) == [
        ("aged", "serving_degraded", "warn", 15),
        ("misdated", "serving_degraded", "fail", 34),
        ("paced", "serving_degraded", "warn", 50),
        ("slow.example.org", "serving_behind_fleet", "fail", 30),
        ("timed", "serving_degraded", "fail", 56),  # with fewer requests in the same time
        ("unproven", "serving_degraded", "fail", 34),
    ]
    assert served.one("select count(*) from serving_judgements where server_name ^@ 'fine'") == 12


def test_one_server_has_a_best_point_and_findings_of_its_own(served):
    with open_warehouse(served) as warehouse:
        answer = serving(warehouse, Choice(host="SLOW"), Limits()).document
    [group], [finding] = answer["groups"], answer["findings"]
    assert group["hardware"][0]["best"]["output_tokens_per_second"] == 2100
    assert "30% below the median of 12 other servers" in finding["message"]


def test_a_finding_counts_in_the_verdict(served):
    assert served.rows(
        "select server_name, verdict from gpu_servers where gpus > 0 order by 1"
    ) == [("aged", "warn"), ("fine0", "warn"), ("slow.example.org", "fail")]
    assert served.one("select count(*) from gpu_findings where rule ^@ 'serving_'") == 7


def test_a_broken_latest_run_is_a_warning(served):
    assert served.rows("select server_name from gpu_findings where rule = 'serving_broken'") == [
        ("fine0",)
    ]


def test_a_family_as_a_label_is_marked_and_hides_none_of_its_chips(served):
    assert _of(served, "repaired", "distinct caveats") == [
        "its chip is none that `accelerators` lists"
    ]
    with open_warehouse(served) as warehouse:
        points = serving(warehouse, Choice(chips=("H100",)), Limits()).rows.records()
    assert {point["accelerator"] for point in points} == {"H100", "NVIDIA H100 SXM"}


def test_the_command_shows_curves_and_no_secret(served):
    shown = served.cli("serving", "--max-tpot-ms", 20).stdout
    for text in ("median TPOT up to 20 ms", "Curve of 8 x NVIDIA H200 SXM", "a made-up quote."):
        assert text in shown
    assert "200 of 840 requests failed" in shown
    assert "--chip NAME --accelerators 8 --precision P" in shown
    everything = [shown, served.cli("serving", "--format", "json").stdout]
    with open_warehouse(served) as warehouse:
        for name in warehouse.column("select table_name from duckdb_tables()"):
            everything.append(str(warehouse.rows(f"from {name}").values))
    assert not any(secret in text for text in everything for secret in (SECRET, GENERATED))
    assert "above 0" in served.cli("serving", "--max-ttft-ms", "nan", status=2).stderr


def test_labelling_twins_explain_and_retract(served, tmp_path):
    site = served.copy(tmp_path / "home")
    console_id = _of(site, "twin", "run_id")
    [unlabelled] = _answer(site, "unlabelled")["unranked"]
    command = unlabelled["command"].replace("NAME", "B200").replace(" P", " fp4")
    (_, *printing), (_, *adding) = map(shlex.split, command.split(" | "))
    site.cli(*adding, stdin=site.cli(*printing).stdout, own_process=True)
    keep(site, TWIN, json.dumps(TWIN, indent=2))
    slow_id = site.one("select run_id from serving_runs where hostname = 'slow'")
    retract(site, [slow_id[:8]], "wrong flags", undo=False)
    burst_id = _of(site, "burst", "run_id")
    retract(site, [burst_id], "too short", undo=False)
    keep(site, console(vllm_run(818.0, completed=64)), model="burst")
    site.publish()

    assert _of(site, "unlabelled", "run_id, accelerator, total_accelerators, is_ranked") == (
        (unlabelled["run_id"], "NVIDIA B200", 8, True)
    )
    assert _of(site, "twin", "output_tokens_per_second, forms, hostname, is_ranked") == (
        (1234.567, ["console", "json"], "twin-host", True)
    )
    assert site.rows("from serving_runs where hostname = 'slow' or model = 'burst'") == []
    assert site.one("select verdict from gpu_servers where server_name ^@ 'slow'") == "pass"
    with open_warehouse(site) as warehouse:
        twin, withdrawn = explain(warehouse, console_id, site), explain(warehouse, slow_id, site)
    assert (twin.parts["run"]["run_id"], len(twin.files)) == (_of(site, "twin", "run_id"), 3)
    assert withdrawn.parts["run"]["state"] == "retracted"


# File: its runs, then the first one's cap, completed requests, throughput, TTFT and TPOT.
SAMPLES = {
    "gptoss/gptoss_fp4_h200_tp8_conc64": (1, 64, 640, 3020.600, 330.121, 20.053),
    "cloudrift-4xh200-dsv4flash": (1, 32, 128, 1706.943, 1093.695, 14.660),
    "dstack-2024-mi300x-broken-run": (1, None, 17, 0, None, None),
    "scicom-8xh100-gptoss-in8192": (1, 100, 100, 1513.181, 1127.080, 35.048),
    "datacrunch": (6, None, 300, 504.955, 218.808, None),
    "cloudrift-8xb200-glm46-c128": (1, 128, 256, 2735.35, 1078.99, 46.33),
    "michaelvll": (12, None, 50, 1045.88, 302.65, None),
    "nerdalert": (9, None, 300, 2258.212, 52.869, 13.686),
    "many-blocks": (23, None, 1, 18.75, 314.58, 50.19),
    "william": (1, None, 996, 825.94, 606.88, None),
    "scicom-8xb200": (1, 100, 100, 4564.882, 807.368, 15.286),
    "wentao": (1, 32, 320, 797.81, 968.59, 36.07),
}


def test_every_public_sample_gives_its_values_by_every_route(blank, tmp_path):
    folders = [path for path in shared("data/serving").iterdir() if path.is_dir()]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    blank.cli("add", *folders, "--chip", "H200", "--accelerators", 8, "--precision", "fp4")
    blank.publish()
    for name, (runs, *first) in SAMPLES.items():
        rows = blank.rows(
            "select concurrency, completed_requests, output_tokens_per_second, median_ttft_ms,"
            " median_tpot_ms from serving_runs where contains(file_name, ?) order by source_row",
            name,
        )
        assert (len(rows), list(rows[0])) == (runs, pytest.approx(first, abs=0.0005)), name
    assert blank.one("select count(*), count(*) filter (not is_valid) from serving_runs") == (66, 1)
    assert blank.rows(
        "select list(round(output_tokens_per_second) order by concurrency) from serving_curves()"
        " where model = 'gpt-oss-120b' and tool = 'vllm' group by group_id"
    ) == [([329, 613, 1109, 1932, 3021],)]
    assert blank.one("select model from serving_runs where file_name like '%misnamed%'") == (
        "deepseek-r1"
    )

    inbox, http = Site(tmp_path / "by inbox"), Site(tmp_path / "by http")
    inbox.inbox.mkdir(parents=True)
    for number, path in enumerate(files):
        (inbox.inbox / f"{number}{path.suffix}").write_bytes(path.read_bytes())
    Inbox(inbox).collect()
    with processes.serving(http) as (_, url):
        for path in files:
            requests.post(
                f"{url}/uploads?chip=H200&accelerators=8&precision=fp4",
                data=path.read_bytes(),
                headers={"Authorization": f"Token {processes.TOKEN}"},
                timeout=60,
            ).raise_for_status()
    added = Store(blank, "serving").read(ServingResult).sort("sha256", "source_row")
    for site in (inbox, http):
        site.stage()
        assert Store(site, "serving").read(ServingResult).sort("sha256", "source_row").equals(added)
    assert set(Store(http, "serving").read(Arrival)["label_accelerators"]) == {8}
