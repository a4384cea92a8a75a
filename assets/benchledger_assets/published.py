"""What users open: the warehouse and the report."""

import contextlib
import logging
from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from benchledger.answers.status_changes import notify_of_status_changes
from benchledger.core.errors import BenchledgerError
from benchledger.ingest.staging import UPLOADS_STORE
from benchledger.report.page import write_report
from benchledger.warehouse.builds import publish
from benchledger_assets import events
from benchledger_assets.dbt_build import build, results
from benchledger_assets.fetched import published_results, releases_of, source_key
from benchledger_assets.resources import HomeResource

log = logging.getLogger("benchledger.report")
GROUP = "9_published"


def published_assets(
    tables: Iterable[dg.AssetKey], freshness: dg.FreshnessPolicy
) -> list[dg.AssetsDefinition]:
    @dg.asset(deps=tables, group_name=GROUP, kinds={"duckdb"}, freshness_policy=freshness)
    def warehouse(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        """`warehouse.duckdb`: the last build whose tests all passed, swapped in atomically."""
        home, settings = folder.home, folder.settings
        with home.lock(f"stage_{UPLOADS_STORE}"), home.lock("build"):
            draft = build(context, folder)  # if newer evidence is staged
            built = list(results(home, draft)) if draft.built else []
            if draft.error:
                yield from events.report(context, built)
                raise dg.Failure(draft.error)
            published = publish(home, settings.history.keep_builds)
        with contextlib.suppress(BenchledgerError):  # such as a user's lock; the next run tells it
            notify_of_status_changes(home, settings)
        for run_id in context.instance.get_run_ids()[settings.history.keep_runs :]:
            context.instance.delete_run(run_id)
        revisions = {}
        for followed in releases_of(home, settings):
            if metadata := published_results(home, followed):
                context.log_event(dg.AssetObservation(source_key(followed), metadata=metadata))
                revisions[followed.title] = metadata["published_revision"]
        result: events.Result = dg.MaterializeResult(
            asset_key=context.asset_key,
            data_version=dg.DataVersion(published.fingerprint),
            metadata={
                "path": dg.MetadataValue.path(home.warehouse),
                "built_at": f"{published.built_at:%Y-%m-%d %H:%M:%S} UTC",
                "revisions": revisions,
                **published.contents.counts,
            },
        )
        yield from events.report(context, [*built, (result, True)])

    @dg.asset(
        deps=[warehouse],
        group_name=GROUP,
        kinds={"html"},
        freshness_policy=freshness,
        output_required=False,
        check_specs=[dg.AssetCheckSpec("written", asset="report")],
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
