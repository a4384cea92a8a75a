"""No token, key or password enters the ledger, and blanking one changes no run."""

import io
import json
import os
import random

import fastexcel
import pytest
import xlsxwriter
import yaml
from hypothesis import given
from hypothesis import strategies as st

from benchledger.core import limits
from benchledger.core.ledger import Ledger, Upload, utc_now
from benchledger.ingest.sample import FOLDER
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.recognise import parse_upload
from benchledger.ingest.uploads.secrets import BLANKED, REPACKED, STORED_BEFORE, blank, parts
from tests.support import health
from tests.support.archives import packed
from tests.support.captures import CASES
from tests.support.needs import shared
from tests.support.serving import SECRET, console, lines, sglang_run

SECRETS = CASES / "gate/deliveries/secrets"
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
    "export BENCHLEDGER_UPLOAD_TOKEN=@ BENCHLEDGER_ADMIN_TOKEN='@' HF_TOKEN=@ HUB_TOKEN=@\n",
    '{"hf_token": "@", "accessToken": "@", "client_secret": "@", "password": "@"}',
    "hf auth login --token @ && docker login --password @ -u ana\npassword: @\n",
    "AWS_SECRET_ACCESS_KEY=@ PGPASSWORD=@ SSHPASS=@ sshpass -p @ ssh n1",
    "ipmitool -H bmc -U admin -P @ sel list; curl -s -u ana:@ -T burn.log",
    '{"headers": {"X-Gate": "@",\n "Cookie": "@"}, "model": "m", "headers": [["X-Gate", "@"]]}',
    '{"request_args": "{\\"headers\\":{\\"X-Gate\\":\\"@\\"},\\"model\\":\\"m\\"}"}',
    '1,"{""headers"": {""X-Gate"": ""@"", ""B"": ""@""}, ""api_key"": ""@"", ""model"": ""m""}"',
    "extras:\n  headers:\n    X-Gate: @\n    Cookie: @\n  model: m\nheaders={'X-Gate': '@'}",
    "aiperf profile --header 'X-Gate:@' \n'B:@' -H \"C: @\" -H D:@\nGPU0:FAULTY",
    "guidellm run --backend kind=openai_http,extras.headers.X-Gate=@ --header=X-Gate=@",
]
# The secret stands between the two bars.
SHAPES = [
    f"logged in with hf_|{'aB3' * 11}|.",
    f"ghp_|{'aB3' * 12}| ",
    f"key sk-|proj-{'aB3' * 12}|\n",
    f"nvapi-|{'aB3' * 12}|",
    "VAULT_TOKEN=|hvs.abcdefghijkl|\n",
    "git clone https://ana:|p/a@ss|@git.example/x",
    "redis://:|hunter2|@cache:6379/0",
    f"https://|{'aB3' * 12}|@git.example/x",
    f"https://files.example/a?X-Amz-Signature=|{'aB3' * 12}|&part=2",
    "-----BEGIN RSA PRIVATE KEY-----\n|b3BlbnNzaC1r|\n-----END RSA PRIVATE KEY-----\nKilled",
]
WITHOUT_KEYS = [
    "aiperf profile -H 'X-Api-Key:<redacted>'; mpirun -H n1:8,n2:8 -H 'n3:8' all_reduce_perf",
    '{"headers": {}, "model": "m", "table": {"headers": ["gpu", "state"]}}',
    '{"api_key": null, "admin_api_key": "", "n": 1}',
    "ServerArgs(api_key=None, port=1) --api-key $KEY --api-key --tp 8",
    '{"generated_texts": ["set api_key=", "then"], "api_key": 5}',
    "order_name,host,note\npo-1,n1,authorization: Ana",
    '{"max_tokens": 5, "total_input_tokens": "12345678901234", "tokenizer": "Qwen/Qwen3-235B"}',
    '{"eos_token": "<|endoftext|>", "token": "internationalization", "hf_overrides": "x"}',
    "Total Token throughput (tok/s): 5120.5\nTime to first token: 123.456789012345\n",
    "time_to_first_token=0.12345678901234 pad_token='[PAD]' use_auth_token=True --max-tokens 5",
    "[sudo] password for ana: GPU 0: FAULTY\nroot's password: GPU 1: FAULTY\n",
    "[ 2.1] Key type asymmetric registered\n[ 3.0] efi_secret: probe failed\npasswd: unchanged\n",
    "tcp://n1:29500/a pkey=0x7fff sk-gpu-node-0001-bratislava-rack-7 task-0123456789abcdefghijk",
]


def _stored(site):
    ledger = Ledger(site.ledger)
    return [ledger.read(entry.sha256) for entry in ledger.entries()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32"])
def test_every_form_loses_its_keys_and_nothing_else(encoding):
    for form in (*FORMS, *WITHOUT_KEYS):
        sent, kept = (form.replace("@", key) for key in (SECRET, "*" * len(SECRET)))
        assert blank(sent.encode(encoding)).decode(encoding) == kept
        assert blank(kept.encode(encoding)).decode(encoding) == kept


@given(st.text(min_size=1), st.booleans())
def test_any_key_is_blanked_whole(key, ensure_ascii):
    sent = json.dumps({"api_key": key, "after": 1}, ensure_ascii=ensure_ascii).encode()
    kept = json.loads(blank(sent))
    assert (set(kept["api_key"]), kept["after"]) == ({"*"}, 1)


@given(st.text(min_size=1), st.integers(0, 90))
def test_any_header_is_blanked_whole_in_a_request_s_arguments(key, width):
    request = {"n" * width: "é" * (width % 2), "headers": {"X-Gate": f"{key} §"}, "after": 1}
    compact = {"separators": (",", ":"), "ensure_ascii": False}
    sent = {"request_args": json.dumps(request, **compact)}
    kept = json.loads(json.loads(blank(json.dumps(sent).encode()))["request_args"])
    assert (set(kept["headers"]["X-Gate"]), kept["after"]) == ({"*"}, 1)
    request["headers"] = {"X-Gate": "Bearer open sesame", "Cookie": "sesame"}
    assert b"sesame" not in blank(yaml.dump({"a": json.dumps(request, **compact)}).encode())


PIECES = ["api_key", "--api-key", "authorization", "password", "sshpass -p ", "curl -u ", "://"]
PIECES += ["headers", "headers={", "--header ", "a:"]
PIECES += "=:\"'\\[], \na@"


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=2))
def test_generated_text_about_keys_breaks_no_json(texts):
    kept = json.loads(blank(json.dumps({"texts": texts, "after": 1}).encode()))
    assert (len(kept["texts"]), kept["after"]) == (len(texts), 1)


def test_runs_are_read_as_they_were():
    """A run's id is made of its row."""
    for text in (lines(sglang_run(), sglang_run(cap=8)), console(sglang_run())):
        blanked = blank(text.encode())
        assert (SECRET in text, SECRET.encode() in blanked) == (True, False)
        assert parse_upload(blanked).rows == parse_upload(text.encode()).rows


def test_public_files_without_keys_stay_as_they_are():
    paths = [path for each in (shared("data"), CASES, FOLDER) for path in each.rglob("*")]
    files = {path: path.read_bytes() for path in paths if path.is_file()}
    assert any(b"api_key" in data for data in files.values())
    changed = [path for path, data in files.items() if blank(data) != data]
    with_a_key = "0.8.1-cut-off.json"  # an X-Api-Key header
    assert {path.name for path in changed if path.parent != SECRETS} <= {with_a_key}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_secret_is_known_by_its_shape(shape):
    before, secret, after = shape.split("|")
    kept = f"{before}{'*' * len(secret)}{after}".encode()
    assert blank(f"{before}{secret}{after}".encode()) == kept == blank(kept)


def _workbook(note):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [note, "a & b"])
        sheet.protect("the password of a sheet is stored as a hash")
    return buffer.getvalue()


@pytest.mark.parametrize("form", ["api_key=@", '{"password": "@"} <b>', "https://u:@%40x.example/"])
def test_a_workbook_is_blanked_and_still_opens(form):
    sent, shown = (form.replace("@", key).replace("%40", "@") for key in ("hunter2", "*******"))
    kept, plain = blank(_workbook(sent)), _workbook("a note")
    sheet = fastexcel.read_excel(kept).load_sheet(0, header_row=None).to_polars()
    assert (sheet.rows(), blank(kept), blank(plain)) == ([(shown, "a & b")], kept, plain)
    assert not any(b"hunter2" in part for part in parts(kept))


def _refused_archives():
    log = f"$ export HF_TOKEN={SECRET}\n{health.kernel_log(health.xid(0, 79))}".encode()
    files = {"hosts/n1/dmesg.log": log, "hosts/n2/filler": random.Random(0).randbytes(50_000)}
    hidden = {".git/config": f"url = https://a:{SECRET}@git.example".encode()}
    return {
        "link": packed(files | {"latest": None}),
        "hidden": packed(hidden | {"hosts/n1/a": b"text", "latest": None}),
        "bad header": packed({"hosts/n1/a": b"text"} | files, "tar").replace(b"dmesg", b"DMESG"),
        "cut": packed(files)[:-9000],
        "cut zip": packed(files, "zip")[:-9000],
        "nested": packed({"inner.tgz": packed(files)[:-9000], "latest": None}),
        "past a limit": packed({f"hosts/n1/{n}": b"text" for n in range(60)} | files),
    }


@pytest.mark.parametrize("name", _refused_archives())
def test_an_archive_that_is_kept_whole_loses_its_secrets_and_no_bad_news(bare, monkeypatch, name):
    sent = _refused_archives()[name]
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_ARCHIVE_FILES", 50)
        before = parse_upload(sent)
        [receipt], [again] = bare.store(sent), bare.store(sent)
    [kept] = _stored(bare)
    after = parse_upload(kept)
    assert (receipt.status, again.upload_id) == ("refused", receipt.upload_id)
    assert REPACKED in receipt.notes
    assert not any(SECRET.encode() in part for part in parts(kept))
    assert (after.hosts, after.source, after.rows) == (before.hosts, before.source, before.rows)
    assert "n1" in after.hosts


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
