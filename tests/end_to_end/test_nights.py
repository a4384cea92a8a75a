import shutil
from typing import get_args

import dagster as dg
import duckdb
import pytest

from benchledger.core.ledger import Entry, Ledger, Retirement, Revision
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.journal_tables import Arrival, WaiverRow
from benchledger.ingest.uploads.unread import UnreadFile
from tests.support.dagster_runs import history, last_check, last_materialization
from tests.support.github import FAULTS, free_port
from tests.support.needs import ROOT
from tests.support.reports import EXAMPLE
from tests.support.repos import Repo, sample_rows, summary_csv


def test_a_first_run_says_that_it_used_the_sample(sample):
    said = sample.root.with_name("first run.txt").read_text()
    assert f"bundled sample: {sample.root}" in said
    assert "Try next" in said
    assert len(said.splitlines()) < 25
    assert not sample.ledger.exists()
    assert sample.one("select is_excerpt, source_rows from mlperf_pair_coverage") == (True, 304)


@pytest.mark.slow
def test_a_moved_home_with_nothing_new_runs_no_dbt_and_changes_no_row(sample, tmp_path):
    site = sample.copy(tmp_path / "moved")
    shutil.rmtree(next(site.dbt.glob("target_*/run")))
    # No digest may follow the order of a set.
    said = site.cli("run", env={"PYTHONHASHSEED": "1"}, own_process=True).stderr
    assert "Nothing changed" in said
    assert not list(site.dbt.glob("target_*/run"))
    assert site.marts() == sample.marts()
    with history(site) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True, True]
        mart = last_materialization(instance, "mlperf_pairs").asset_materialization.metadata
        assert (mart["reused"].value, mart["dagster/row_count"].value) == (True, 152)
        assert "| pair_id |" in mart["preview"].value
        assert last_check(instance, "mlperf_pairs", "mlperf_pairs_key").passed


@pytest.mark.slow
def test_uploads_replace_the_sample_under_a_reader_and_history_is_pruned(sample, tmp_path):
    site = sample.copy(tmp_path / "home")
    (site.inbox / "good.json").write_bytes(EXAMPLE)
    (site.inbox / "cut.json").write_bytes(EXAMPLE[:99])
    with (site.inbox / "huge.bin").open("wb") as huge:
        huge.truncate(10**9)
    with duckdb.connect(site.warehouse) as reader:
        reader.execute("create table mine as select 1; delete from saib_runs")
        assert "read-write. Close it" in site.cli("rank", status=1, own_process=True).stderr
        said = site.cli("run", status=3, own_process=True).stderr
        assert "cut.json: the JSON is invalid" in said
        reader.execute("delete from gpu_scores")
        assert site.json("sql", "select count(*) as gpus from gpu_scores") == [{"gpus": 2}]
    assert site.one("select count(*) from mlperf_results") == 0
    assert {row["file_name"] for row in site.json("status")["rejected_inputs"]} == {
        "cut.json",
        "huge.bin",
    }
    with history(site) as instance:
        assert not last_check(instance, "staged/arrivals", "pandera").passed
        assert last_check(instance, "staged/saib", "pandera").passed

    site.configure(history={"keep_builds": 1, "keep_runs": 1})
    site.report.unlink()
    site.report.mkdir()
    # The same rejections are no longer news, and a broken report blocks nothing.
    assert "The report was not updated" in site.cli("run").stderr
    assert list(site.builds.iterdir()) == [site.warehouse.resolve().parent]
    with history(site) as instance:
        [run] = instance.get_runs()
        events = instance.fetch_materializations(dg.AssetKey("warehouse"), limit=9).records
        assert [each.run_id for each in events] == [run.run_id]


@pytest.mark.slow
def test_each_source_fault_keeps_the_last_good_revision(blank, github, tmp_path):
    site, rows = blank, sample_rows()
    names = [*FAULTS, "renamed", "forced", "refused", "healthy"]
    repos = {name: Repo(tmp_path / name) for name in names}
    good = {name: repo.commit({"summary.csv": summary_csv(rows)}) for name, repo in repos.items()}
    github.repos = {f"acme/{name}": repo for name, repo in repos.items()}
    releases = {name: {"release": name, "repo": f"acme/{name}", "logs": False} for name in names}
    sections = {"github": github.settings, "fetch": {"timeout_s": 2, "retries": 0}}
    site.configure(mlperf=list(releases.values()), **sections)
    site.fetch()

    causes = {"renamed": "no column Result", "forced": "has no summary", "refused": "connect"}
    for name, (service, answer, cause) in FAULTS.items():
        causes[name] = cause
        repos[name].commit({"summary.csv": summary_csv(rows[:2])})
        github.faults[f"/{service}/{'repos/' * (service == 'api')}acme/{name}/"] = answer
    repos["renamed"].commit({"summary.csv": summary_csv(rows).replace(",Result,", ",Score,")})
    repos["forced"].git("rm", "summary.csv")
    repos["forced"].git("commit", "--amend", "--allow-empty", "--message", "Rewritten")
    releases["refused"]["repo"] = f"http://127.0.0.1:{free_port()}/results.git"
    site.configure(
        mlperf=list(releases.values()), notify={"webhook_url": f"{github.url}/hook"}, **sections
    )
    site.cli("run", status=3)

    assert dict(site.rows("select distinct release, revision from mlperf_results")) == good
    sources = {each["release"]: each for each in site.json("status")["sources"]}
    assert (sources["healthy"]["freshness"], sources["healthy"]["error"]) == ("fresh", None)
    with history(site) as instance:
        assert last_materialization(instance, "mlperf/healthy")
        for name, cause in causes.items():
            assert (sources[name]["freshness"], cause in sources[name]["error"]) == ("stale", True)
            assert cause in last_check(instance, f"mlperf/{name}", "fetched").description
            assert last_materialization(instance, f"mlperf/{name}") is None
    [notification] = github.notifications()
    assert (notification["status"], len(notification["problems"])) == ("stale", len(causes))
    assert "rate limit" in site.report.read_text()


@pytest.mark.slow
def test_the_public_marts_come_again_from_settings_and_ledger_alone(public, site):
    site.settings.write_text(public.settings.read_text().replace('repo = "/', 'repo = "/gone/'))
    shutil.copytree(public.ledger, site.ledger)
    site.publish()
    assert site.marts() == public.marts()


def test_a_home_of_ledger_format_4_still_opens(blank):
    shutil.copytree(ROOT / "tests/homes/format_4", blank.root, dirs_exist_ok=True)
    assert Ledger(blank.ledger).verify() == (4, [])
    blank.publish()
    assert blank.rows(
        "select order_name, servers, problem is null from order_progress order by 1"
    ) == [
        ("po-1", 1, True),
        ("po-2", 0, False),
    ]
    assert blank.rows("select file_name from rejected_inputs order by 1") == [
        *(("cut.json",), ("delivery.zip/list.csv",), ("misspelt.csv",), ("notes.txt",)),
    ]
    # The report was attached twice for debian, and the notes retracted for node17.
    held = Store(blank, "gpu_tests").read(UnreadFile)["file_name", "host"].rows()
    assert sorted(held) == [("cut.json", "node19"), ("notes.txt", "node18")]
    assert blank.rows("select server_name from gpu_servers where status = 'retired'") == [
        ("node19",)
    ]


def test_a_home_of_ledger_format_3_still_opens(blank):
    shutil.copytree(ROOT / "tests/homes/format_3", blank.root, dirs_exist_ok=True)
    ledger = Ledger(blank.ledger)
    assert ledger.verify() == (6, [])
    assert {type(each) for each in ledger.entries()} == set(get_args(Entry)) - {
        Revision,
        Retirement,
    }
    blank.publish()
    assert blank.rows("select file_name, hosts from uploads where is_attached") == [
        ("rack.txt", ["node17"])
    ]
    assert blank.one("select host from retractions") == "node18"
    assert blank.rows("select file_name from rejected_inputs order by 1") == [
        ("huge.log",),
        ("notes.txt",),
    ]
    assert blank.one("select signed_by, status_then, cards_removed from signoffs") == (
        *("Ana", "accepted", ["GPU-gone"]),
    )
    store = Store(blank, "gpu_tests")
    assert store.read(UnreadFile)["host"].to_list() == ["node17", "node17"]
    assert store.read(WaiverRow)["host", "waived_by"].rows() == [("node17", "Ana")]
    assert store.read(Arrival)["is_repeat"].to_list() == [False, False, True]


def test_a_home_of_ledger_format_2_still_opens(blank):
    shutil.copytree(ROOT / "tests/homes/format_2", blank.root, dirs_exist_ok=True)
    assert Ledger(blank.ledger).verify() == (3, [])
    blank.publish()
    assert blank.one("select hostname, accelerator, total_accelerators from serving_runs") == (
        *("node17", "NVIDIA H100 SXM", 2),
    )
    assert blank.one("select server_name, verdict from order_servers") == ("node17", "fail")
    assert blank.one("select file_name from rejected_inputs") == "hosts/node17/link"


def test_a_home_of_ledger_format_1_still_opens(blank):
    shutil.copytree(ROOT / "tests/homes/format_1", blank.root, dirs_exist_ok=True)
    blank.cli("verify")
    blank.publish()
    assert blank.one("select count(*), max(release) from mlperf_pairs") == (152, "v6.1")
    assert blank.one("select count(*) from mlperf_source_files where role = 'system'") == 1
    assert blank.one("select count(*) from saib_runs") == 74  # one is retracted
    assert blank.rows("select distinct hostname from gpu_scores") == [("node17",)]
    assert blank.one("select count(*) from rejected_inputs") == 2
    assert (blank.ledger / "FORMAT").read_text() == "1\n"


@pytest.mark.parametrize("command", ["rank", "leaderboard", "gpus", "changes", "status", "serving"])
def test_commands_answer_on_an_empty_warehouse(empty, command):
    assert empty.cli(command).stdout.strip()
