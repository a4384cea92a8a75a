import json
from dataclasses import replace

import pytest

from benchledger.core.errors import RejectedError
from benchledger.core.ledger import Ledger, read_manifest
from benchledger.evidence.mlperf import reader
from benchledger.evidence.mlperf.endpoints import parse_accuracy_results, parse_result_summary
from benchledger.evidence.mlperf.logs import parse_accuracy, parse_text_log
from benchledger.evidence.mlperf.schema import AccuracyValue, EndpointsLog, PerformanceLog
from benchledger.ingest.uploads.recognise import parse_upload
from tests.support.repos import Repo, endpoints_files, result, small_tree, summary_csv

ROW = result("Acme", "box", "deepseek-r1", "Server", 5000)


def _scores(*runs):
    parsed = parse_accuracy_results(json.dumps({"accuracy_scores": runs}).encode())
    return {row["metric"]: row["value"] for row in parsed.rows[AccuracyValue]}


def test_only_one_complete_accuracy_run_gives_a_score():
    assert _scores({"score": 0.7}, {"score": 0.1, "dataset_type": "performance"}) == {"score": 0.7}
    assert _scores({"score": {"rougeL": "24.5", "note": "x", "ok": True}}) == {"rougel": 24.5}
    assert _scores({"score": 0.7, "complete": False}) == {}
    assert _scores({"score": 0.7}, {"score": 0.9}) == {}
    assert _scores({"score": "nan"}) == _scores("text") == _scores() == {}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (b"accuracy=76.1%, good=38050, total=50000", [76.1]),
        (b'loading\n{"accuracy": 76.1}\r\nhash=1f', [76.1]),
        (b'{"accuracy":"76.1", "total": 50000}', [76.1]),
        (b'{"accuracy": null}', []),
        (b'{"accuracy_target": 75}', []),
    ],
)
def test_an_accuracy_is_read_as_text_or_as_json(text, values):
    rows = parse_accuracy(text).rows[AccuracyValue]
    assert [row["value"] for row in rows if row["metric"] == "acc"] == values


@pytest.mark.parametrize(
    ("label", "column"),
    [
        (b"Tokens per second (inferred)", "inferred_tokens_per_s"),
        (b"Completed tokens per second (inferred)", "inferred_completed_tokens_per_s"),
    ],
)
def test_a_summary_s_inferred_token_rate_is_read_apart_from_a_counted_one(label, column):
    parsed = parse_text_log(label + b": 19878.40\nResult is : VALID\n")
    assert parsed.rows[PerformanceLog] == [{column: 19878.4, "validity": "VALID"}]


def test_a_figure_that_an_endpoints_log_lacks_is_unknown():
    document = {"complete": True, "qps": 2, "tps": None, "ttft": {}, "latency": [], "tpot": 10**400}
    [row] = parse_result_summary(json.dumps(document).encode()).rows[EndpointsLog]
    assert {name for name, value in row.items() if value is not None} == {
        *("is_complete", "samples_per_s")
    }


@pytest.mark.parametrize("parse", [parse_result_summary, parse_accuracy_results])
@pytest.mark.parametrize(
    "data", [b"", b"[]", b"{}", b'{"complete": tr', b"version https://git-lfs"]
)
def test_another_file_under_an_endpoints_name_is_rejected(parse, data):
    with pytest.raises(RejectedError):
        parse(data)


@pytest.mark.parametrize(
    ("files", "outcome"), [(endpoints_files(ROW, score=81), "logs fetched"), ({}, "unchanged")]
)
def test_a_commit_stored_under_older_rules_gets_its_new_files_once(bare, tmp_path, files, outcome):
    repo = Repo(tmp_path / "repo")
    commit = repo.commit({"summary.csv": summary_csv([ROW])} | small_tree() | files)
    bare.configure(mlperf=[{"release": "v6.1", "repo": repo.path}])
    with pytest.MonkeyPatch.context() as older:
        paths = [each for each in reader.READER.tree.paths if "endpoints" not in each.role]
        tree = replace(reader.READER.tree, paths=paths, version=1)
        older.setattr(reader, "READER", replace(reader.READER, tree=tree))
        bare.fetch()
    assert [bare.fetch()["v6.1"].outcome for _ in range(2)] == [outcome, "unchanged"]
    ledger = Ledger(bare.ledger)
    before, after = ledger.entries()
    assert before.commit == after.commit == commit
    assert read_manifest(ledger, after.manifest_sha256).keys() == {
        *read_manifest(ledger, before.manifest_sha256),
        *files,
    }


def test_a_table_of_hourly_prices_is_one_and_an_order_with_prices_is_not():
    hourly = b"chip,price_usd_per_hour,date,source,grade\nB300,7.5,2026-10-01,made up,E\n"
    order = b"order_name,Hostname,accelerator,gpus,vendor,price_usd\na,node1,B300,8,Acme,1\n"
    assert [parse_upload(each).kind for each in (hourly, order)] == ["price table", "order table"]
