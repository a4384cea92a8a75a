import csv
import io
import json

import pytest

from benchledger.sample import FOLDER
from tests.support.needs import shared
from tests.support.repos import summary_csv

TABLE = (FOLDER / "saib_llm_leaderboard.md").read_text().rstrip("\n")


def _unrounded(path):
    """The file as the client really writes it."""
    text = path.read_text()
    rows = json.loads(text) if path.suffix == ".json" else list(csv.DictReader(io.StringIO(text)))
    for row in rows:
        for name in row:
            if name.endswith(("generated_tokens_per_second", "time_to_first_token_s")):
                row[name] = float(row[name]) + (0.0049 if "second" in name else -0.00049)
    return json.dumps(rows) if path.suffix == ".json" else summary_csv(rows)


def test_the_table_gives_75_runs_in_14_groups(sample):
    assert sample.one("select count(*), count(distinct group_id) from saib_runs") == (75, 14)
    assert sample.one("select sum(runs) from saib_leaderboard") == 75
    assert (
        sample.one("select count(distinct run_id) from saib_runs where source_row in (19, 21, 23)")
        == 3
    )


def test_runs_as_markdown_give_back_the_table(sample):
    printed = sample.cli("leaderboard", "--runs", "--format", "markdown").stdout
    assert printed.rstrip("\n") == shared("examples/saib_llm_leaderboard.md").read_text()


def test_an_engine_is_recovered_from_the_profile(sample):
    assert sample.one(
        "select count(distinct group_id), list(distinct engine) from saib_runs"
        " where source_row in (61, 63, 72)"
    ) == (1, ["vllm"])


def test_the_leaderboard_ranks_medians_and_marks_single_runs(sample):
    rows = sample.json("leaderboard", "--model", "qwen/qwen2.5-7b-instruct")
    assert {(row["confidence"], row["runs"], row["is_single_run"]) for row in rows} == {
        ("C", 1, True),
        ("C", 2, False),
    }
    assert [row["accelerator"] for row in rows if row["rank"] == 1] == ["NVIDIA B200"] * 2
    assert "(1)" in sample.cli("leaderboard").stdout


def test_the_table_and_then_the_result_files_give_75_runs(public):
    assert public.one("select count(*), count(payload_hash) from saib_runs") == (75, 8)


def test_unrounded_result_files_and_then_the_table_give_75_runs(site, sample):
    site.add(*map(_unrounded, shared("data/saib").glob("written_llm_*")), TABLE)
    site.build("saib_runs")
    assert site.one("select count(*), count(payload_hash) from saib_runs") == (75, 8)
    assert site.one(
        "select generated_tokens_per_second from saib_runs"
        " where payload_hash is not null and precision = 'fp8'"
    ) == pytest.approx(5406.3149)


def test_every_id_that_was_published_still_resolves(sample, public):
    merged = sample.one("select run_id from saib_runs where source_row = 68")
    assert public.rows("from saib_runs where run_id = ?", merged) == []
    chain = public.json("explain", merged)
    assert chain["run"]["sightings"] == 4
    assert public.cli("explain", merged, "--raw").stdout.lstrip()[0] in "[{"


def test_a_longer_table_adds_only_its_new_row(site):
    site.add(TABLE, f"{TABLE}\n{TABLE.splitlines()[-1].replace('316.21', '317.00')}\n")
    site.build("saib_runs")
    assert site.one("select count(*) from saib_runs") == 76


def test_csv_and_json_of_the_same_runs_count_once_but_two_hashes_never_merge(site):
    files = [
        shared(f"data/saib/written_llm_{name}")
        for name in ("results.csv", "benchmark_dataset.json")
    ]
    site.cli("add", *files)
    site.build("saib_runs")
    assert site.one("select count(*) from saib_runs") == 2
    site.add(json.loads(files[1].read_text())[0] | {"benchmark_payload_hash": "f" * 64})
    site.build("saib_runs")
    assert site.one("select count(*) from saib_runs") == 3


def test_vision_runs_have_their_own_leaderboard_with_the_eras_apart(public):
    assert public.one("select count(*), sum(sightings) from saib_vision_runs") == (5, 6)
    rows = public.json("leaderboard", "--vision")
    assert {row["spec_version"] for row in rows} == {"2.1", None}
    assert "spec before 2.0" in public.cli("leaderboard", "--vision").stdout
    assert len(public.json("leaderboard", "--vision", "--runs")) == 5
