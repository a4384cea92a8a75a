import contextlib
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import requests

from benchledger.files import sha256
from benchledger.ledger import Ledger
from tests.support.needs import shared
from tests.support.processes import TOKEN, serving, wait_for
from tests.support.reports import EXAMPLE

AUTHORISED = {"Authorization": f"Token {TOKEN}"}
LLM = "/benchmarks/llm/submit/"


def _body(name):
    return json.loads(shared(f"data/saib/written_post_{name}.json").read_text())


def _submit(url, number):
    body = _body("llm_submit") | {"benchmark_payload_hash": sha256(str(number).encode())}
    return requests.post(url + LLM, json=body, headers=AUTHORISED, timeout=120)


def test_it_will_not_start_without_a_token(bare):
    assert (
        "BENCHLEDGER_UPLOAD_TOKEN"
        in bare.cli("serve", status=2, env={"BENCHLEDGER_UPLOAD_TOKEN": ""}).stderr
    )


def test_the_saib_protocol_and_plain_uploads(bare):
    llm, vision, profile = map(_body, ("llm_submit", "cv_submit", "profile_register"))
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
        assert post(LLM, json=llm | {"cpu_name": "edited"}).status_code == 409
        assert post("/benchmarks/submit/", json=vision, auth=("anyone", TOKEN)).status_code == 201

        bare.cli("add", shared("data/saib/written_llm_results.csv"))
        [by_file, _] = json.loads(
            shared("data/saib/written_llm_benchmark_dataset.json").read_text()
        )
        assert post(LLM, json=by_file).status_code == 409

        assert post("/uploads?host=node7", data=EXAMPLE).status_code == 201
        assert Ledger(bare.ledger).entries()[-1].host == "node7"
        assert post("/uploads", data=EXAMPLE).status_code == 409
        assert post("/uploads", files={"file": EXAMPLE}).status_code == 415


def test_500_posts_during_a_run_all_reach_the_warehouse(site):
    site.configure()
    with serving(site) as (_, url), ThreadPoolExecutor(8) as clients:
        replies = clients.map(_submit, itertools.repeat(url), range(500))
        site.cli("run")
        assert {reply.status_code for reply in replies} == {201}
    site.cli("run")
    assert site.one("select count(*) from saib_runs") == 500


def test_a_killed_server_loses_nothing_that_it_acknowledged(bare):
    acknowledged = []

    def client(first):
        with contextlib.suppress(requests.RequestException):
            for number in itertools.count(first):
                acknowledged.append(_submit(url, number).json()["upload_id"])

    _body("llm_submit")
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
