"""MLPerf: one asset per release, so that each has its own freshness."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from benchledger.health import SourceHealth
from benchledger.http import without_credentials
from benchledger.mlperf.fetch import fetch_release, revisions_of
from benchledger.mlperf.schema import FILE_MODELS, RevisionRow
from benchledger.mlperf.stage import current_rejections, stage_mlperf
from benchledger.sample import evidence_for
from benchledger.settings import Release, Settings
from benchledger_assets.resources import HomeResource, nightly_freshness
from benchledger_assets.staged import staged_check, staged_results, staged_spec

MODELS = (RevisionRow, *FILE_MODELS)


def source_key(release: Release) -> dg.AssetKey:
    return dg.AssetKey(["mlperf", release.slug])


def ledger_key(release: Release) -> dg.AssetKey:
    return dg.AssetKey(["ledger", f"mlperf_{release.slug}"])


def release_assets(release: Release, settings: Settings) -> dg.AssetsDefinition:
    """The source is left out of a failed night and goes stale; its ledger lets the night go on."""
    source, ledger = source_key(release), ledger_key(release)
    check = dg.AssetCheckSpec("fetched", asset=source, description="It was reached and read.")

    @dg.multi_asset(
        name=f"fetch_mlperf_{release.slug}",
        can_subset=True,
        specs=[
            dg.AssetSpec(
                source,
                description=f"MLPerf Inference {release.release}:"
                f" `{without_credentials(release.repo)}` at `{release.ref}`.",
                group_name="1_sources",
                kinds={"github" if release.is_on_github else "git"},
                freshness_policy=nightly_freshness(settings),
                skippable=True,
            ),
            dg.AssetSpec(
                ledger,
                deps=[source],
                description=f"The original bytes of every fetched revision of {release.release}.",
                group_name="2_ledger",
                kinds={"file"},
                skippable=True,
            ),
        ],
        check_specs=[check],
    )
    def fetch(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        current = folder.settings
        listed = [each for each in current.mlperf if each.release == release.release]
        health = SourceHealth(outcome="not fetched")
        if listed and source in context.selected_asset_keys:
            health = fetch_release(folder.home, current, listed[0])
        stored = [
            each for each in revisions_of(evidence_for(folder.home), release) if each.readable
        ]
        revision = stored[-1].commit if stored else "none"
        metadata = {"revision": revision, "outcome": health.outcome}
        for key in (source, ledger):
            if key in context.selected_asset_keys and not (key == source and health.error):
                version = dg.DataVersion(revision)
                yield dg.MaterializeResult(asset_key=key, data_version=version, metadata=metadata)
        if check.key in context.selected_asset_check_keys:
            yield dg.AssetCheckResult(
                asset_key=source,
                check_name=check.name,
                passed=health.error is None,
                description=health.error,
                metadata={"cause": health.error} if health.error else {},
            )

    return fetch


def staged_mlperf(releases: Sequence[Release]) -> dg.AssetsDefinition:
    description = (
        "Summaries, logs and system files as validated Parquet. Only new files are parsed."
    )

    @dg.multi_asset(
        specs=[staged_spec("mlperf", description, MODELS, list(map(ledger_key, releases)))],
        check_specs=[staged_check("mlperf")],
    )
    def stage_mlperf_files(folder: HomeResource) -> Iterator[Any]:
        state = stage_mlperf(folder.home, folder.settings)
        yield from staged_results("mlperf", state, MODELS, current_rejections(folder.home))

    return stage_mlperf_files
