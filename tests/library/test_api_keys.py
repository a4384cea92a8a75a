"""No API key enters the ledger, and blanking one changes no run."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchledger.core.ledger import Ledger, Upload, utc_now
from benchledger.ingest.uploads.api_keys import BLANKED, STORED_BEFORE, blank_keys
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.recognise import parse_upload
from tests.support.needs import shared
from tests.support.serving import SECRET, console, lines, sglang_run

# A key stands at each @.
FORMS = [
    '{"api_key": "@", "admin_api_key":"@", "tp_size": 8}',
    '{"decode": [{"api_key":\n  "@"}], "ssl_keyfile_password": "@"}',
    '{"server_info": "{\\"api_key\\": \\"@\\", \\"api_keys\\": [\\"@\\", \\"@\\"]}"}',
    '{"completed": 5, "api_key": "@',
    "server_args=ServerArgs(port=30000, api_key='@', admin_api_key=\"@\", tp_size=8)",
    "{'api_key': '@', 'port': 1} {'api_key': ['@', '@']}",
    'RouterConfig { api_key: Some("@"), port: 1 }',
    "\x1b[33mapi_key\x1b[0m=\x1b[32m'@'\x1b[0m",
    "python -m sglang.launch_server --api-key @ --admin-api-key=@ --api-key \\\n '@' --tp 8",
    '["--api-key", "@", "--tp", "8"]',
    "+ export OPENAI_API_KEY=@\napi-key: @\n",
    "Namespace(header=['Authorization=@'], num_prompts=5)",
]
WITHOUT_KEYS = [
    '{"api_key": null, "admin_api_key": "", "n": 1}',
    "ServerArgs(api_key=None, port=1) --api-key $KEY --api-key --tp 8",
    '{"generated_texts": ["set api_key=", "then"], "api_key": 5}',
    "order_name,host,note\npo-1,n1,authorization: Ana",
]


def _stored(site):
    ledger = Ledger(site.ledger)
    return [ledger.read(entry.sha256) for entry in ledger.entries()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32"])
def test_every_form_loses_its_keys_and_nothing_else(encoding):
    for form in (*FORMS, *WITHOUT_KEYS):
        sent, kept = (form.replace("@", key) for key in (SECRET, "*" * len(SECRET)))
        assert blank_keys(sent.encode(encoding)).decode(encoding) == kept
        assert blank_keys(kept.encode(encoding)).decode(encoding) == kept


@given(st.text(min_size=1), st.booleans())
def test_any_key_is_blanked_whole(key, ensure_ascii):
    sent = json.dumps({"api_key": key, "after": 1}, ensure_ascii=ensure_ascii).encode()
    kept = json.loads(blank_keys(sent))
    assert (set(kept["api_key"]), kept["after"]) == ({"*"}, 1)


PIECES = ["api_key", "--api-key", "authorization", *"=:\"'\\[], \na"]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=2))
def test_generated_text_about_keys_breaks_no_json(texts):
    kept = json.loads(blank_keys(json.dumps({"texts": texts, "after": 1}).encode()))
    assert (len(kept["texts"]), kept["after"]) == (len(texts), 1)


def test_runs_are_read_as_they_were():
    """A run's id is made of its row."""
    for text in (lines(sglang_run(), sglang_run(cap=8)), console(sglang_run())):
        blanked = blank_keys(text.encode())
        assert (SECRET in text, SECRET.encode() in blanked) == (True, False)
        assert parse_upload(blanked).rows == parse_upload(text.encode()).rows


def test_public_files_without_keys_stay_as_they_are():
    files = [path.read_bytes() for path in shared("data/serving").rglob("*") if path.is_file()]
    assert any(b"api_key" in data for data in files)
    assert all(blank_keys(data) == data for data in files)


def test_add_blanks_what_it_reads_refuses_and_attaches(bare):
    result, server_log = lines(sglang_run()), f"ServerArgs(api_key='{SECRET}')"
    said = bare.add(result, console(sglang_run()), server_log, host="n1", status=1).stderr
    assert said.count(BLANKED) == 3
    [attached] = bare.store(f"--api-key {SECRET}", host="n1", attach=True)
    [again] = bare.store(result, host="n1")
    assert (attached.kind, again.status) == ("attachment", "duplicate")
    assert BLANKED in attached.notes
    assert [SECRET.encode() in data for data in _stored(bare)] == [False] * 4


def test_the_inbox_blanks_too(bare, caplog):
    bare.inbox.mkdir(parents=True)
    (bare.inbox / "run.jsonl").write_text(lines(sglang_run()))
    os.utime(bare.inbox / "run.jsonl", (0, 0))
    Inbox(bare).collect()
    assert [SECRET.encode() in data for data in _stored(bare)] == [False]
    assert f"run.jsonl: {BLANKED}" in caplog.text
    bare.stage()
    assert list(bare.inbox.iterdir()) == []


def test_a_file_that_an_older_version_stored_does_not_count_twice(bare):
    ledger, result = Ledger(bare.ledger), lines(sglang_run())
    ledger.append([old := Upload(ledger.store(result.encode()), "run", "add", at=utc_now())])
    [receipt] = bare.store(result)
    assert (receipt.status, receipt.upload_id) == ("duplicate", old.id)
    assert STORED_BEFORE in receipt.notes
    bare.inbox.mkdir()
    (bare.inbox / "run").write_text(result)
    os.utime(bare.inbox / "run", (0, 0))
    assert (Inbox(bare).collect(), ledger.entries()) == (0, [old])
