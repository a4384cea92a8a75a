"""Any input gives valid rows or a rejection, and never a crash."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchledger.core.files import sha256
from benchledger.evidence.inferencex.parse import parse_response
from benchledger.evidence.mlperf import logs
from benchledger.evidence.mlperf.summary import parse_summary
from benchledger.ingest.sample import FOLDER
from benchledger.ingest.uploads.recognise import parse_upload
from benchledger.reading.frames import UNEXPECTED, ParsedFile, Rejection, read_batch
from tests.support import inferencex
from tests.support.fleet import gpu_burn_log, nccl_log
from tests.support.generators import aiperf, guidellm, guidellm_load
from tests.support.reports import EXAMPLE
from tests.support.repos import detail_log, sample_rows, summary_csv

RESPONSE = json.dumps(inferencex.every_column())
SEEDS = {
    "table": (
        parse_upload,
        "\n".join((FOLDER / "saib_llm_leaderboard.md").read_text().split("\n")[:4]),
    ),
    "prices": (
        parse_upload,
        "platform;price_usd;date;source;grade\nBox;1.234,50;13.06.2026;quote;D\n",
    ),
    "gpu-burn": (parse_upload, gpu_burn_log(["GPU-a", "GPU-b"], ["OK", "OK"])),
    "nccl": (parse_upload, nccl_log("node", 400)),
    "fetched response": (parse_response, RESPONSE),
    "saved response": (parse_upload, RESPONSE),
    "guidellm": (parse_upload, json.dumps(guidellm(guidellm_load()))),
    "aiperf": (parse_upload, json.dumps(aiperf())),
    "summary": (parse_summary, summary_csv(sample_rows(2))),
    "detail log": (
        logs.parse_detail_log,
        detail_log(
            result_validity="VALID", result_query_count=5, power_end="07-28-2025 08:09:12.507"
        ),
    ),
    "text log": (logs.parse_text_log, "Result is : VALID\nSamples per second: 1.5e+03\n"),
    "power": (logs.parse_power_samples, "Time,07-28-2025 08:09:12.507,Watts,10.5\n"),
    "system": (logs.parse_json_fields, '{"status": "available", "number_of_nodes": 1}'),
}
pieces = st.binary(max_size=6) | st.sampled_from(
    [b"", b"9" * 400, b"1e999", b"-", b"NaN", b'"', b",", b"|", b"\n", b"\\ud800", b"0", b"/", b"."]
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)
quick = settings(max_examples=4)
BATCH = 75  # files are validated together, and a call of pandera costs more than reading them
MAY_BE_EMPTY = ("power samples", "description")


def _check(files, parser):
    frames = read_batch((sha256(data), data, parser) for data in set(files))
    rejected = set(frames[Rejection]["sha256"])
    assert len(frames[ParsedFile]) == len(set(files))
    for file in frames[ParsedFile].iter_rows(named=True):
        assert file["valid_rows"] or file["sha256"] in rejected or file["kind"] in MAY_BE_EMPTY
    assert not [reason for reason in frames[Rejection]["reason"] if UNEXPECTED in reason]


def test_a_parser_that_crashes_is_noticed():
    with pytest.raises(AssertionError):
        _check([b"any"], lambda _: 1 / 0)


@pytest.mark.parametrize("name", SEEDS)
def test_the_undamaged_file_is_read(name):
    parser, text = SEEDS[name]
    frames = read_batch([("0" * 64, text.encode(), parser)])
    assert (frames[ParsedFile]["valid_rows"][0] > 0, len(frames[Rejection])) == (True, 0)


@quick
@given(st.lists(st.binary(), min_size=BATCH, max_size=BATCH))
def test_any_bytes(files):
    _check(files, parse_upload)


@pytest.mark.parametrize("name", SEEDS)
@quick
@given(
    chance=st.randoms(use_true_random=True),
    insertions=st.lists(pieces, min_size=BATCH, max_size=BATCH),
)
def test_a_damaged_file(name, chance, insertions):
    parser, text = SEEDS[name]
    data = text.encode()
    starts = [chance.randrange(len(data)) for _ in insertions]
    _check(
        [
            data[:at] + piece + data[at + chance.choice((0, 1, 9)) :]
            for at, piece in zip(starts, insertions, strict=True)
        ],
        parser,
    )


def _slots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from _slots(child)


@pytest.mark.parametrize(
    ("parser", "original"),
    [
        (parse_upload, EXAMPLE),
        (parse_summary, json.dumps(sample_rows(2))),
        (parse_upload, RESPONSE),
        SEEDS["guidellm"],
        SEEDS["aiperf"],
    ],
    ids=["report", "summary", "response", "guidellm", "aiperf"],
)
@quick
@given(
    chance=st.randoms(use_true_random=True),
    values=st.lists(json_values, min_size=BATCH, max_size=BATCH),
)
def test_json_with_any_value_anywhere(parser, original, chance, values):
    files = []
    for value in values:
        document = json.loads(original)
        parent, key = chance.choice(list(_slots(document)))
        parent[key] = value
        files.append(json.dumps(document).encode())
    _check(files, parser)
