"""Each published table as an asset."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
from dagster_dbt import dbt_assets

from benchledger.core.home import Home
from benchledger.warehouse.project import load_manifest
from benchledger_assets.dbt_graph import Translator, graph_manifest
from benchledger_assets.publishing import build_and_publish
from benchledger_assets.resources import REBUILD_JOB, HomeResource


def dbt_models(home: Home, mart_freshness: dg.FreshnessPolicy) -> dg.AssetsDefinition:
    manifest = graph_manifest(load_manifest(home))

    @dbt_assets(manifest=manifest, dagster_dbt_translator=Translator(mart_freshness))
    def dbt_build(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        yield from build_and_publish(context, folder, anew=context.job_name == REBUILD_JOB)

    return dbt_build
