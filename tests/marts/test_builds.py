"""What a build depends on, and that nothing which was uploaded can stop one."""

import itertools
import json
import random
import re
import shutil

import duckdb
import pytest

from benchledger.core.errors import BenchledgerError
from benchledger.core.ledger import Ledger, Upload, utc_now
from benchledger.decisions.retract import retract
from benchledger.ingest.staging import Store
from benchledger.reading.frames import UNEXPECTED, columns_of, table_name
from benchledger.sources import SOURCES
from benchledger.warehouse import drafts
from benchledger.warehouse.builds import publish, unpublished_entries
from benchledger.warehouse.column_lineage import load_column_lineage
from benchledger.warehouse.drafts import build_draft
from tests.support import inferencex, repos, serving, training, year
from tests.support.deliveries import order
from tests.support.evidence import every_upload
from tests.support.homes import Site
from tests.support.rents import day_of, offer
from tests.support.reports import healthy_report
from tests.support.saib import llm_body

SEED, MUTANTS_PER_FILE = 14, 25
LABELS = {"chip": "H100 SXM", "accelerators": 8, "model": "llama2-70b-99", "precision": "fp8"}
OLD_LEASE = b"""\
chip,price_usd,price_per_month,term_months,includes_power,discount,date,source
L4,1,2,12,yes,5,2026-01-01,Acme
"""
NUMBERS = ["0", "-1", "1", "1e308", "1e-308", "4611686018427387904", "9" * 30, "NaN", "0.5"]
TEXTS = ["", " ", "*", "[", "'", "{}", "\\", "x" * 900, "null", "é\u2028", "0", "v99999999999.1"]
_NUMBER, _WORD = re.compile(r"(?<![\w.])\d+(\.\d+)?"), re.compile(r"[A-Za-z][\w.-]*")


@pytest.fixture(scope="session")
def everything(once, empty):
    """Evidence of every kind, published a source or two at a time."""

    def fill(root):
        site, repo = empty.copy(root / "home"), repos.Repo(root / "repo")
        releases = [{"release": "v6.1", "repo": repo.path}]
        repositories = {"mlperf": releases, "mlperf_training": releases}
        repositories["rental_prices"] = {"repo": repo.path}
        site.configure(**repositories)
        rents = day_of(
            "2026-03-01", offer("a", "b200", 5, vram_gb=9, min_gpus=8, availability="in-stock")
        )
        for files in repos.every_column():
            repo.commit(files | rents | training.every_column())
            site.fetch()
        with inferencex.InferenceX({"R1": inferencex.every_column()}) as upstream:
            site.configure(**upstream.settings())
            site.fetch()
            site.configure(**repositories, **upstream.settings())
        site.store(*every_upload(), host="every-column", **LABELS)
        ledger = Ledger(site.ledger)  # only an earlier version stored a row with a problem
        ledger.append([Upload(ledger.store(OLD_LEASE), "old.csv", "add", at=utc_now())])
        site.publish()

    return Site(once("everything", fill) / "home")


def test_some_fixture_fills_every_staged_column(everything):
    tables = [
        (model, Store(everything, name).read(model))
        for name, source in SOURCES.items()
        for model in source.reader.models
    ]
    assert [
        f"{table_name(model)}.{column}"
        for model, rows in tables
        for column in columns_of(model)
        if rows[column].count() == 0
    ] == []


@pytest.mark.slow
def test_any_sequence_of_partial_builds_equals_a_full_one(everything, tmp_path):
    site = everything.copy(tmp_path / "home")
    site.store(healthy_report("late"))
    built = " ".join(name.split(".")[2] for name in site.publish().built)
    assert "gpu_servers" in built
    assert not re.search("mlperf|saib|platform_rankings|seed", built)

    site.store(llm_body(5, accelerator="a new chip"))
    built = " ".join(name.split(".")[2] for name in site.publish().built)
    assert "saib_runs" in built
    assert not re.search("mlperf|gpu_(?!retractions)|serving", built)

    retract(site, [site.one("select min(report_id) from gpu_reports")], "a test", undo=False)
    retract(site, [site.one("select min(run_id) from saib_runs")], "a test", undo=False)
    site.configure(gpu={"behind_warn_pct": 0.5})  # and without the release
    assert not any("seed" in name for name in site.publish().built)

    partial = site.marts()
    with duckdb.connect(site.warehouse) as user:  # what a user writes is never carried over
        user.execute("delete from accelerators")
    site.configure(gpu={"behind_warn_pct": 0.5, "thermal_default_c": 85.000001})
    draft = site.publish()
    assert draft.built == draft.nodes.keys()
    assert site.marts() == partial


def test_a_gpu_test_builds_nothing_of_sources_that_are_empty(blank):
    blank.store(healthy_report("alone"))
    built = " ".join(name.split(".")[2] for name in blank.publish().built)
    assert "gpu_servers_key" in built
    assert not re.search("order|serving|loadgen|curve|retraction|retirement|signoff|dcgm", built)

    retract(blank, [blank.one("select report_id from gpu_reports")], "a test", undo=False)
    blank.publish()
    assert blank.rows("select reason from retractions") == [("a test",)]


def test_a_build_that_runs_out_of_memory_is_given_more(blank, monkeypatch):
    blank.store(healthy_report("alone"))
    blank.stage()
    monkeypatch.setattr(drafts, "MEMORY_LIMITS", ["8MB"])
    assert "Out of Memory" in build_draft(blank).error
    monkeypatch.setattr(drafts, "MEMORY_LIMITS", ["8MB", "80%"])
    blank.publish()
    assert blank.rows("select server_name from gpu_servers") == [("alone",)]


@pytest.mark.slow
def test_a_seeded_life_of_a_fleet_equals_a_build_from_nothing(blank):
    chance, months = random.Random(SEED), itertools.count(1)

    def test(number, name=None):
        own = year.host_name(number)
        logs = year.monthly_logs(number, next(months)).values()
        blank.store(*(log.replace(own, name or own) for log in logs), host=name or own)

    def withdraw():
        [report] = chance.choice(blank.rows("select report_id from gpu_reports order by 1"))
        retract(blank, [report], "a test", undo=False)

    # Each source arrives before the server that it names, which must then reach its tables.
    arrivals = [
        lambda host: blank.store(order(host)),
        lambda host: blank.store(serving.vllm_run(), host=host),
        lambda host: blank.store(serving.summary(serving.loadgen_run()), host=host),
    ]
    changes = [
        withdraw,
        lambda: test(0, "renamed"),
        lambda: blank.configure(gpu={"behind_warn_pct": 0.5}),
    ]
    chance.shuffle(arrivals)
    chance.shuffle(changes)
    test(0)
    for number, (arrive, change) in enumerate(zip(arrivals, changes, strict=True), 1):
        arrive(year.host_name(number))
        blank.publish()
        test(number)
        change()
        assert len((draft := blank.publish()).built) < len(draft.nodes)
    partial = blank.marts()
    blank.build_anew()
    assert blank.marts() == partial


def _mutants(data, chance, count):
    """The file with one number or word replaced, a line doubled or dropped, or its end cut off."""
    text = data.decode()
    if text.startswith(("{", "[{")) and text.count("\n") < 2:
        text = json.dumps(json.loads(text), indent=0)
    lines = text.splitlines(keepends=True)
    for _ in range(count):
        at = chance.randrange(len(lines))
        pattern, values = chance.choice([(_NUMBER, NUMBERS), (_NUMBER, NUMBERS), (_WORD, TEXTS)])
        spots = [each[0] for each in pattern.finditer(text)] or ["no match"]
        old, new = chance.choice(spots), chance.choice(values)
        yield chance.choice(
            [
                pattern.sub(
                    lambda each, old=old, new=new: new if each[0] == old else each[0], text
                ),
                pattern.sub(
                    lambda each, old=old, new=new: new if each[0] == old else each[0], text
                ),
                pattern.sub(lambda each, new=new: new if chance.random() < 0.05 else each[0], text),
                "".join(lines[: at + 1] + lines[at:]),
                "".join(lines[:at] + lines[at + 1 :]),
                "".join(lines[:at]),
            ]
        )


@pytest.mark.slow
def test_all_that_add_takes_is_published_without_setting_anything_aside(everything, tmp_path):
    site, chance = everything.copy(tmp_path / "home"), random.Random(SEED)
    mutants = [each for data in every_upload() for each in _mutants(data, chance, MUTANTS_PER_FILE)]
    chance.shuffle(mutants)
    receipts = site.store(*mutants[0::3])
    receipts += site.store(*mutants[1::3], host="every-column", **LABELS)
    receipts += site.store(*mutants[2::3], host="another.example.org")
    assert sum(each.status == "stored" for each in receipts) > len(mutants) / 3
    assert [each.problems for each in receipts if UNEXPECTED in str(each.problems)] == []
    site.publish()


def test_a_damaged_blob_stops_staging_only_until_its_upload_is_retracted(blank):
    [damaged, _] = blank.store(llm_body(1), llm_body(2))
    next(blank.ledger.glob(f"blobs/*/{damaged.upload_id}*")).write_bytes(b"")
    with pytest.raises(BenchledgerError, match=f"retract {damaged.upload_id}"):
        blank.stage()
    retract(blank, [damaged.upload_id], "damaged", undo=False)
    blank.publish()
    assert blank.one("select count(*) from saib_runs") == 1

    backup = Ledger(blank.ledger).journal.read_text().splitlines(keepends=True)[:1]
    Ledger(blank.ledger).journal.write_text("".join(backup))
    blank.store(llm_body(3))
    assert unpublished_entries(blank) > 0  # the journal is shorter than the one that was published


@pytest.mark.slow
def test_a_home_that_lost_dbt_s_files_traces_its_columns_again(blank):
    lineage = load_column_lineage(blank)
    shutil.rmtree(blank.dbt)
    blank.store(llm_body())
    draft = blank.publish()
    assert len(draft.built) < len(draft.nodes) / 2
    assert load_column_lineage(blank) == lineage


def test_only_a_draft_that_passed_its_tests_is_published(blank):
    blank.store(llm_body())
    blank.stage()
    (blank.staged / "saib/saib_llm_rows.parquet").write_text("no Parquet")
    assert "saib_llm_rows" in build_draft(blank).error
    with pytest.raises(BenchledgerError, match="No build has passed its tests"):
        publish(blank, keep_builds=3)
