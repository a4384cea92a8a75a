"""One home of made-up MLPerf rounds, in which each rule has a case that is easy to check by eye."""

import json

import pytest

from benchledger.answers.choosing.plan import plan
from benchledger.answers.choosing.plan_terms import Extent, Need, Setups, Terms
from benchledger.answers.choosing.ranking import Question
from benchledger.answers.choosing.ranking_view import rank
from benchledger.warehouse.published import open_warehouse
from tests.support.homes import Site
from tests.support.needs import ROOT
from tests.support.repos import (
    POWER_WINDOW,
    RESULT,
    Repo,
    endpoints_files,
    loadgen_files,
    power_samples,
    result,
    sample_rows,
    small_tree,
    summary_csv,
)

OSS, LLAMA, STRICT = "gpt-oss-120b", "llama2-70b-99", "llama2-70b-99.9"
DEEPSEEK, QWEN, WAN = "deepseek-r1", "qwen3-vl-235b-a22b", "wan-2.2-t2v-a14b"
GB300, B200, MI355X = "NVIDIA GB300", "NVIDIA B200-SXM-180GB", "AMD Instinct MI355X"
SAMPLES, QUERIES, MILLISECONDS = ({"Units": u} for u in ("Samples/s", "Queries/s", "Latency (ms)"))
LAGGING = ROOT / "tests/cases/mlperf-summary-lags-new-system"
UNLISTED = "closed/Acme/results/forgotten/gpt-oss-120b/Offline"

PRICES = """\
organization,platform,accelerator,accelerators,price_usd,price_usd_per_hour,declared_power_w,date,source,grade
,NVIDIA Rack,,,3000000,,,2026-10-01,made up,E
,Pod,,8,300000,,,2026-10-01,made up,E
,,B300,8,900000,,,2026-01-01,made up and outdated,E
,,B300,8,400000,37.8,14000,2026-10-01,made up,E
,,MI355X,,10000,1,1000,2026-10-01,"made up\nForged line",E
ORACLE,slice,,,700000,,,2026-10-01,made up,E
,no such box,,,1,,,2026-10-01,made up,E
"""
NEW_ROUND = (
    "alias,accelerator\nAcme Z9-64G,Acme Z9\n",
    "accelerator;vendor;memory_gb\nAcme Z9;Acme;64\n",
    "alias,model\nnew label,new-1t\n",
    "alias,organization\nacme inc,Acme\n",
    "model,task,size_class,counts_tokens\nnew-1t,text generation,LLM >40B,yes\n",
    "release,published_on\nv9.0,2030-01-01\n",
    "release,published_on\nv9.0,2 April 2030\n",
    "release,model,scenario,change\nv9.0,new-1t,*,the prompts changed\n",
    "release,model,scenario,metric,lower_bound\nv9.0,new-1t,*,exact_match,50\n",
    "release,model,scenario,metric,limit_ns\nv9.0,new-1t,Server,ttft,1000\n",
)
# Spellings of v4.1 and of SAIB, which no file at hand has.
OTHER_ROUNDS_CHIPS = {
    "AMD Instinct MI300X-NPS1-SPX-192GB-750W": "AMD Instinct MI300X",
    "AMD MI300X-NPS1-SPX-192GB-750W": "AMD Instinct MI300X",
    "NVIDIA H200-SXM-141GB-CTS": "NVIDIA H200 SXM",
    "NVIDIA GH200 Grace Hopper Superchip 96GB": "NVIDIA GH200 96GB",
    "NVIDIA Jetson AGX Orin 64G": "NVIDIA Jetson AGX Orin",
    "TPU v5e": "Google TPU v5e",
    "TPU v6": "Google TPU v6",
    "UntetherAI speedAI240 Preview": "UntetherAI speedAI240 Preview",
    "UntetherAI speedAI240 Slim": "UntetherAI speedAI240 Slim",
    "Tesla T4": "NVIDIA T4",
    "NVIDIA RTX A5000 GPU": "NVIDIA RTX A5000",
}


def _release(logged, rows, files=None):
    """`logged` rows get a log that agrees with them."""
    files = {"summary.csv": summary_csv([*logged, *rows])} | (files or {})
    for row in logged:
        files |= loadgen_files(row)
    return files


def _v5_1():
    rows = [result("Returner", "box", "mixtral-8x7b", "Offline", 50_000)]
    rows += [
        result("Old", f"box{number}", "retinanet", "Offline", 100 + number, chip, **SAMPLES)
        for number, chip in enumerate(OTHER_ROUNDS_CHIPS)
    ]
    return _release([], rows)


def _v6_0():
    slow = result("Echo", "box", OSS, "Server", 90_000)
    logged = [
        result("Acme", "rack", OSS, "Interactive", 677_199, GB300, 72),
        result("Bolt", "box", OSS, "Interactive", 26_006),
        result("Bolt", "old-box", OSS, "Server", 60_000),
    ]
    rows = [
        slow,
        # One run under both tiers, two runs, and the looser tier alone.
        *(result("Bolt", "box", tier, "Server", 114_504) for tier in (LLAMA, STRICT)),
        result("Cirrus", "box", LLAMA, "Server", 100_000),
        result("Cirrus", "box", STRICT, "Server", 101_000),
        result("ORACLE", "slice", LLAMA, "Server", 102_400, GB300),
        result("Supermicro_RedHat", "box", "whisper", "Offline", 900, "NVIDIA L4"),
        result("Acme", "edge", "resnet", "Offline", 70, "NVIDIA RTX PRO 4500 Blackwell", **SAMPLES),
        result("Acme", "box", QWEN, "Offline", 80, **SAMPLES),
        result("Acme", "spark", "yolo-99", "Offline", 2, "NVIDIA GB10", 1, **SAMPLES),
        result("Acme", "spark", "yolo-99", "SingleStream", 10, "NVIDIA GB10", 1, **MILLISECONDS),
        result("Acme", "tray", WAN, "Offline", 0.05, GB300, 4, **SAMPLES),
    ]
    return _release(logged, rows, loadgen_files(slow, ttft_ms=2900))


def _v6_1():
    rack, pod = {"SystemName": "NVIDIA Rack"}, {"SystemName": "Pod"}
    edition = "NVIDIA RTX PRO 4500 Blackwell Server Edition"
    rows = [
        result("Acme", "rack", OSS, "Interactive", 669_305, GB300, 72, **rack),
        result("NVIDIA", "rack", OSS, "Server", 1_100_000, GB300, 72, **rack),
        result("NVIDIA", "racks", OSS, "Server", 4_000_000, GB300, 288, **rack),
        result("Cirrus", "box", OSS, "Server", 100_000),
        result("Dyno", "box", OSS, "Server", 120_000),
        result("Bolt", "two-boxes", OSS, "Server", 210_000, count=16),
        result("Acme", "pod", OSS, "Server", 80_000, B200, **pod),
        result("Acme", "pods", OSS, "Server", 150_000, B200, 16, **pod),
        result("Acme", "amd", OSS, "Server", 108_000, MI355X),
        result("Acme", "sxm", OSS, "Server", 24_000, "NVIDIA H200-SXM-141GB"),
        result("Acme", "nvl", OSS, "Server", 20_000, "NVIDIA H200-NVL-141GB"),
        result("Acme", "grace", OSS, "Server", 3_000, "NVIDIA GH200 144GB", 1),
        result("Acme", "next", OSS, "Server", 900_000, "NVIDIA VR200", Availability="preview"),
        result("Acme", "mix", OSS, "Server", 70_000, "NVIDIA H200 + AMD Instinct MI350X (x87)"),
        result("Acme", "cpu", OSS, "Server", 500, "N/A", 0),
        result("Oracle", "slice", STRICT, "Server", 127_984, GB300),
        result("Oracle", "slice", STRICT, "Offline", 100_000, GB300),
        result("Acme", "pruned", STRICT, "Server", 999_999, Division="open"),
        result("RedHat_Supermicro", "box", "whisper", "Offline", 990, "NVIDIA L4", **SAMPLES),
        result("Returner", "edge", "resnet", "Offline", 77, edition, **SAMPLES),
        # A weak smallest system: with no other baseline, and with a sound one.
        result("Acme", "tray", QWEN, "Interactive", 5, GB300, 4, **QUERIES),
        result("Acme", "rack", QWEN, "Interactive", 360, GB300, 72, **QUERIES),
        result("Acme", "card", QWEN, "Offline", 4, count=1, **SAMPLES),
        result("Acme", "box", QWEN, "Offline", 128, **SAMPLES),
        result("Acme", "two-boxes", QWEN, "Offline", 192, count=16, **SAMPLES),
        # Doubts.
        result("Acme", "spark", "yolo-99", "Offline", 90, "NVIDIA GB10", 1, **SAMPLES),
        result("Acme", "spark", "yolo-99", "SingleStream", 40, "NVIDIA GB10", 1, **MILLISECONDS),
        result("Bolt", "nano", "yolo-99", "SingleStream", 20, "NVIDIA L4", 1, **MILLISECONDS),
        result("Oracle", "tray", WAN, "Offline", 0.019, GB300, 4, **SAMPLES),
        result("Bolt", "box", DEEPSEEK, "Offline", 70_000),
        result("Cirrus", "box", DEEPSEEK, "Offline", 70_000),
        result("Dyno", "box", DEEPSEEK, "Offline", 35_000),
        *(
            result(each, "cpu", "llama3.1-8b", "Server", 516.012, "N/A", 0)
            for each in ("Bolt", "Dyno")
        ),
    ]
    files = loadgen_files(result("Acme", "forgotten", OSS, "Offline", 1))
    files |= loadgen_files(result("Acme", "failed", OSS, "Offline", 1), result_validity="INVALID")
    files["closed/Bolt/model_mapping.json"] = json.dumps({"mine": OSS})
    return _release([result("Bolt", "box", OSS, "Server", 110_000)], rows, files)


def _checked():
    """Each platform is named for what is wrong with its evidence."""
    rows, files = [], {}

    def add(platform, model, scenario, value, evidence, fields=None, **changes):
        rows.append(result("Lab", platform, model, scenario, value, **fields or {}))
        files.update(evidence(rows[-1], **changes))

    good = {"accuracy": "{'exact_match': 83.5}"}
    add("sound", OSS, "Server", 100, loadgen_files, **good)
    add("value", OSS, "Server", 100, loadgen_files, result_completed_tokens_per_second=99, **good)
    add("validity", OSS, "Server", 100, loadgen_files, result_validity="INVALID", **good)
    add("ttft", OSS, "Server", 100, loadgen_files, ttft_ms=3000, **good)
    add("accuracy", OSS, "Server", 100, loadgen_files, accuracy="{'exact_match': 80}")
    add("no-files", OSS, "Server", 100, lambda _: {}, {"Accuracy": "exact_match: 83.5"})
    add("sound", OSS, "Offline", 125, loadgen_files, **good)
    add("value", OSS, "Offline", 80, loadgen_files, **good)
    for platform, watts in (("metered", 8000), ("power", 7000)):
        add(platform, OSS, "Offline", 4000, loadgen_files, **good, **POWER_WINDOW)
        files |= power_samples(rows[-1], 7900, 8100)
        rows.append(rows[-1] | {"Result": watts, "Units": "Watts"})

    rouge = {
        "rouge1": "38.7",
        "rouge2": "15.9",
        "rougeL": "24.5",
        "rougeLsum": "35.7",
        "gen_len": 8e6,
    }
    bare = QUERIES | {"Accuracy": "0.79"}
    add("e-tokens", DEEPSEEK, "Server", 5000.25, endpoints_files, score=81.4)
    add("e-rouge", "llama3.1-8b", "Offline", 7000, endpoints_files, score=rouge, ttft={}, tpot={})
    add("e-queries", QWEN, "Interactive", 12.5, endpoints_files, bare, score=0.79)
    add("e-mean", WAN, "SingleStream", 0.5, endpoints_files, {"Units": "Latency (s)"}, score=0.7)
    add("e-value", QWEN, "Interactive", 12.5, endpoints_files, bare, score=0.79, qps=12)
    add("e-latency", QWEN, "Interactive", 12.5, endpoints_files, bare, score=0.79, latency_ms=1501)
    add("e-accuracy", QWEN, "Interactive", 12.5, endpoints_files, bare, score=0.7)
    add("e-cut", QWEN, "Interactive", 12.5, endpoints_files, bare, score=0.79, complete=False)
    add(
        "e-failed", QWEN, "Interactive", 12.5, endpoints_files, bare, score=0.79, n_samples_failed=1
    )
    add("e-no-files", QWEN, "Interactive", 12.5, lambda _: {}, bare)
    return {"summary.csv": summary_csv(rows)} | files


def _v9_0():
    new = {"MlperfModel": "New Label", "Accuracy": "exact_match: 40"}
    rows = [
        result("ACME Inc", "box", "new", "Server", 10, "Acme Z9-64G", **new),
        result("Acme", "zed", "unheard-of", "Server", 10, "Zed 1"),
    ]
    return {"summary.csv": summary_csv(rows)}


def _fill(site, folder):
    rows, checked = sample_rows(), _checked()
    official = {"v5.1": _v5_1(), "v6.0": _v6_0(), "v6.1": _v6_1(), "v9.0": _v9_0()}
    others = {
        "v6.1-checked": checked,
        "v6.1-tree": {path: each for path, each in checked.items() if path != "summary.csv"},
        "v6.1-moved": {"summary.csv": summary_csv(rows)},
        "v6.1-faulty": {"summary.csv": summary_csv([rows[0], rows[1] | {"Result": "fast"}])},
        "v5.1-own": small_tree(),
        "v5.0-lags": {
            str(path.relative_to(LAGGING)): path.read_bytes() for path in LAGGING.glob("**/*.*")
        },
    }
    repos = {name: Repo(folder / name) for name in official | others}
    first = {name: repos[name].commit(files) for name, files in (official | others).items()}

    def fetch(*names):
        releases = [{"release": n, "repo": repos[n].path, "official": n in official} for n in names]
        site.configure(mlperf=releases)
        site.fetch()

    fetch("v6.1-moved", "v5.1-own")
    repos["v6.1-moved"].commit({"summary.csv": summary_csv([*rows[:2], rows[2] | {"Result": 7}])})
    fetch("v6.1-moved")
    repos["v6.1-moved"].git("reset", "--hard", first["v6.1-moved"])
    repos["v5.1-own"].commit({f"{RESULT}/performance/run_1/mlperf_log_detail.txt": "cut short"})
    fetch(*repos)
    site.store(PRICES, *NEW_ROUND)
    site.publish()


@pytest.fixture(name="rounds", scope="session")
def rounds_fixture(once, empty):
    folder = once("rounds", lambda folder: _fill(empty.copy(folder / "home"), folder / "repos"))
    return Site(folder / "home")


def ranking(site, model=None, scenario=None, **question):
    """What `rank --format json` prints, without the cost of a process."""
    with open_warehouse(site) as warehouse:
        return rank(warehouse, Question(model, scenario, **question)).document


def planned(site, model, scenario, throughput, **question):
    with open_warehouse(site) as warehouse:
        needs = [Need(model, scenario, throughput)]
        return plan(warehouse, needs, Question(**question), Setups(), Terms(), Extent()).document
