"""One step builds, publishes and reports, so that no selection can leave them at odds."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

import dagster as dg
from dagster_duckdb import DuckDBResource

from benchledger.answers.operating.status_changes import notify_of_status_changes
from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.settings import Settings
from benchledger.ingest.staging import UPLOADS_STORE
from benchledger.report.page import write_report
from benchledger.warehouse.builds import Build, publish, published_build
from benchledger.warehouse.last_resort import build_what_can_be_built
from benchledger_assets import findings
from benchledger_assets.dbt_graph import dbt_specs
from benchledger_assets.dbt_results import built_at, dbt_results
from benchledger_assets.events import Result, report
from benchledger_assets.fetched import observe_what_is_published, published_results, releases_of
from benchledger_assets.findings import WAREHOUSE
from benchledger_assets.resources import PUBLISHED, REBUILD_JOB, HomeResource

log = logging.getLogger("benchledger.report")
STEP = "dbt_build"
REPORT = dg.AssetKey("report")
WRITTEN = dg.AssetCheckSpec(
    "written", asset=REPORT, description="The page shows the published warehouse."
)


def published_assets(home: Home, freshness: dg.FreshnessPolicy) -> dg.AssetsDefinition:
    tables, tests = dbt_specs(home, freshness)
    read = {dep.asset_key for spec in tables for dep in spec.deps}
    shared: dict[str, Any] = {"group_name": "9_published", "freshness_policy": freshness}
    specs = [
        *tables,
        dg.AssetSpec(
            WAREHOUSE,
            deps=[spec.key for spec in tables if spec.freshness_policy or spec.key not in read],
            description="`warehouse.duckdb`: the last build whose tests passed, swapped in whole.",
            kinds={"duckdb"},
            skippable=True,
            **shared,
        ),
        dg.AssetSpec(
            REPORT,
            deps=[WAREHOUSE],
            description="`report.html`: one page on what changed and what needs attention.",
            kinds={"html"},
            skippable=True,
            **shared,
        ),
    ]
    checks = [*tests, *findings.SPECS, WRITTEN]
    declared = {each.key for each in specs} | {each.key for each in checks}

    @dg.multi_asset(name=STEP, specs=specs, check_specs=checks, can_subset=True)
    def build(
        context: dg.AssetExecutionContext, folder: HomeResource, published: DuckDBResource
    ) -> Iterator[Any]:
        """All that is staged, whatever is selected, since only a whole build can be published."""
        home, settings = folder.home, folder.settings
        with home.lock(f"stage_{UPLOADS_STORE}"), home.lock("build"):
            before = published_build(home)
            draft = build_what_can_be_built(home, settings, anew=context.job_name == REBUILD_JOB)
            for rejection in draft.set_aside:
                context.log.warning(f"Rejected {rejection}")
            if draft.error:
                yield from report(context, dbt_results(home, draft, None, declared))
                raise dg.Failure(draft.error)
            built = publish(home, settings.history.keep_builds)
        context.log.info(PUBLISHED)
        with contextlib.suppress(BenchledgerError):  # such as a user's lock; the next run tells it
            notify_of_status_changes(home, settings)
        if before is None or before.contents.releases != built.contents.releases:
            observe_what_is_published(context, home, settings)
        results = [*dbt_results(home, draft, built, declared), _warehouse(home, settings, built)]
        results += [*findings.findings(published, built), *_report(home, settings, built)]
        yield from report(context, results)
        for run_id in context.instance.get_run_ids()[settings.history.keep_runs :]:
            context.instance.delete_run(run_id)

    return build


def _warehouse(home: Home, settings: Settings, build: Build) -> Result:
    revisions = {
        followed.title: shown["published_revision"]
        for followed in releases_of(home, settings)
        if (shown := published_results(home, followed))
    }
    return dg.MaterializeResult(
        asset_key=WAREHOUSE,
        data_version=dg.DataVersion(build.fingerprint),
        metadata={
            "path": dg.MetadataValue.path(home.warehouse),
            "built_at": built_at(build),
            "revisions": revisions,
            **build.contents.counts,
        },
    )


def _report(home: Home, settings: Settings, build: Build) -> Iterator[Result]:
    fault = None
    try:
        write_report(home, settings)
    except Exception as error:  # whatever the fault, the warehouse is published and good
        log.warning("The report was not updated: %s", error)
        fault = f"{type(error).__name__}: {error}"
    else:
        yield dg.MaterializeResult(
            asset_key=REPORT,
            data_version=dg.DataVersion(build.fingerprint),
            metadata={"path": dg.MetadataValue.path(home.report)},
        )
    yield dg.AssetCheckResult(
        asset_key=REPORT, check_name=WRITTEN.name, passed=not fault, description=fault
    )
