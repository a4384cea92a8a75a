"""Warnings on the published warehouse: what it found is no fault of the run, and stops nothing."""

from collections.abc import Iterator

import dagster as dg
import duckdb
from dagster_duckdb import DuckDBResource

from benchledger.warehouse.builds import Build
from benchledger_assets.staged import problems_result

WAREHOUSE = dg.AssetKey("warehouse")
# Each check's description, and a query for a line on each row that fails it.
CHECKS = {
    "results_pass_their_checks": (
        "Every MLPerf result agrees with its logs, and meets its accuracy and latency targets.",
        "select concat(release, ' ', result_path, ': ', array_to_string(failed_checks, ', '))"
        " from mlperf_results where failed_checks <> [] order by all",
    ),
    "no_server_fails": (
        "No server in service has the verdict `fail`.",
        "select concat(server_name, ': ', array_to_string(rules_tripped, ', '))"
        " from gpu_servers where verdict = 'fail' and retired_at is null order by all",
    ),
    "nothing_is_rejected": (
        "`rejected_inputs` is empty.",
        "select concat_ws(': ', file_name, 'row ' || source_row, reason) from rejected_inputs"
        " order by received_at desc, file_name, source_row",
    ),
}
_OWN = "own_models_are_built"
SPECS = [
    *(
        dg.AssetCheckSpec(name, asset=WAREHOUSE, description=about)
        for name, (about, _) in CHECKS.items()
    ),
    dg.AssetCheckSpec(_OWN, asset=WAREHOUSE, description="All of models/ and seeds/ is published."),
]


def findings(published: DuckDBResource, build: Build) -> Iterator[dg.AssetCheckResult]:
    try:
        with published.get_connection() as connection:
            found = {name: connection.execute(sql).fetchall() for name, (_, sql) in CHECKS.items()}
    except duckdb.Error as error:  # such as a user's read-write lock
        found = {name: [(f"the warehouse could not be read: {error}",)] for name in CHECKS}
    for name, rows in found.items():
        yield problems_result(WAREHOUSE, name, [line for (line,) in rows], "failing_rows")
    yield problems_result(WAREHOUSE, _OWN, build.contents.own_problems, "problems")
