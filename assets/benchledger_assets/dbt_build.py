"""Each published table as an asset. A run builds all that changed, whatever it selects."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from dagster_dbt import dbt_assets

from benchledger.core.files import sha256
from benchledger.core.home import Home
from benchledger.warehouse.column_lineage import load_column_lineage
from benchledger.warehouse.drafts import Draft, Node
from benchledger.warehouse.last_resort import build_what_can_be_built
from benchledger.warehouse.project import build_version, load_manifest
from benchledger_assets.dbt_graph import Translator, graph_manifest, is_asset, lineage_metadata
from benchledger_assets.events import Result, report
from benchledger_assets.resources import REBUILD_JOB, HomeResource

DRAFT = "a draft, until `warehouse` is materialized"


def dbt_models(home: Home, mart_freshness: dg.FreshnessPolicy) -> dg.AssetsDefinition:
    manifest = graph_manifest(load_manifest(home))

    @dbt_assets(manifest=manifest, dagster_dbt_translator=Translator(mart_freshness))
    def dbt_build(context: dg.AssetExecutionContext, folder: HomeResource) -> Iterator[Any]:
        draft = build(context, folder, anew=context.job_name == REBUILD_JOB)
        yield from report(context, results(folder.home, draft))
        if draft.error:
            raise dg.Failure(draft.error)

    return dbt_build


def build(context: dg.AssetExecutionContext, folder: HomeResource, anew: bool = False) -> Draft:
    draft = build_what_can_be_built(folder.home, folder.settings, anew)
    for rejection in draft.set_aside:
        context.log.warning(f"Rejected {rejection}")
    return draft


def results(home: Home, draft: Draft) -> Iterator[tuple[Result, bool]]:
    """Of each asset and check, with whether it was built anew."""
    manifest, lineage = load_manifest(home), load_column_lineage(home)

    @functools.cache
    def stores(name: str) -> frozenset[str]:
        if source := manifest["sources"].get(name):
            return frozenset([source["source_name"]])
        return frozenset().union(*map(stores, manifest["parent_map"][name]))

    # Nothing of a failed draft is ever published, so only its failed tests are reported.
    for name, node in draft.nodes.items():
        declared = manifest["nodes"][name]
        metadata: dict[str, Any] = {"reused": name not in draft.built}
        result: Result
        if declared["resource_type"] == "test":
            asset, passed = _checked_asset(manifest, declared), node.status in ("pass", "warn")
            if not asset or node.status == "skipped" or (passed and draft.error):
                continue
            result = dg.AssetCheckResult(
                asset_key=asset, check_name=declared["name"], passed=passed, metadata=metadata
            )
        elif draft.error or not is_asset(declared):
            continue
        else:
            inputs = [draft.inputs.get(store, "") for store in sorted(stores(name))]
            version = sha256(" ".join([build_version(), *inputs]).encode())[:16]
            metadata |= _table_metadata(node) | lineage_metadata(lineage.get(declared["name"], {}))
            if name in draft.built:
                metadata["state"] = DRAFT
            result = dg.MaterializeResult(
                asset_key=declared["name"], metadata=metadata, data_version=dg.DataVersion(version)
            )
        yield result, name in draft.built


def _table_metadata(node: Node) -> dict[str, Any]:
    if node.preview is None:
        return {}
    metadata: dict[str, Any] = {"dagster/row_count": node.rows}
    metadata["preview"] = dg.MetadataValue.md(node.preview)
    if node.columns:
        columns = [dg.TableColumn(*each) for each in node.columns]
        metadata["dagster/column_schema"] = dg.TableSchema(columns)
    return metadata


def _checked_asset(manifest: Mapping[str, Any], test: Mapping[str, Any]) -> str | None:
    """As dagster-dbt finds it: the model that a test is attached to, names, or alone reads."""
    if named := test["meta"].get("dagster", {}).get("ref"):
        return str(named["name"])
    models = [test["attached_node"]] if test.get("attached_node") else test["depends_on"]["nodes"]
    model = manifest["nodes"].get(models[0]) if len(models) == 1 else None
    return str(model["name"]) if model and is_asset(model) else None
