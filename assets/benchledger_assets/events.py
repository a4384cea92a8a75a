"""Tells Dagster of work that a step had to do beyond the assets that were selected."""

from collections.abc import Iterable, Iterator

import dagster as dg

Result = dg.MaterializeResult[None] | dg.AssetCheckResult


def report(
    context: dg.AssetExecutionContext, results: Iterable[tuple[Result, bool]]
) -> Iterator[Result]:
    """Each result comes with whether it changed. Yields the selected, and logs other changes."""
    selected = {*context.selected_asset_keys, *context.selected_asset_check_keys}
    has_logged = False
    for result, has_changed in results:
        assert result.asset_key
        if isinstance(result, dg.AssetCheckResult):
            assert result.check_name
            if dg.AssetCheckKey(result.asset_key, result.check_name) in selected:
                yield result
            elif has_changed:
                evaluation = dg.AssetCheckEvaluation(
                    asset_key=result.asset_key,
                    check_name=result.check_name,
                    passed=result.passed,
                    metadata=result.metadata,
                    severity=result.severity,
                    description=result.description,
                )
                context.instance.report_runless_asset_event(evaluation)
            continue
        if result.asset_key in selected:
            yield result
        # Dagster ties what is yielded to its inputs as they were when the step began. After an
        # input was logged, only a later event shows the asset as in sync with it.
        if has_changed and (has_logged or result.asset_key not in selected):
            version = result.data_version and {"dagster/data_version": result.data_version.value}
            context.log_event(
                dg.AssetMaterialization(result.asset_key, metadata=result.metadata, tags=version)
            )
            has_logged = True
