import csv
import io
import json

import pytest

from benchledger.ingest.sample import FOLDER
from tests.support.homes import Site
from tests.support.needs import ROOT, shared
from tests.support.repos import summary_csv
from tests.support.saib import llm_body, result_file, table_row, vision_body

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
    assert printed.rstrip("\n") == TABLE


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


def test_unrounded_result_files_and_then_the_table_give_75_runs(site):
    site.store(*map(_unrounded, shared("data/saib").glob("written_llm_*")), TABLE)
    site.build("saib_runs")
    assert site.one("select count(*), count(payload_hash) from saib_runs") == (75, 8)
    assert site.one(
        "select generated_tokens_per_second from saib_runs"
        " where payload_hash is not null and precision = 'fp8'"
    ) == pytest.approx(5406.3149)


@pytest.fixture(scope="session")
def made_up(once, empty):
    """Each model name stands for one history of uploads."""

    def fill(root):
        site = empty.copy(root)
        site.store(TABLE, f"{TABLE}\n{TABLE.splitlines()[-1].replace('316.21', '317.00')}\n")
        site.store(table_row(llm_body(1, model="three forms")))
        site.publish()
        (root / "first id").write_text(
            site.one("select run_id from saib_runs where model = 'three forms'")
        )
        site.store(llm_body(1, model="three forms"), result_file(llm_body(1, model="three forms")))
        twin = llm_body(2, model="two hashes")
        site.store(twin, twin | {"benchmark_payload_hash": "f" * 64})
        for run, name in enumerate(("corrected", "corrected too"), start=3):
            misnamed = llm_body(run, model=name, accelerator="unknown")
            site.store(
                misnamed,
                llm_body(run, model=name, accelerator="NVIDIA L40S"),
                result_file(misnamed),
            )
        cases = sorted((ROOT / "tests/cases/saib-one-run-two-ways").iterdir())
        site.store(*(json.loads(path.read_text()) | {"model": "two ways"} for path in cases))
        site.store(
            vision_body(), result_file(vision_body()), vision_body(1, benchmark_spec_version=None)
        )
        site.publish()

    return Site(once("made_up_saib", fill))


@pytest.mark.parametrize(
    ("model", "sightings"),
    [("three forms", [3]), ("two hashes", [1, 1]), ("two ways", [1, 2]), ("corrected", [3])],
)
def test_a_run_counts_once_in_all_its_forms_and_two_hashes_never_merge(made_up, model, sightings):
    query = "select list(sightings order by sightings) from saib_runs where model = ?"
    assert made_up.one(query, model) == sightings


def test_a_later_description_wins_but_not_the_file_that_it_corrected(made_up):
    assert (
        made_up.rows("select accelerator from saib_runs where model like 'corrected%'")
        == [("NVIDIA L40S",)] * 2
    )


def test_every_id_that_was_published_still_resolves(made_up):
    merged = (made_up.root / "first id").read_text()
    assert made_up.rows("from saib_runs where run_id = ?", merged) == []
    run = made_up.json("explain", merged)["run"]
    assert (run["sightings"], run["generated_tokens_per_second"]) == (3, 601.2549)
    assert made_up.cli("explain", merged, "--raw").stdout.startswith("{")


def test_a_longer_table_adds_only_its_new_row(made_up):
    assert made_up.one("select count(*) from saib_runs where payload_hash is null") == 76


def test_vision_runs_of_different_eras_are_ranked_apart(made_up):
    assert made_up.rows(
        "select spec_version, runs, rank from saib_vision_leaderboard order by 1"
    ) == [("2.1", 1, 1), (None, 1, 1)]


def test_vision_runs_have_their_own_leaderboard_with_the_eras_apart(public):
    assert public.one("select count(*), sum(sightings) from saib_vision_runs") == (5, 6)
    rows = public.json("leaderboard", "--vision")
    assert {row["spec_version"] for row in rows} == {"2.1", None}
    assert "spec before 2.0" in public.cli("leaderboard", "--vision").stdout
    assert len(public.json("leaderboard", "--vision", "--runs")) == 5
