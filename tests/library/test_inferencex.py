"""Reading and fetching InferenceX's responses."""

import json

import pytest
import requests

from benchledger.core.files import sha256
from benchledger.core.ledger import Ledger
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.recognise import IN_AN_ARCHIVE, NEEDS_ADMIN
from tests.support.archives import packed
from tests.support.homes import as_bytes
from tests.support.inferencex import InferenceX, agentic, row
from tests.support.processes import ADMIN_TOKEN, TOKEN, serving

GOOD = [row(4), row(8)]


def _without(key, stated):
    return {name: value for name, value in stated.items() if name != key}


def _renamed_metric(conc):
    return row(conc) | {"metrics": _without("tput_per_gpu", row(conc)["metrics"])}


@pytest.fixture
def upstream():
    with InferenceX({"A": GOOD, "B-1.5": GOOD}) as server:
        yield server


@pytest.mark.parametrize("compresses", [True, False])
def test_a_response_is_its_own_revision_and_is_recorded_when_it_changes(bare, upstream, compresses):
    upstream.compresses = compresses
    bare.configure(**upstream.settings("B-1.5"))
    outcomes = []
    for response in (GOOD, GOOD, GOOD[:1], GOOD):
        upstream.responses["B-1.5"] = response
        outcomes.append(bare.fetch()["B-1.5"].outcome)
    assert outcomes == ["new revision", "unchanged", "new revision", "new revision"]
    assert upstream.asked == ["/api/v1/benchmarks?model=B-1.5"] * 4
    ledger = Ledger(bare.ledger)
    assert [each.commit for each in ledger.entries()] == [
        sha256(as_bytes(each)) for each in (GOOD, GOOD[:1], GOOD)
    ]
    assert ledger.verify() == (2, [])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (400, "HTTP 400; check the address and the name A"),
        (500, "HTTP 500"),
        ("<html>Sign in</html>", "not JSON"),
        ("", "not JSON"),
        ([], "it has no rows"),
        (json.dumps(GOOD)[:-9], "truncated"),
        ({"rows": GOOD}, "not an array"),
        ([row(4), 7, row(8, date="soon")], "only 1 of its 3 rows can be read; row 2"),
        ([_without("disagg", each) for each in GOOD], "`disagg`"),
        ([row(metrics={"median_tpot": 20})], "cannot be in seconds"),
        ([row(isl=None)], "neither `isl` nor"),
        ([*map(agentic, (1, 2, 3)), _renamed_metric(4)], "row 4: tput_per_gpu"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_one_model_s_failure_displaces_nothing(bare, upstream, answer, cause):
    bare.configure(**upstream.settings())
    bare.fetch()
    upstream.responses = {"A": answer, "B-1.5": GOOD[:1]}
    health = bare.fetch()
    assert cause in health["A"].error
    assert [each.release for each in Ledger(bare.ledger).entries()] == ["A", "B-1.5", "B-1.5"]
    upstream.responses["A"] = GOOD
    assert (bare.fetch()["A"].outcome, bare.fetch()["A"].error) == ("unchanged", None)


def test_without_its_block_nothing_is_fetched(bare):
    bare.configure()
    assert bare.fetch() == {}


def test_a_mirror_s_password_is_stored_nowhere(bare, upstream):
    url = upstream.url.replace("//", "//ana:s3cret@")
    bare.configure(inferencex={"url": f"{url}/", "models": ["A", "unknown"]})
    assert [each.outcome for each in bare.fetch().values()] == ["new revision", "failed"]
    written = [Ledger(bare.ledger).journal, *bare.state.glob("*.json")]
    assert [path for path in written if "s3cret" in path.read_text()] == []


def test_a_bad_row_is_named_and_new_keys_are_harmless(bare):
    news = row(metrics={"new": {"a": [1]}, "std_intvty": float("inf")}, id="7", workers=None)
    news |= {"conc": "16", "decode_tp": 8.0}
    [receipt] = bare.store([news, row(metrics={"median_tpot": 0}), agentic() | {"metrics": {}}])
    assert (receipt.kind, receipt.contents) == ("InferenceX response", "2 rows")
    assert receipt.problems == ["row 2: median_tpot: the value is missing or 0"]


def test_a_saved_response_comes_by_every_way_but_the_upload_token(bare, upstream):
    bare.cli("add", f"{upstream.url}/api/v1/benchmarks?model=A")
    bare.inbox.mkdir(exist_ok=True)
    (bare.inbox / "saved").write_bytes(as_bytes([row(1)]))
    assert Inbox(bare).collect() == 1
    archive = packed({"saved.json": as_bytes([row(3)])})
    assert [each.problems for each in bare.store(archive)] == [[IN_AN_ARCHIVE]]
    with serving(bare) as (_, url):

        def post(body, token, query=""):
            return requests.post(f"{url}/uploads?{query}", body, auth=("", token), timeout=60)

        for query in ("", "host=n1&attach=true"):
            refused = post(as_bytes([row(2)]), TOKEN, query)
            assert (refused.status_code, refused.json()["problems"]) == (403, [NEEDS_ADMIN])
        assert post(archive, TOKEN).status_code == 422
        assert post(as_bytes([row(2)]), ADMIN_TOKEN).status_code == 201
    assert bare.stage()["inferencex_saved"].row_counts["points"] == 4
