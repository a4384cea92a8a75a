"""InferenceX's frontiers, as `serving` shows them beside the user's own curves."""

from benchledger.answers.choosing.inferencex import CREDIT
from benchledger.answers.view import Block, Heading, table
from benchledger.core.connection import Record, Rows, Warehouse
from benchledger.core.grouping import grouped
from benchledger.core.output import terminal_text

NOTE = f"Public points are of setups within one server, without speculation. {CREDIT}"
_POINTS = """
    from public_curves(
        model_name := $model::varchar, max_ttft_ms := $max_ttft_ms::double,
        max_tpot_ms := $max_tpot_ms::double, p99 := $p99
    )
    where ($chips::varchar[] = [] or list_contains($chips::varchar[], accelerator))
        and ($beside::varchar[] is null or list_has_any(group_ids, $beside::varchar[]))
"""


def points(
    warehouse: Warehouse, asked: Record, model: str | None, beside: list[str] | None
) -> Rows:
    """Those of a model, or those that fit the groups `beside` which they stand."""
    return warehouse.rows(_POINTS, asked | {"model": model, "beside": beside})


def blocks(found: list[Record], statistic: str, within: str, *, whole: bool) -> list[Block]:
    shown: list[Block] = []
    for title, its in grouped((each["title"], each) for each in found).items():
        best = sorted(
            (each for each in its if each["is_best"]),
            key=lambda each: -each["output_tokens_per_s_per_gpu"],
        )
        shown.append(Heading(f"InferenceX: {terminal_text(title)}"))
        if whole:
            shown += ["Each chip's frontier:", table([_line(each, statistic) for each in its])]
        elif best:
            caption = f"Best point {within} (--all shows the frontiers):"
            shown += [caption, table([_line(each, statistic) for each in best])]
        chips = {each["accelerator"] for each in its} - {each["accelerator"] for each in best}
        if chips:
            shown.append(terminal_text(f"No point {within}: {', '.join(sorted(chips))}."))
    return shown


def other_models(warehouse: Warehouse) -> list[str]:
    models = warehouse.column(
        "select distinct model from curve_points where basis = 'inferencex' order by 1"
    )
    return [f"--model shows InferenceX's curves of: {', '.join(models)}."] * bool(models)


def _line(point: Record, statistic: str) -> Record:
    return {
        "hardware": f"{point['total_accelerators']} x {point['accelerator']}",
        "setup": f"{point['precision']}, {point['software']}, {point['measured_on']}",
        "at a time": point["concurrency"],
        "tok/s per GPU": point["output_tokens_per_s_per_gpu"],
        "tok/s per user": point["tokens_per_s_per_user"],
        f"{statistic} TTFT ms": point[f"{statistic}_ttft_ms"],
        "USD per M tokens": point["usd_per_million_tokens"],
        "price": point["price_id"] and f"{point['price_basis']}, {point['price_id'][:8]}",
        "point": point["point_id"][:8],
    }
