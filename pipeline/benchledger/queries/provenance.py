"""The chain from any id back to the bytes that it came from."""

import re
from dataclasses import dataclass

from benchledger.errors import BenchledgerError, UsageError
from benchledger.queries import mlcommons
from benchledger.queries.view import Block, Heading, View
from benchledger.warehouse.reader import Record, Rows, Warehouse

SHORTEST_PREFIX = 6


@dataclass(frozen=True)
class Chain:
    """Named parts, each some values or a table, and the stored files by role, main one first."""

    parts: dict[str, Record | Rows]
    files: dict[str, str]

    def view(self) -> View:
        blocks: list[Block] = []
        flat = []
        for name, part in self.parts.items():
            records = part.records() if isinstance(part, Rows) else [part]
            blocks += [Heading(name.replace("_", " ").capitalize()), part] * bool(records)
            flat += [(name, n, *item) for n, each in enumerate(records) for item in each.items()]
        return View(Rows(["part", "item", "field", "value"], flat), blocks, self.parts)


def find(warehouse: Warehouse, typed: str) -> tuple[str, str]:
    """The mart and the id of what `typed` is an id of, or the start of one."""
    prefix = typed.strip().lower()[:16]
    if not re.fullmatch(rf"[0-9a-f]{{{SHORTEST_PREFIX},}}", prefix):
        raise UsageError(
            f"'{typed}' is not an id: give {SHORTEST_PREFIX} or more hexadecimal digits."
        )
    found = warehouse.rows(
        """
        select 'mlperf_results', result_id from mlperf_result_history where result_id ^@ $prefix
        union select mart, current_id from upload_contents where evidence_id ^@ $prefix
        union select 'uploads', upload_id from uploads where upload_id ^@ $prefix
        """,
        {"prefix": prefix},
    ).values
    if len(found) > 1:
        raise UsageError(
            f"Several ids start with {prefix}: {', '.join(row[1] for row in found[:5])}."
        )
    if not found:
        raise BenchledgerError(
            f"No result, run, report or upload has the id {prefix}. A new upload is known after the"
            " next `benchledger run`."
        )
    return found[0][0], found[0][1]


def explain(warehouse: Warehouse, typed: str) -> Chain:
    mart, identity = find(warehouse, typed)
    if mart == "mlperf_results":
        return _result(warehouse, {"id": identity})
    return _uploaded(warehouse, mart, {"id": identity})


def _result(warehouse: Warehouse, key: Record) -> Chain:
    [result, *_] = history = warehouse.records(
        """
        select history.*, repo, max(revision_number) as last_number
        from mlperf_result_history as history join mlperf_revisions using (release, revision)
        where result_id = $id group by all order by last_number desc
        """,
        key,
    )
    shown = (
        *("result_id", "release", "division", "organization", "platform", "model", "scenario"),
        *("result_value", "unit", "published_unit", "accelerator", "total_accelerators", "nodes"),
        *("power_w", "accuracy", "is_inferred"),
    )
    files = warehouse.records(
        """
        select role, path, sha256 from mlperf_source_files
        where (release, revision) = ($release, $revision) and (
            role = 'summary' or owner_path in ($result_path, $system_path)
            or (role = 'model_mapping' and starts_with($result_path, owner_path || '/'))
        )
        order by role <> 'summary', role not like '%log', role
        """,
        result,
    )

    def detail(mart: str, columns: str) -> Rows:
        return warehouse.rows(f"select {columns} from {mart} where result_id = $id order by 1", key)

    checks = detail("mlperf_checks", "* exclude (result_id, release, result_path)").records()
    twins = warehouse.column(
        "select result_id from mlperf_results where result_id <> $id and run_result_id ="
        " (select run_result_id from mlperf_results where result_id = $id)",
        key,
    )
    parts: dict[str, Record | Rows] = {
        "result": {name: result[name] for name in shown} | {"same_run_as": twins},
        "source": {
            "repository": result["repo"],
            "commit": result["revision"],
            "state": "current" if result["is_current"] else "removed upstream since this commit",
            "row": "derived from the logs" if result["is_derived"] else result["source_row"],
            "permalink": result["source_url"],
            "seen_in_commits": [each["revision"][:8] for each in reversed(history)],
        },
        "files": {file["role"]: f"{file['path']} sha256:{file['sha256']}" for file in files},
        "checks": checks[0] if checks else {"log_status": "not checked: the result is not current"},
        "logs": detail("mlperf_log_checks", "role, validity, log_value, summary_value, status"),
        "accuracy": detail(
            "mlperf_accuracy_checks",
            "metric, coalesce(log_value, summary_value) as value, lower_bound, upper_bound,"
            " round(margin, 6) as margin, status",
        ),
        "latency": detail("mlperf_latency_checks", "* exclude (result_id)"),
        "power": detail(
            "mlperf_power_checks", "power_unit, summary_value, recomputed_value, status"
        ),
        "changes": detail(
            "mlperf_changes", "left(to_revision, 8) as commit, change, field, old_value, new_value"
        ),
        "citation": {"text": mlcommons.citation(result)},
    }
    return Chain(parts, {file["role"]: file["sha256"] for file in files})


def _uploaded(warehouse: Warehouse, mart: str, key: Record) -> Chain:
    uploads = warehouse.records(
        """
        select
            upload_id, file_name, kind, source_row, route, received_at, host, sha256, warning,
            coalesce(contents.is_retracted, uploads.is_retracted) as is_retracted
        from uploads
        left join (from upload_contents where current_id = $id) as contents using (upload_id)
        where $id in (upload_id, current_id) order by is_retracted, ledger_position, source_row
        """,
        key,
    )
    parts: dict[str, Record | Rows] = {}
    if mart == "uploads":
        parts["contents"] = warehouse.rows(
            "select source_row, mart, current_id as id from upload_contents where upload_id = $id"
            " order by all",
            key,
        )
        parts["rejected"] = warehouse.rows(
            "select source_row, reason from rejected_inputs where input_id = $id order by all", key
        )
    else:
        name = "report" if mart == "gpu_reports" else "run"
        records = warehouse.records(f"from {mart} where {name}_id = $id", key)
        record = records[0] if records else {f"{name}_id": key["id"], "state": "retracted"}
        parts[name] = {column: value for column, value in record.items() if value is not None}
        uploads.sort(key=lambda upload: upload["upload_id"] != record.get("upload_id"))
    if mart == "gpu_reports":
        parts["gpus"] = warehouse.rows(
            "select gpu_index, composite_score, reported_composite_score, score_check, verdict"
            " from gpu_scores where report_id = $id order by 1",
            key,
        )
        parts["findings"] = warehouse.rows(
            "select gpu_index, rule, severity, observed, expected from gpu_findings"
            " where report_id = $id order by all",
            key,
        )
    parts |= {f"upload_{number}": upload for number, upload in enumerate(uploads, start=1)}
    parts["retractions"] = warehouse.rows(
        "select target_id, retracted_at, is_undo, reason from retractions"
        " where list_contains($ids, target_id) order by ledger_position",
        {"ids": [key["id"], *(upload["upload_id"] for upload in uploads)]},
    )
    return Chain(parts, {each["upload_id"]: each["sha256"] for each in uploads if each["sha256"]})
