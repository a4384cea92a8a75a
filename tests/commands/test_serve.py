import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import requests

from benchledger.core.ledger import Ledger
from tests.support.fleet import gpu_burn_log
from tests.support.needs import ROOT
from tests.support.processes import ADMIN_TOKEN, TOKEN, serving, wait_for
from tests.support.reports import EXAMPLE
from tests.support.saib import PROFILE, llm_body, result_file, vision_body

AUTHORISED = {"Authorization": f"Token {TOKEN}"}
LLM = "/benchmarks/llm/submit/"


def _submit(url, number):
    return requests.post(url + LLM, json=llm_body(number), headers=AUTHORISED, timeout=120)


def test_it_will_not_start_without_a_token(bare):
    assert (
        "BENCHLEDGER_UPLOAD_TOKEN"
        in bare.cli("serve", status=2, env={"BENCHLEDGER_UPLOAD_TOKEN": ""}).stderr
    )


def test_the_saib_protocol_and_plain_uploads(bare):
    llm, vision, profile = llm_body(), vision_body(), PROFILE
    with serving(bare) as (_, url):
        assert url.startswith("http://127.0.0.1:")

        def post(path, **options):
            options = options if "auth" in options else {"headers": AUTHORISED} | options
            return requests.post(url + path, allow_redirects=False, timeout=60, **options)

        assert post(LLM, json=llm, headers={"Authorization": "Token wrong"}).status_code == 401
        assert post(LLM, json=llm, auth=("anyone", "wrong")).status_code == 401
        assert post(LLM, json=vision).status_code == 422
        refused = post(LLM, json=llm | {"generated_tokens_per_second": -1})
        assert (refused.status_code, "must be above 0" in refused.text) == (422, True)
        assert not bare.ledger.exists()

        assert [post("/benchmarks/profiles/register/", json=profile).status_code for _ in "12"] == [
            201,
            200,
        ]
        assert post(f"/{LLM}", json=llm).status_code == 201
        assert post(LLM, json=llm | {"benchmark_commit_id": "abc"}).status_code == 409
        corrected = llm | {"accelerator": "NVIDIA L40S"}
        assert [post(LLM, json=each).status_code for each in (corrected, corrected, llm)] == [
            201,
            409,
            409,
        ]
        assert post("/benchmarks/submit/", json=vision, auth=("anyone", TOKEN)).status_code == 201

        bare.store(result_file(llm_body(7)))
        assert post(LLM, json=llm_body(7)).status_code == 409

        assert post("/uploads?host=node7", data=EXAMPLE).status_code == 201
        assert Ledger(bare.ledger).entries()[-1].host == "node7"
        assert post("/uploads", data=EXAMPLE).status_code == 409
        assert post("/uploads", files={"file": EXAMPLE}).status_code == 415
        assert post("/uploads?accelerators=many", data=EXAMPLE).status_code == 400
        for case in ("burnin-nan-index.json", "prices-stray-quote.csv"):
            data = (ROOT / "tests/cases" / case).read_bytes()
            assert post("/uploads", data=data, auth=("anyone", ADMIN_TOKEN)).status_code == 422


def test_uploads_are_events_over_http_too(bare):
    failed, passed = (gpu_burn_log(["GPU-a"], [verdict]) for verdict in ("FAULTY", "OK"))
    with serving(bare) as (_, url):

        def post(data, query="host=n1"):
            address = f"{url}/uploads?{query}"
            return requests.post(address, data, auth=("", ADMIN_TOKEN), timeout=60).status_code

        assert list(map(post, [failed, failed, passed, failed, failed])) == [
            201,
            409,
            201,
            201,
            409,
        ]
        assert post(passed, "host=n1&tested_at=2026-03-01T14:30+01:00") == 201
        assert [post("notes", query) for query in ("", "host=n1")] == [422, 422]
        assert [post("notes", "host=n1&attach=true") for _ in "12"] == [201, 409]
        for query in ("attach=true", "host=n1&attach=maybe", "tested_at=yesterday"):
            assert post("notes", query) == 400
    entries = Ledger(bare.ledger).entries()
    assert len({each.batch for each in entries}) == len(entries) == 6
    assert (entries[2].is_repeat, entries[5].is_attached) == (True, True)
    assert entries[3].tested_at == datetime(2026, 3, 1, 13, 30)


def test_100_posts_during_a_build_all_reach_the_warehouse(blank):
    with serving(blank) as (_, url), ThreadPoolExecutor(8) as clients:
        replies = clients.map(_submit, itertools.repeat(url), range(100))
        wait_for(Ledger(blank.ledger).entries)
        blank.publish()
        assert {reply.status_code for reply in replies} == {201}
    blank.publish()
    assert blank.one("select count(*) from saib_runs") == 100


def test_a_killed_server_loses_nothing_that_it_acknowledged(bare):
    acknowledged = []

    def client(first):
        with contextlib.suppress(requests.RequestException):
            for number in itertools.count(first):
                acknowledged.append(_submit(url, number).json()["upload_id"])

    with serving(bare) as (process, url), ThreadPoolExecutor(8) as clients:
        clients.map(client, range(0, 8_000_000, 1_000_000))
        try:
            wait_for(lambda: len(acknowledged) >= 30)
        finally:
            process.kill()
    ledger = Ledger(bare.ledger)
    assert set(acknowledged) <= {entry.id for entry in ledger.entries()}
    assert ledger.verify()[1] == []


def test_a_port_in_use_is_named(bare, github):
    environment = {"BENCHLEDGER_UPLOAD_TOKEN": TOKEN}
    assert (
        "--port"
        in bare.cli("serve", "--port", github.server_port, status=1, env=environment).stderr
    )
