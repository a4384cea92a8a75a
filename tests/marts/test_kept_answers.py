"""The answers of the rules of one test are kept between builds, and must never go stale."""

import re
import shutil

import duckdb
import pytest

from benchledger.core.installation import PROJECT_DIR
from benchledger.decisions.retract import retract
from benchledger.warehouse.builds import SCRATCH, published_folder
from benchledger.warehouse.project import load_manifest
from tests.support import year

_MACRO = re.compile(r"rules_of_one_test\(\) -%}(.*?){%", re.S)
RULES = _MACRO.search((PROJECT_DIR / "macros/rules.sql").read_text())[1].split()


def _parents(manifest, model):
    return {name.split(".")[2] for name in manifest["parent_map"][f"model.benchledger.{model}"]}


@pytest.mark.parametrize("rule", RULES)
def test_a_kept_rule_reads_only_what_is_digested(sample, rule):
    manifest = load_manifest(sample)
    unseen = _parents(manifest, f"rule_{rule}") - _parents(manifest, "int_gpu__test_digests")
    assert [name for name in unseen if not name.startswith("seed_")] == []


def test_a_kept_rule_answers_the_same_without_the_other_tests(fleet, tmp_path, monkeypatch):
    monkeypatch.chdir(fleet.root)  # the views name the staged files from there
    shutil.copytree(published_folder(fleet), tmp_path, dirs_exist_ok=True)
    with duckdb.connect(tmp_path / "warehouse.duckdb") as connection:
        connection.execute(f"attach '{tmp_path / SCRATCH}' as scratch")

        def answers():
            query = "from scratch.rule_{} where hash(report_id) % 2 = 0 order by all"
            return {rule: connection.sql(query.format(rule)).fetchall() for rule in RULES}

        together = answers()
        for table in ("reports", "compared_rates", "readings"):
            connection.execute(
                f"delete from scratch.int_gpu__{table} where hash(report_id) % 2 = 1"
            )
        connection.execute(
            "update scratch.int_gpu__reports set report_number = null;"
            " update scratch.int_gpu__compared_rates"
            " set report_number = null, fleet_median_tops = null, fleet_hosts = null"
        )
        assert answers() == together
    assert together["behind_siblings"]


def test_only_new_and_changed_tests_are_judged(blank):
    def test(number, month):
        blank.store(*year.monthly_logs(number, month).values(), host=year.host_name(number))

    def digests():
        with duckdb.connect(published_folder(blank) / SCRATCH, read_only=True) as scratch:
            query = "select report_id, list(distinct digest) from int_gpu__kept_answers group by 1"
            return dict(scratch.sql(query).fetchall())

    test(0, 2)
    test(1, 2)
    blank.publish()
    before = digests()
    withdrawn = blank.one("select min(report_id) from gpu_reports where tool = 'nccl-tests'")
    retract(blank, [withdrawn], "a test", undo=False)
    test(2, 1)
    test(0, 1)  # the first run of its cards, by which the later one is now judged
    blank.publish()
    after = digests()
    changed = [each for each in before if after.get(each) != before[each]]
    assert len(after) == len(before) - 1 + 6
    assert blank.rows(
        "select server_name, tool from gpu_reports where report_id in (select unnest(?))", changed
    ) == [("gpu0000", "gpu-burn")]
    assert withdrawn not in after
    assert {len(each) for each in after.values()} == {1}

    blank.configure(gpu={"peak_warn_pct": 99, "module_peak_warn_pct": 99})
    blank.publish()
    judged = "select distinct 'below_peak' in rules_tripped from gpu_scores where tool = 'gpu-burn'"
    assert blank.rows(judged) == [(True,)]
