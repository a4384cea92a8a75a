"""The code location, for the home that `BENCHLEDGER_HOME` names."""

import dagster as dg

from benchledger.home import Home
from benchledger.sample import evidence_for, releases_for
from benchledger.settings import Settings, load_settings
from benchledger_assets import automation, mlperf, uploads
from benchledger_assets.dbt_build import dbt_models
from benchledger_assets.published import published_assets
from benchledger_assets.resources import nightly_freshness, resources_for


def build_definitions(home: Home) -> dg.Definitions:
    settings = load_settings(home)
    releases = releases_for(evidence_for(home), settings)
    freshness = nightly_freshness(settings)
    models = dbt_models(home, freshness)
    tables = [spec.key for spec in models.specs if spec.freshness_policy]
    return dg.Definitions(
        assets=[
            *(mlperf.release_assets(release, settings) for release in releases),
            mlperf.staged_mlperf(releases),
            uploads.collect_uploads,
            uploads.stage_uploaded_files,
            models,
            *published_assets(tables, freshness),
        ],
        jobs=automation.JOBS,
        schedules=[automation.nightly_schedule(settings)],
        sensors=[automation.inbox_sensor],
        resources=resources_for(home),
        executor=_executor(settings),
    )


def _executor(settings: Settings) -> dg.ExecutorDefinition:
    if settings.cluster is None:
        return dg.in_process_executor  # a process per step would add seconds to each
    from dagster_celery import celery_executor

    url = settings.cluster.broker_url
    return celery_executor.configured({"broker": url, "backend": url}, name="celery")


defs = build_definitions(Home.locate())
