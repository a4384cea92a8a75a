"""The readers of GuideLLM's and AIPerf's results, and of the folders that they come in."""

import json
import math
from datetime import datetime

import pytest

from benchledger.core.errors import RejectedError
from benchledger.core.ledger import Labels, Ledger
from benchledger.evidence.serving import guidellm as guidellm_reader
from benchledger.evidence.serving.schema import ServingResult
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.intake import Intake
from benchledger.ingest.uploads.recognise import parse_upload
from benchledger.ingest.uploads.sending import Sending
from benchledger.ingest.uploads.trees import File
from benchledger.ingest.uploads.unread import UnreadFile
from benchledger.reading import text
from tests.support import health
from tests.support.archives import packed
from tests.support.generators import (
    KEY,
    TRIAL_LOG,
    aiperf,
    guidellm,
    guidellm_load,
    result_folder,
    time_limit,
)
from tests.support.homes import as_bytes
from tests.support.needs import shared

LOAD = ("concurrency", "request_rate_per_s", "is_rate_unlimited", "ramp_up", "replays_trace")


def _runs(content, *columns):
    parsed = parse_upload(as_bytes(content))
    assert parsed.rejections == []
    return [tuple(map(row.get, columns)) for row in parsed.rows[ServingResult]]


def _reasons(content):
    return [each["reason"] for each in parse_upload(as_bytes(content)).rejections]


def _write(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


@pytest.mark.parametrize("result", [guidellm(guidellm_load()), aiperf()])
def test_figures_mean_what_they_do_in_vllm(result):
    expected = {
        "file_model": "acme/Heron-70B",
        "completed": 160,
        "failed": 0,
        "duration_s": 100,
        "input_tokens": 160_000,
        "output_tokens": 80_000,
        "output_tokens_per_second": 800,
        "median_ttft_ms": 300,
        "mean_tpot_ms": 30,
        "median_tpot_ms": 20,
        "p99_tpot_ms": 40,
        "median_e2e_ms": 10_250,
    }
    assert _runs(result, *expected) == [tuple(expected.values())]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("guidellm/0.8.1-two-loads.json", [2, 12, 0, 66.12, 19.99, 4, 12, 0, 124.69, 20.04]),
        ("guidellm/0.8.1-half-failed.json", [4, 6, 6, 98.77, 19.95]),
        ("guidellm/0.8.1-cut-off.json", [4, 12, 0, 109.71, 20.01]),
        ("guidellm/2025-09-unversioned-trimmed.json", [None, 586, 0, 1251.54, 10.43]),
        ("aiperf/half-failed/profile_export_aiperf.json", [4, 6, 6, 93.46, 20.16]),
        ("aiperf/not-streaming/profile_export_aiperf.json", [4, 12, 0, 123.98, None]),
        ("aiperf/sweep/concurrency_2/profile_export_aiperf.json", [2, 12, 0, 67.33, 20.06]),
    ],
)
def test_real_results(path, expected):
    columns = ("concurrency", "completed", "failed", "output_tokens_per_second", "median_tpot_ms")
    runs = _runs(shared(f"data/load_generators/{path}").read_bytes(), *columns)
    assert [value for run in runs for value in run] == pytest.approx(expected, abs=0.005)


def test_real_folders_count_each_run_once_and_keep_no_key(bare):
    folders = [shared(f"data/load_generators/{tool}") for tool in ("aiperf", "guidellm")]
    bare.cli("add", *folders, "--host", "n1")
    bare.stage_uploads()
    assert Store(bare, "serving").read(ServingResult).height == 9
    ledger = Ledger(bare.ledger)
    assert not any(b"NOT-A-REAL" in ledger.read(each.sha256) for each in ledger.entries())


@pytest.mark.parametrize(
    ("strategy", "load"),
    [
        ({"type_": "synchronous"}, (1, None, True, None, None)),
        ({"type_": "concurrent", "streams": 4}, (4, None, True, None, None)),
        ({"type_": "throughput", "max_concurrency": 512}, (512, None, True, None, None)),
        ({"type_": "poisson", "rate": 2, "max_concurrency": 10240}, (None, 2, False, None, None)),
        ({"type_": "constant", "rate": 2, "rampup_duration": 9}, (None, 2, False, "linear", None)),
        ({"type_": "trace"}, (None, None, False, None, True)),
        ({"type_": "a new one", "max_concurrency": 9}, (None,) * 5),
    ],
)
def test_guidellm_s_load(strategy, load):
    assert _runs(guidellm(guidellm_load(strategy=strategy)), *LOAD) == [load]


@pytest.mark.parametrize(
    ("phases", "load"),
    [
        ([{}], (16, None, True, None, None)),
        ([{"type": "poisson", "rate": 2, "concurrency": None}], (None, 2, False, None, None)),
        ([{"type": "constant", "rate": 2}], (16, 2, False, None, None)),
        ([{"concurrency_ramp": {"duration": 5}}], (16, None, True, "concurrency_ramp", None)),
        ([{"type": "fixed_schedule", "concurrency": None}], (None, None, False, None, True)),
        ([{}, {"concurrency": 32}], (None, None, None, "phases", None)),
    ],
)
def test_aiperf_s_load(phases, load):
    assert _runs(aiperf(phases=phases), *LOAD) == [load]


def test_older_layouts_give_their_model_and_load():
    load = guidellm_load(config=None, worker={"backend_model": "old"})
    load["args"] = {"strategy": {"type_": "concurrent", "streams": 8}, "max_duration": 60}
    load["request_totals"] = load["metrics"].pop("request_totals")
    flags = {"concurrency": 8, "benchmark_duration": 60}
    config = {"endpoint": {"model_names": ["old"]}, "loadgen": flags}
    for result in ({"benchmarks": [load]}, aiperf(input_config=config)):
        columns = ("file_model", "concurrency", "time_limit_s", "completed")
        assert _runs(result, *columns) == [("old", 8, 60, 160)]


def test_a_mix_of_models_is_none_of_them():
    config = {"models": {"items": [{"name": "a"}, {"name": "b"}]}}
    assert _runs(aiperf(input_config=config), "file_model") == [(None,)]


def test_requests_in_flight_at_a_time_limit_are_no_failures():
    result = guidellm(guidellm_load(incomplete=16, stop=time_limit(100)))
    assert _runs(result, "failed", "cut_off", "stopped_by") == [(0, 16, None)]


def test_a_run_that_does_not_stream_has_no_time_per_token():
    unstreamed = aiperf(time_to_first_token=None, inter_token_latency=None)
    for result in (guidellm(guidellm_load(stream=False)), unstreamed):
        assert _runs(result, "median_ttft_ms", "median_tpot_ms") == [(None, None)]


def test_aiperf_s_units_are_read():
    other = aiperf(
        inter_token_latency={"unit": "sec", "p50": 0.5},
        benchmark_duration={"unit": "ms", "avg": 100_000},
    )
    assert _runs(other, "median_tpot_ms", "duration_s") == [(500, 100)]
    assert _reasons(aiperf(output_token_throughput={"unit": "tokens/min", "avg": 1})) == [
        "the unit of output_token_throughput is not tokens/sec"
    ]


def test_a_date_is_utc_only_if_the_file_says_so():
    noon = datetime.fromisoformat("2026-05-01T12:00")
    dates = (aiperf(start_time=f"2026-05-01T{time}") for time in ("14:00+02:00", "12:00", "?"))
    assert _runs([guidellm(guidellm_load()), *dates], "utc_time", "local_time") == [
        *[(noon, None)] * 2,
        (None, noon),
        (None, None),
    ]


def test_results_that_were_joined_are_each_read():
    joined = "".join(json.dumps(each, indent=2) for each in (aiperf(), guidellm(guidellm_load())))
    assert _runs(joined, "tool") == [("aiperf",), ("guidellm",)]


@pytest.mark.parametrize("result", [guidellm(guidellm_load()), aiperf()])
def test_a_result_that_is_cut_short_is_no_companion(result):
    assert _reasons(json.dumps(result)[:-40]) == ["the JSON is invalid or truncated"]


def test_a_result_with_all_its_requests_may_pass_the_limit_of_json(monkeypatch):
    for module in (guidellm_reader, text):
        monkeypatch.setattr(module, "MAX_DOCUMENT_BYTES", 10_000)
    requests = {"successful": [{"output": "Serving Benchmark Result", "rate": math.nan}] * 500}
    large = guidellm(guidellm_load(requests=requests), guidellm_load(900.0, requests=requests))
    assert _runs(large, "output_tokens_per_second") == [(800,), (900,)]


@pytest.mark.parametrize("way", ["folder", "archive", "inbox"])
def test_a_whole_folder_holds_no_server_back_and_leaves_no_key(way, bare, tmp_path):
    if way == "inbox":
        _write(bare.inbox / "hosts/n1", result_folder())
        Inbox(bare).collect()
    else:
        files = result_folder() if way == "folder" else {"run.tgz": packed(result_folder())}
        said = bare.cli("add", _write(tmp_path / "run", files), "--host", "n1", "--chip", "H200")
        assert "no run is read" not in said.stdout + said.stderr
    bare.stage_uploads()
    runs = Store(bare, "serving").read(ServingResult).select("tool", "output_tokens_per_second")
    assert sorted(runs.rows()) == [("aiperf", 800), ("guidellm", 800)]
    assert Store(bare, "gpu_tests").read(UnreadFile).is_empty()
    kept = (path for path in bare.root.rglob("*") if path.is_file())
    assert [path for path in kept if KEY.encode() in path.read_bytes()] == []


def test_the_upload_token_sends_two_servers_folders_that_share_files(bare):
    for host, speed in (("n1", 800.0), ("n2", 900.0)):
        sending = Sending("http", host, Labels(chip=host), is_evidence_only=True)
        archive = File("run.tgz", packed(result_folder(speed)))
        receipts = Intake(Ledger(bare.ledger)).receive([archive], sending)
        assert {each.status for each in receipts} == {"stored"}
        assert not any("last came" in note for each in receipts for note in each.notes)


@pytest.mark.parametrize(
    ("path", "instead"),
    [
        ("benchmarks.csv", "benchmarks.json"),
        ("aggregate/profile_export_aiperf_aggregate.json", "profile_export_aiperf.json"),
        ("phases/warmup/profile_export_aiperf.json", "profile_export_aiperf.json"),
    ],
)
def test_a_companion_alone_names_the_file_to_add(bare, path, instead):
    [receipt] = bare.store(result_folder()[path])
    assert instead in receipt.notes[0]


def test_a_log_with_bad_news_is_no_companion():
    with pytest.raises(RejectedError, match="every request"):
        parse_upload(f"{TRIAL_LOG}ERROR - All 12 inference request(s) failed; no".encode())
    with_a_fault = f"{TRIAL_LOG}{health.kernel_log(health.xid(0, 79))}"
    with pytest.raises(RejectedError, match="both claim"):
        parse_upload(with_a_fault.encode())
