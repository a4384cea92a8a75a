"""Every reader of JSON has the one limit of depth."""

import json

import pytest

from benchledger.core.errors import RejectedError
from benchledger.core.ledger import Ledger, Upload, utc_now
from benchledger.core.limits import MAX_JSON_DEPTH, TOO_DEEP
from benchledger.evidence.mlperf.logs import parse_json_fields
from benchledger.evidence.serving import results
from benchledger.ingest.staging import UPLOADS_STORE, Store
from benchledger.reading.frames import ParsedFile
from tests.support.captures import dcgm_diagnostic
from tests.support.reports import EXAMPLE
from tests.support.saib import llm_body
from tests.support.serving import keep, sglang_run, vllm_run


def _nested(document, depth, innermost=""):
    """Brackets in a string are no level."""
    member = "[" * (depth - 1) + innermost + "]" * (depth - 1)
    return json.dumps(document | {"remark": '\\"' + "[" * 300})[:-1] + f', "extra": {member}}}'


def _files(depth, innermost=""):
    report, llm, vllm, sglang, dcgm = (
        _nested(each, depth, innermost)
        for each in (
            json.loads(EXAMPLE),
            llm_body(),
            vllm_run(),
            sglang_run(),
            dcgm_diagnostic("a"),
        )
    )
    return [report, llm, vllm, f"{sglang}\n{sglang}\n", dcgm, f"Starting\n{dcgm}\nDone\n"]


@pytest.mark.parametrize("innermost", ["", "1"])
def test_the_limit_is_exact(bare, innermost):
    assert {each.status for each in bare.store(*_files(MAX_JSON_DEPTH, innermost))} == {"stored"}
    for depth in (MAX_JSON_DEPTH + 1, 5000):
        for receipt in bare.store(*_files(depth, innermost)):
            assert (receipt.status, TOO_DEEP in receipt.problems[0]) == ("refused", True), receipt


def test_it_holds_for_a_fetched_file_and_for_a_run_too_large_to_decode_whole(monkeypatch):
    with pytest.raises(RejectedError, match=TOO_DEEP):
        parse_json_fields(_nested({}, MAX_JSON_DEPTH + 1).encode())
    monkeypatch.setattr(results, "MAX_DOCUMENT_BYTES", 0)
    parsed = results.parse_result_text(_nested(vllm_run(), MAX_JSON_DEPTH + 1))
    assert [each["reason"] for each in parsed.rejections] == [TOO_DEEP]


def test_what_an_older_version_stored_still_opens(bare):
    ledger, old = Ledger(bare.ledger), _files(MAX_JSON_DEPTH + 1)
    digests = [ledger.store(each.encode()) for each in old]
    ledger.append([Upload(each, "old", "add", at=utc_now()) for each in digests])
    keep(bare, *(f"{each}\n" for each in old))
    bare.stage()
    read = Store(bare, UPLOADS_STORE).read(ParsedFile)
    assert (len(read), set(read.filter(read["valid_rows"] > 0)["sha256"])) == (12, set(digests))
