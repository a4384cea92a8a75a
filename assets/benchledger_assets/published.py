"""What users open: the warehouse and the report."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from benchledger.report.page import write_report
from benchledger_assets.publishing import build_and_publish
from benchledger_assets.resources import HomeResource

log = logging.getLogger("benchledger.report")
GROUP = "9_published"


def published_assets(
    tables: Iterable[dg.AssetKey], freshness: dg.FreshnessPolicy
) -> list[dg.AssetsDefinition]:
    @dg.asset(deps=tables, group_name=GROUP, kinds={"duckdb"}, freshness_policy=freshness)
    def warehouse(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        """`warehouse.duckdb`: the last build whose tests all passed, swapped in atomically."""
        yield from build_and_publish(context, folder)
        for run_id in context.instance.get_run_ids()[folder.settings.history.keep_runs :]:
            context.instance.delete_run(run_id)

    @dg.asset(
        deps=[warehouse],
        group_name=GROUP,
        kinds={"html"},
        freshness_policy=freshness,
        output_required=False,
        check_specs=[
            dg.AssetCheckSpec(
                "written", asset="report", description="The page shows the published warehouse."
            )
        ],
    )
    def report(folder: HomeResource) -> Iterator[Any]:
        """`report.html`: one self-contained page on what changed and what needs attention."""
        try:
            write_report(folder.home, folder.settings)
        except Exception as error:  # whatever the fault, the warehouse is published and good
            log.warning("The report was not updated: %s", error)
            yield dg.AssetCheckResult(passed=False, description=f"{type(error).__name__}: {error}")
        else:
            yield dg.MaterializeResult(
                metadata={"path": dg.MetadataValue.path(folder.home.report)},
                check_results=[dg.AssetCheckResult(passed=True)],
            )

    return [warehouse, report]
