"""The readers of serving results and LoadGen logs."""

import json
import math
import random

import pytest

from benchledger.answers.labels import label_command
from benchledger.core.files import sha256
from benchledger.core.ledger import NO_LABELS, Labels
from benchledger.evidence.loadgen.schema import OwnLog
from benchledger.evidence.serving import results
from benchledger.evidence.serving.schema import ServingResult
from benchledger.ingest.uploads.recognise import READERS, parse_upload
from benchledger.reading.frames import UNEXPECTED, Rejection, describe_rejection, read_batch
from tests.support import generators
from tests.support.serving import (
    GENERATED,
    SECRET,
    console,
    detail,
    every_column,
    lines,
    loadgen_run,
    mutated,
    sglang_run,
    summary,
    vllm_run,
)

A, B = vllm_run(1000.0), vllm_run(2000.0, cap=None, request_rate=2.5)


def _frames(*contents):
    files = [each if isinstance(each, bytes) else each.encode() for each in contents]
    return read_batch((sha256(data), data, parse_upload) for data in set(files))


def _read(content, model=ServingResult):
    """A file's rows, and the reasons for what was rejected."""
    frames = _frames(content)
    rows = frames[model].drop("sha256").to_dicts() if model in frames else []
    return rows, list(map(describe_rejection, frames[Rejection].to_dicts()))


def _one(content, *columns, model=ServingResult):
    [row], problems = _read(content, model)
    assert problems == []
    return tuple(row[column] for column in columns)


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps([A, B]),
        json.dumps(A) + json.dumps(B),
        json.dumps(A, indent=2) + "\n\n" + json.dumps(B, indent=2),
        lines(A, B).replace("\n", "\r\n").encode("utf-16"),
        b"\xef\xbb\xbf\n" + lines(A, B).encode(),
        f"```json\n# before tuning\n{lines(A)}# after\n{lines(B)}```\n",
    ],
    ids=["array", "joined", "indented", "PowerShell", "byte-order mark", "notes"],
)
def test_appended_results_read_alike_however_they_were_saved(saved):
    rows, problems = _read(saved)
    assert (rows, problems) == _read(lines(A, B))
    assert [(row["output_tokens_per_second"], row["is_rate_unlimited"]) for row in rows] == [
        (1000, True),
        (2000, False),
    ]


def test_a_bad_run_costs_no_other_and_is_named_without_its_text():
    bad = [A | {"completed": GENERATED}, A | {"duration": -1}, A | {"duration": None}, {"a": 1}]
    rows, problems = _read(lines(A, *bad) + json.dumps(sglang_run())[:600] + "\n" + lines(B))
    assert [row["source_row"] for row in rows] == [1, 7]
    assert sorted(problems) == [
        "row 2: completed: the value is not a whole number",
        "row 3: duration_s: -1.0 must not be negative",
        "row 4: duration_s: the value is missing",
        "row 5: this is no serving run: it lacks completed or output_throughput",
        "row 6: the JSON is invalid or truncated",
    ]


def test_sglang_gives_its_model_and_size_but_a_router_no_size():
    columns = ("tool", "file_model", "server_accelerators")
    assert _one(lines(sglang_run(model="a/b")), *columns) == ("sglang", "a/b", 8)
    attention = sglang_run(
        model="s3://me:key@store/b?token=1", server={"enable_dp_attention": True}
    )
    assert _one(lines(attention), *columns) == ("sglang", "s3://store/b", 4)
    routed = sglang_run()
    routed["server_info"] = {"prefill": [], "decode": [routed["server_info"]]}
    assert _one(lines(routed), *columns) == ("sglang", "acme/Heron-70B", None)


def test_a_run_with_details_beyond_the_limit_of_json_is_read(monkeypatch):
    text = lines(sglang_run(model="acme/Infinity-7B", p99_ttft_ms=math.nan), A)
    whole = _read(text)
    monkeypatch.setattr(results, "MAX_DOCUMENT_BYTES", 10)
    assert _read(text) == whole
    assert [row["file_model"] for row in whole[0]] == ["acme/Infinity-7B", A["model_id"]]


@pytest.mark.parametrize(
    "prefix", ["", "\x1b[36m(task, pid=7)\x1b[0m ", "2026-05-01T12:00:00Z stdout F ", "bench-1  | "]
)
def test_a_console_block_gives_the_figures_of_its_json(prefix):
    columns = ("tool", "file_model", "concurrency", "request_rate_per_s", "requests", "completed")
    columns += ("output_tokens_per_second", "input_tokens", "output_tokens", "median_tpot_ms")
    for run in (A, B, sglang_run(1600.0), sglang_run(1600.0, cap=None, request_rate=4.0)):
        assert _one(console(run, prefix=prefix), *columns) == _one(lines(run), *columns)


def test_a_block_takes_nothing_from_another_run_or_from_the_server():
    server = f"Namespace(model='served', api_key='{SECRET}')\n"
    rows, _ = _read(console(A) + server + console(B, arguments=False))
    assert [(row["file_model"], row["concurrency"]) for row in rows] == [
        (A["model_id"], 64),
        (None, None),
    ]
    older = "Traffic request rate: 2.5\nMaximum request concurrency: 9\n"
    assert _one(older + console(B, arguments=False), "request_rate_per_s", "concurrency") == (
        2.5,
        9,
    )


@pytest.mark.parametrize(
    ("text", "model"),
    [
        (console(vllm_run(1234.5)), ServingResult),
        (summary(loadgen_run()), OwnLog),
        (detail(loadgen_run()), OwnLog),
    ],
    ids=["console", "summary", "detail"],
)
def test_a_log_cut_anywhere_never_gives_a_wrong_figure(text, model):
    [whole], _ = _read(text, model)
    cut = _frames(*(text[:end] for end in range(1, len(text))))[model]
    assert cut.height > 0
    for column in whole.keys() - {"text_sha256"}:
        assert set(cut[column]) <= {whole[column], None}, column


def test_a_harness_log_holds_several_loadgen_runs():
    runs = [loadgen_run(100.0, result_validity="INVALID"), loadgen_run(200.0, "Offline")]
    for write in (summary, detail):
        rows, problems = _read("Loading the model\n" + "".join(map(write, runs)), OwnLog)
        assert problems == []
        assert [(row["scenario"], row["validity"], row["min_duration_ms"]) for row in rows] == [
            ("Server", "INVALID", 600_000),
            ("Offline", "VALID", 600_000),
        ]


def test_a_loadgen_log_without_a_verdict_says_why():
    accuracy = loadgen_run(result_validity=None, effective_test_mode="AccuracyOnly")
    assert "an accuracy run" in _read(detail(accuracy), OwnLog)[1][0]
    assert "cut short" in _read(summary(loadgen_run(result_validity=None)), OwnLog)[1][0]


@pytest.mark.parametrize("form", [summary, detail])
def test_a_loadgen_log_shows_a_repeated_sample_and_errors(form):
    error = "2 ERRORS encountered." if form is summary else ':::MLLOG {"is_error": true}'
    odd = form(loadgen_run(effective_performance_issue_same=True)) + error + "\n"
    for text, expected in ((form(loadgen_run()), False), (odd, True)):
        [row], _ = _read(text, OwnLog)
        assert (row["repeats_one_sample"], row["has_errors"]) == (expected, expected)


def test_generated_text_that_quotes_loadgen_is_no_loadgen_log():
    quoting = A | {"generated_texts": ["MLPerf Results Summary\nResult is: INVALID\n"]}
    assert parse_upload(lines(quoting, quoting).encode()).source == "serving"


def test_a_ramp_that_the_console_announces_is_read():
    text = "Traffic ramp-up strategy: linear.\n" + console(A, arguments=False)
    assert parse_upload(text.encode()).rows[ServingResult][0]["ramp_up"]


SHORT = console(vllm_run(1500.0, completed=120), arguments=False)  # of 40 s


def _bar(total, elapsed="00:40", caption=""):
    return f"\r{caption}100%|█████| {total}/{total} [{elapsed}<00:00,  9.76it/s]\n"


@pytest.mark.parametrize(
    ("before", "sent"),
    [
        (_bar(400), 400),
        (_bar(500, "00:39") + _bar(400), 400),
        ((_bar(9, "00:00") + _bar(400)).replace("\r", "").replace("\n", "", 1), 400),
        (_bar(400) + "Namespace(num_prompts=1000)\nStarting main benchmark run...\n", 400),
        (_bar(400, caption="Loading shards: "), None),
        (_bar(400, "12:00"), None),
        (_bar(40), None),
        (_bar(400) + SHORT, None),
        ("benchmark_args=TrafficArgs(backend='sglang', num_prompts=400, seed=1)\n", 400),
    ],
    ids=[
        *("bar", "after a warm-up", "in one line", "ahead of piped lines", "captioned"),
        *("of another length", "of conversations", "of an earlier run", "TrafficArgs"),
    ],
)
def test_a_log_counts_the_requests_that_were_sent(before, sent):
    assert _read(before + SHORT)[0][-1]["requests"] == sent


def test_a_bar_is_read_behind_a_launcher_s_prefix():
    text = "".join(f"node1: {line}\n" for line in (_bar(400) + SHORT).strip().splitlines())
    assert _one(text, "requests", "completed") == (400, 120)


def test_a_replayed_trace_has_no_rate_and_is_not_unlimited():
    run = sglang_run() | {"request_rate": "trace"}
    log = console(run).replace("request_rate=trace", "request_rate=inf")
    for text in (lines(run), log):
        columns = ("replays_trace", "request_rate_per_s", "is_rate_unlimited")
        assert _one(text, *columns) == (True, None, False)


def test_the_sender_is_told_of_a_label_that_changes(bare):
    given = {"accelerators": 8, "precision": "fp8"}
    assert bare.store(lines(A), chip="H100", **given)[0].notes == []
    assert bare.store(lines(A), chip="H200", **given)[0].notes == [
        "its chip was given as H100, and is now H200"
    ]


def test_a_file_that_was_overwritten_is_labelled_from_the_ledger(tmp_path):
    path = tmp_path / "run.json"
    path.write_text(lines(A))
    run = {"route": "add", "file_name": str(path), "upload_id": sha256(path.read_bytes())[:16]}
    assert label_command(run, ["chip"]) == f"benchledger add {path} --chip NAME"
    (tmp_path / "next").write_text(lines(A, A))
    (tmp_path / "next").replace(path)
    assert label_command(run, ["chip"]).startswith(f"benchledger explain {run['upload_id']} --raw")


def test_the_sender_is_told_which_labels_are_missing():
    def notes(source, content, host, labels):
        [describe] = READERS[source].describe(_frames(content), labels).values()
        return " ".join(describe(host).notes)

    assert "--chip NAME --accelerators N --precision P" in notes(
        "serving", lines(A), None, NO_LABELS
    )
    assert notes("serving", lines(A), "node1", Labels(accelerators=8, precision="fp8")) == ""
    assert "needs --model M" in notes("loadgen", summary(loadgen_run()), "node1", NO_LABELS)


def test_the_fixtures_fill_every_column():
    frames = _frames(*every_column(), *generators.every_column())
    for frame in (frames[ServingResult], frames[OwnLog]):
        assert [column.name for column in frame if column.is_null().all()] == []


def test_no_damage_to_a_file_surprises_its_reader_or_shows_a_secret():
    chance = random.Random(16)
    files = [*every_column(), *generators.every_column()]
    frames = _frames(*(mutated(data, chance) for data in files for _ in range(250)))
    reasons = frames[Rejection]["reason"]
    assert min(len(reasons), frames[ServingResult].height, frames[OwnLog].height) > 50
    assert [reason for reason in reasons if UNEXPECTED in reason] == []
    assert not any(SECRET in str(frame.to_dicts()) for frame in frames.values())
