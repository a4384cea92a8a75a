import hashlib
import json

import pytest

from tests.support.needs import shared
from tests.support.public import EDITED
from tests.support.repos import RESULT, Repo, sample_rows, small_tree, summary_csv


def test_every_result_of_v5_1_agrees_with_a_log(public):
    assert public.rows(
        "select log_status, log_role, count(*) from mlperf_checks where release = 'v5.1'"
        " group by all order by all"
    ) == [("agrees", "detail_log", 1436), ("agrees", "text_log", 12)]
    assert public.rows(
        "select distinct accuracy_status, latency_status from mlperf_results"
        " where release = 'v5.1' and division = 'closed' order by all"
    ) == [("meets", "meets"), ("meets", "not_required")]


def test_power_is_recomputed_wherever_a_detail_log_gives_its_window(public):
    assert public.rows(
        "select status, count(*), bool_and(abs(recomputed_value / summary_value - 1) < 1e-6)"
        " from mlperf_power_checks join mlperf_checks using (result_id)"
        " where release = 'v5.1' group by all order by all"
    ) == [("agrees", 23, True), ("missing", 1, None)]


def test_rows_derived_from_the_tree_equal_the_published_ones(public):
    columns = "result_path, model, scenario, unit, accelerator, total_accelerators, is_inferred"
    published, derived = (
        {
            row[:-1]: row[-1]
            for row in public.rows(
                f"select {columns}, result_value from mlperf_results where release = ?", name
            )
        }
        for name in ("v5.1", "v5.1-tree")
    )
    assert (len(published), len(derived)) == (1448, 1449)
    assert {key: derived[key] for key in published} == pytest.approx(published, rel=1e-9)


def test_each_edit_flags_its_own_result_alone(public):
    flagged = public.rows(
        "select result_path, failed_checks from platform_rankings join mlperf_checks"
        " using (result_id, release, failed_checks)"
        " where release = 'v5.1-edited' and failed_checks <> []"
    )
    assert dict(flagged) == {
        EDITED["value"]: ["log differs"],
        EDITED["validity"]: ["log invalid"],
        EDITED["accuracy"]: ["accuracy misses"],
        EDITED["ttft"]: ["latency misses"],
    }
    question = ("--release", "v5.1-edited", "--model", "llama2-70b-99", "--scenario", "Offline")
    assert public.cli("rank", *question).stdout.count("log differs") == 1
    assert "log differs" in public.cli("pairs", "--release", "v5.1-edited").stdout


def test_missing_evidence_is_never_a_pass(public):
    assert public.rows(
        "select distinct log_status, accuracy_status, latency_status from mlperf_results"
        " where release = 'v6.0' and division = 'closed' and scenario = 'Server'"
    ) == [("missing", "unknown", "unknown")]


def test_endpoints_runs_are_judged_on_their_summary_s_accuracy(public):
    endpoints = "from mlperf_checks where log_reason like '%endpoints%' and log_status = 'missing'"
    assert public.one(f"select count(*) {endpoints}") == 78
    assert public.rows(
        f"select split_part(result_path, '/', 2) {endpoints}"
        " and accuracy_status = 'misses' order by 1"
    ) == [("Dell",), ("Oracle",)]


def test_known_errors_are_corrected_beside_the_published_value(public):
    assert public.rows(
        "select model, published_unit, unit, count(*) from mlperf_results"
        " where release = 'v5.1' and unit <> published_unit group by all order by all"
    ) == [("llama3.1-8b", "Queries/s", "Tokens/s", 8), ("whisper", "Samples/s", "Tokens/s", 37)]
    assert (
        public.one(
            "select count(*) - count(distinct run_result_id) from mlperf_results"
            " where release = 'v5.1'"
        )
        == 95
    )
    assert public.one(
        "select published_inferred, is_inferred from mlperf_results"
        " where release = 'v6.0' and result_path like '%nebius_b300_n1/gpt-oss-120b/server'"
    ) == (1, False)


def test_changes_between_the_two_summaries_of_v5_1(public):
    assert public.rows(
        "select change, field, count(*) from mlperf_changes where release = 'v5.1'"
        " group by all order by all"
    ) == [
        ("added", None, 14),
        ("changed", "ID", 12),
        ("changed", "Power_Result", 2),
        ("changed", "host_processor_model_name", 3),
        ("removed", None, 14),
    ]
    assert "14 results added, 14 removed" in public.cli("changes", "--release", "v5.1").stdout
    assert (
        public.one("select count(*) from mlperf_result_history where release = 'v5.1'") == 2 * 1448
    )


def test_changes_between_the_unofficial_revisions_of_v5_0(public):
    assert public.rows(
        "select revision_number, coalesce(field, change), count(*) from mlperf_changes"
        " where release = 'v5.0' group by all order by all"
    ) == [
        *((2, "Result", 13), (2, "added", 18), (2, "operating_system", 8)),
        *((3, "Accuracy", 13), (3, "Result", 24), (3, "added", 4), (3, "weight_data_types", 2)),
    ]


def test_explain_leads_back_to_the_original_bytes(public, public_repos):
    identity = public.one(
        "select result_id from mlperf_results where release = 'v5.1' and result_path = ?",
        EDITED["ttft"],
    )
    chain = public.json("explain", identity[:8])
    original = shared("data/mlperf/v5.1/summary_results.json").read_bytes()
    assert chain["source"]["commit"] == public_repos["v5.1"].git("rev-parse", "main")
    assert json.loads(original)[chain["source"]["row"]]["Location"] == EDITED["ttft"]
    assert hashlib.sha256(original).hexdigest() in chain["files"]["summary"]
    assert [row["limit_ns"] for row in chain["latency"]] == [200_000_000, 2_000_000_000]
    for word in (
        "v5.1",
        "closed",
        "llama2-70b-99",
        "Server",
        "SR680a",
        "Retrieved from",
        "trademark",
    ):
        assert word in chain["citation"]["text"]
    assert json.loads(public.cli("explain", identity, "--raw").stdout) == json.loads(original)
    log = public.cli("explain", identity, "--raw", "--file", "detail_log").stdout
    assert log.startswith(":::MLLOG")


def test_explain_knows_a_result_that_upstream_removed(public):
    identity = public.one("select min(result_id) from mlperf_changes where change = 'removed'")
    assert "removed upstream" in public.cli("explain", identity).stdout


def test_odd_releases_load(site, tmp_path):
    moved, powered, future, emptied = (Repo(tmp_path / name) for name in "abcd")
    rows = sample_rows()
    first = moved.commit({"summary.csv": summary_csv(rows)})
    watts = rows[0] | {"Units": "Watts", "Result": 8000}
    faulty = rows[2] | {"Result": "fast"}
    powered.commit({"summary.csv": summary_csv([rows[0], watts, rows[1], faulty])})
    unknown = {"MlperfModel": "new-1t", "Model": "new-1t", "accelerator_model_name": "Acme Z9"}
    future.commit({"summary.csv": summary_csv([row | unknown for row in rows[:2]])})
    emptied.commit(small_tree())
    repos = {"v6.1-moved": moved, "v6.1-powered": powered, "v9.0": future, "v5.1-own": emptied}
    site.configure(mlperf=[{"release": name, "repo": repo.path} for name, repo in repos.items()])
    site.fetch()
    moved.commit({"summary.csv": summary_csv(rows[:2])})
    site.fetch()
    moved.git("reset", "--hard", first)
    emptied.commit({f"{RESULT}/performance/run_1/mlperf_log_detail.txt": "cut short"})
    site.fetch()
    site.build("mlperf_results", "mlperf_changes", "rejected_inputs")

    def of(release, columns):
        return site.rows(
            f"select {columns} from mlperf_results where release = ? order by source_row", release
        )

    assert of("v6.1-moved", "revision") == [(first,)] * 4
    assert site.rows("select distinct revision_number, change from mlperf_changes order by 1") == [
        (2, "removed"),
        (3, "added"),
    ]
    assert of("v6.1-powered", "source_row, result_value, power_w") == [
        (0, rows[0]["Result"], 8000),
        (2, rows[1]["Result"], None),
    ]
    assert of("v9.0", "model, accelerator, accuracy_status, latency_status")[1] == (
        "new-1t",
        "Acme Z9",
        "unknown",
        "unknown",
    )
    assert of("v5.1-own", "result_value, unit, total_accelerators") == [(1000.5, "Tokens/s", 8)]
    assert ("summary.csv", 3, "Result: 'fast' is not a number") in site.rows(
        "select file_name, source_row, reason from rejected_inputs"
    )
    assert site.one("select count(*) from rejected_inputs where input_id like 'v5.1-own@%'") == 2
