"""What `waive` records. What a waiver does to a verdict is tested with the marts."""

import pytest

from benchledger.core.ledger import Ledger
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.journal_tables import WaiverRow
from tests.support.fleet import gpu_burn_log
from tests.support.homes import Site

FINDINGS = "select rule, report_id from gpu_findings where severity = 'fail' and gpu_index = 1"


@pytest.fixture(scope="session")
def _faulty(once, empty):
    def fill(root):
        site = empty.copy(root)
        site.store(gpu_burn_log(["GPU-a", "GPU-b", "GPU-c"], ["OK", "FAULTY", "FAULTY"]), host="n1")
        site.publish()

    return Site(once("faulty", fill))


@pytest.fixture
def faulty(_faulty, tmp_path):
    return _faulty.copy(tmp_path / "home")


def waive(site, *options, host="N1", status=0):
    signature = ("--reason", "to be swapped", "--by", "Ana")
    return site.cli("waive", "--host", host, *signature, *options, status=status).stderr


def staged(site):
    site.stage()
    rows = Store(site, "gpu_tests").read(WaiverRow)
    return rows["host", "rule", "gpu_index", "evidence_id", "outcome", "is_retracted"].rows()


def test_a_waiver_records_the_findings_that_stand_until_it_is_retracted(faulty):
    rule, report_id = faulty.one(FINDINGS)
    assert f"GPU 2: fail, in {report_id}" in waive(faulty, "--rule", rule)
    assert faulty.json("status")["unpublished_uploads"] == 1
    assert staged(faulty) == [("n1", rule, gpu, report_id, "fail", False) for gpu in (1, 2)]

    waiver_id = Ledger(faulty.ledger).entries()[-1].id
    faulty.cli("retract", waiver_id[:8], "--reason", "it was not swapped")
    assert [row[-1] for row in staged(faulty)] == [True, True]
    said = faulty.cli("explain", waiver_id).stdout
    assert ("to be swapped" in said, "it was not swapped" in said) == (True, True)
    faulty.cli("retract", waiver_id, "--undo")
    assert [row[-1] for row in staged(faulty)] == [False, False]


def test_one_gpu_can_be_waived_alone(faulty):
    rule, report_id = faulty.one(FINDINGS)
    waive(faulty, "--rule", rule, "--gpu", 2)
    assert staged(faulty) == [("n1", rule, 2, report_id, "fail", False)]


def test_only_what_stands_can_be_waived(faulty, sample):
    rule, _ = faulty.one(FINDINGS)
    said = waive(faulty, "--rule", "typo", status=2)
    assert ("No finding of the rule typo stands for n1" in said, rule in said) == (True, True)
    assert "found nothing of GPU 0" in waive(faulty, "--rule", rule, "--gpu", 0, status=2)
    assert "No published server is named n2" in waive(faulty, "--rule", rule, host="n2", status=2)
    assert len(Ledger(faulty.ledger).entries()) == 1
    assert "bundled sample" in waive(sample, "--rule", rule, host="debian", status=1)
