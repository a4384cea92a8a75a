"""Fetched sources: one asset per release, so that each has its own freshness."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from benchledger.core.addresses import public_address
from benchledger.core.home import Home
from benchledger.core.output import terminal_text
from benchledger.core.settings import Settings
from benchledger.ingest.fetching.fetch import fetch_release
from benchledger.ingest.fetching.health import SourceHealth
from benchledger.ingest.fetching.releases import Followed, followed_releases
from benchledger.ingest.fetching.stage import current_rejections, stage_fetched
from benchledger.ingest.sample import evidence_for, releases_for
from benchledger.ingest.staging import Store
from benchledger.source import Source
from benchledger.sources import FETCHED
from benchledger.warehouse.builds import published_build
from benchledger_assets.events import report
from benchledger_assets.resources import REBUILD_JOB, HomeResource, nightly_freshness
from benchledger_assets.staged import staged_check, staged_results, staged_spec


def releases_of(home: Home, settings: Settings) -> list[Followed]:
    evidence = evidence_for(home)
    return [each for of in FETCHED.values() for each in releases_for(evidence, settings, of)]


def source_key(followed: Followed) -> dg.AssetKey:
    return dg.AssetKey([followed.source.name, followed.release.slug])


def ledger_key(followed: Followed) -> dg.AssetKey:
    return dg.AssetKey(["ledger", followed.slug])


def published_results(home: Home, followed: Followed) -> dict[str, Any]:
    """What the warehouse holds of a release, which may be older than what was fetched."""
    build = published_build(home)
    held = build.contents.release(followed.source.name, followed.release.release) if build else None
    return {"published_revision": held.revision, **held.counts} if held else {}


def observe_what_is_published(
    context: dg.AssetExecutionContext, home: Home, settings: Settings
) -> None:
    """A release was fetched before it was built. An observation leaves its freshness as it is."""
    for followed in releases_of(home, settings):
        if published := published_results(home, followed):
            context.log_event(dg.AssetObservation(source_key(followed), metadata=published))


def _last_commit(home: Home, followed: Followed) -> str:
    revisions = followed.revisions(evidence_for(home))
    return next((each.commit for each in reversed(revisions) if each.readable), "none")


def release_assets(followed: Followed, settings: Settings) -> dg.AssetsDefinition:
    """A failed fetch materializes only the ledger, so the run goes on with the last revision."""
    release, upstream, ledger = followed.release, source_key(followed), ledger_key(followed)
    kind, at_ref = "github" if release.is_on_github else "git", f" at `{release.ref}`"
    if followed.document_url:
        kind, at_ref = "http", ""
    check = dg.AssetCheckSpec(
        "fetched",
        asset=upstream,
        description="The source answered, and its revision could be read.",
    )

    @dg.multi_asset(
        name=f"fetch_{followed.slug}",
        can_subset=True,
        specs=[
            dg.AssetSpec(
                upstream,
                description=f"{followed.title}: `{public_address(release.repo)}`{at_ref}.",
                group_name="1_sources",
                kinds={kind},
                freshness_policy=nightly_freshness(settings),
                skippable=True,
            ),
            dg.AssetSpec(
                ledger,
                deps=[upstream],
                description=f"The original bytes of every fetched revision of {release.release}.",
                group_name="2_ledger",
                kinds={"file"},
                skippable=True,
            ),
        ],
        check_specs=[check],
    )
    def fetch(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        home, current = folder.home, folder.settings
        listed = [each for each in followed_releases(current) if each.title == followed.title]
        health = SourceHealth(outcome="not fetched")
        is_asked = upstream in context.selected_asset_keys or context.selected_asset_check_keys
        if listed and is_asked:
            health = fetch_release(home, current, listed[0])
        if health.error:
            context.log.warning(f"{followed.title} is stale: {terminal_text(health.error)}")
        commit = _last_commit(home, followed)
        metadata = {"revision": commit, "outcome": health.outcome}
        metadata |= published_results(home, followed)
        results: list[Any] = [
            dg.MaterializeResult(
                asset_key=key, data_version=dg.DataVersion(commit), metadata=metadata
            )
            for key in ([upstream, ledger] if is_asked and not health.error else [ledger])
        ]
        if is_asked:
            words = health.in_words(current.schedule.stale_after_hours) if listed else {}
            results.append(
                dg.AssetCheckResult(
                    asset_key=upstream,
                    check_name=check.name,
                    passed=health.error is None,
                    description=health.error and f"It is stale: {health.error}",
                    metadata=words | ({"cause": health.error} if health.error else {}),
                )
            )
        yield from report(context, results)

    return fetch


def staged_source(source: Source, releases: Sequence[Followed]) -> dg.AssetsDefinition:
    models, ledgers = (
        source.reader.models,
        [ledger_key(each) for each in releases if each.source is source],
    )

    @dg.multi_asset(
        name=f"stage_{source.name}_files",
        can_subset=True,
        specs=[staged_spec(source.name, source.description, models, ledgers)],
        check_specs=[staged_check(source.name)],
    )
    def stage(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        if context.job_name == REBUILD_JOB:
            Store(folder.home, source.name).discard()
        state = stage_fetched(folder.home, folder.settings, source)
        rejections = current_rejections(folder.home, source)
        yield from report(context, staged_results(source.name, state, models, rejections))

    return stage
