"""InferenceX's points: the credit wherever one is shown, and what `explain` shows of one."""

from benchledger.core.connection import Record, Rows, Warehouse

CREDIT = (
    "Measured by InferenceX, by SemiAnalysis (https://inferencex.semianalysis.com), and licensed"
    " under Apache-2.0."
)


def explain_point(warehouse: Warehouse, point_id: str) -> dict[str, Record | Rows]:
    key = {"id": point_id}
    history = "from inferencex_point_history where point_id = $id"
    order = "order by is_current desc, measured_on desc, received_at desc"
    [point] = warehouse.records(f"{history} {order} limit 1", key)
    source = {
        name: point.pop(name)
        for name in ("origin", "upload_id", "received_at", "source_row", "run_url")
    }
    state = "current" if point.pop("is_current") else "not in the current response of its model"
    file = f"{source['origin']} sha256:{point.pop('sha256')}"
    return {
        "point": {name: value for name, value in point.items() if value is not None},
        "source": source | {"state": state, "credit": CREDIT},
        "files": {"response": file},
        "history": warehouse.rows(
            "select measured_on, tokens_per_s_per_user, output_tokens_per_s_per_gpu, is_current,"
            f" left(sha256, 8) as response {history} {order}",
            key,
        ),
    }
