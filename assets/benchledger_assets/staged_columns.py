"""Describes each staged column by the published columns that come from it."""

from collections.abc import Callable

import dagster as dg

from benchledger.core.home import Home
from benchledger.warehouse.column_lineage import load_column_lineage
from benchledger.warehouse.project import load_manifest

SCHEMA = "dagster/column_schema"
MOST_NAMED = 3
_OF_EVERY_TABLE = {
    "sha256": "The SHA-256 of the file that the row was read from.",
    "source_row": "The row's place in that file.",
}


def column_describer(home: Home) -> Callable[[dg.AssetSpec], dg.AssetSpec]:
    """Until the first build has traced the columns, each keeps the description of its table."""
    models = {node["name"]: node for node in load_manifest(home)["nodes"].values()}
    namesakes: dict[str, list[tuple[int, str]]] = {}
    feeds: dict[str, list[tuple[int, int, str]]] = {}
    for table, columns in load_column_lineage(home).items():
        for column, origins in columns.items():
            meaning = models[table]["columns"].get(column, {}).get("description")
            if meaning and origins and origins[0].endswith(f".{column}"):
                namesakes.setdefault(origins[0], []).append((len(origins), meaning))
            for place, origin in enumerate(origins):
                feeds.setdefault(origin, []).append((place, len(origins), f"`{table}.{column}`"))

    def described(store: str, column: dg.TableColumn) -> dg.TableColumn:
        origin = f"{store}.{column.name}"
        nearest = ", ".join(name for *_, name in sorted(feeds.get(origin, ()))[:MOST_NAMED])
        _, copied = min(namesakes.get(origin, [(0, "")]))
        meaning = _OF_EVERY_TABLE.get(column.name.partition(".")[2]) or copied
        text = meaning or (f"Goes into {nearest}." if nearest else column.description)
        return dg.TableColumn(column.name, column.type, text)

    def describe(spec: dg.AssetSpec) -> dg.AssetSpec:
        columns = [described(spec.key.path[-1], each) for each in spec.metadata[SCHEMA].columns]
        return spec.merge_attributes(metadata={SCHEMA: dg.TableSchema(columns)})

    return describe
