"""How a staged source reports itself: its row counts, its columns and its pandera check."""

from collections.abc import Iterator, Sequence

import dagster as dg

from benchledger.output import markdown_text
from benchledger.reading.frames import Frame, columns_of, table_name
from benchledger.staging import StagedState

CHECK = "pandera"
REJECTIONS_SHOWN = 20


def staged_key(source: str) -> dg.AssetKey:
    return dg.AssetKey(["staged", source])


def staged_spec(
    source: str, description: str, models: Sequence[type[Frame]], deps: Sequence[dg.AssetKey]
) -> dg.AssetSpec:
    columns = [
        dg.TableColumn(f"{table_name(model)}.{name}", str(column.dtype))
        for model in models
        for name, column in columns_of(model).items()
    ]
    return dg.AssetSpec(
        staged_key(source),
        deps=deps,
        description=description,
        group_name="3_staged",
        kinds={"polars", "parquet"},
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
    )


def staged_check(source: str) -> dg.AssetCheckSpec:
    return dg.AssetCheckSpec(
        CHECK,
        asset=staged_key(source),
        description="Every row passed its pandera model. Those that did not are set aside.",
    )


def staged_results(
    source: str, state: StagedState, models: Sequence[type[Frame]], rejections: Sequence[str]
) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
    counts = {name: state.row_counts[name] for name in map(table_name, models)}
    yield dg.MaterializeResult(
        asset_key=staged_key(source),
        data_version=dg.DataVersion(state.digest),
        metadata={
            "dagster/row_count": sum(counts.values()),
            "rows": counts,
            "files_parsed": state.files_parsed,
        },
    )
    listed = "\n".join(f"- {markdown_text(each)}" for each in rejections[:REJECTIONS_SHOWN])
    yield dg.AssetCheckResult(
        asset_key=staged_key(source),
        check_name=CHECK,
        passed=not rejections,
        severity=dg.AssetCheckSeverity.WARN,  # bad input never stops a night
        metadata={
            "models": ", ".join(model.__name__ for model in models),
            "rejections": len(rejections),
            "reasons": dg.MetadataValue.md(listed),
        },
    )
