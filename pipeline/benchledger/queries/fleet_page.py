"""One server's page for its vendor: the verdict, the findings, and then the measurements."""

from benchledger.output import terminal_text
from benchledger.queries.loadgen import server_blocks
from benchledger.queries.view import Block, Heading, table
from benchledger.warehouse.reader import Record, Warehouse

_DATED_BY = {
    "tool": "UTC",
    "local_time": "local time",
    "upload": "UTC, dated by its upload",
    "doubtful": "UTC, dated by its upload, as its own date is doubtful",
}
_MEASUREMENTS = {
    "GPU": "gpu_index",
    "verdict": "verdict",
    "score": "composite_score",
    "°C": "steady_temp_c",
    "MHz": "steady_clock_mhz",
    "W": "steady_power_w",
    "limit W": "power_limit_w",
}
_INVENTORY = {
    "GPU": "gpu_index",
    "UUID": "gpu_uuid",
    "PCI address": "bus_id",
    "VBIOS": "vbios",
    "serial": "serial",
}


def server_page(
    warehouse: Warehouse,
    server: Record,
    gpus: list[Record],
    findings: list[Record],
    repairs: list[Record],
) -> list[Block]:
    blocks: list[Block] = [_summary(server)]
    if findings:
        blocks += [Heading("Findings"), *map(_finding, findings)]
    if repairs:
        blocks += [Heading("Before and after"), *map(_repair, repairs)]
    blocks += map(terminal_text, server["caveats"])
    blocks += server_blocks(warehouse, server["server_name"])
    if gpus:
        blocks += [Heading("GPUs"), table(gpus, _MEASUREMENTS), table(gpus, _INVENTORY)]
    rates = warehouse.rows(
        """
        select
            states.gpu_index as GPU, scores.tool, precision, tops as TOPS,
            sibling_median_tops as siblings, fleet_median_tops as fleet, first_tops as "first run",
            share_of_peak_pct as "% of peak"
        from gpu_states as states
        join gpu_scores as scores using (gpu_id)
        join gpu_rates as rates
            on (rates.report_id, rates.gpu_uuid) = (scores.report_id, scores.gpu_uuid)
        where states.server_name = $server_name and is_installed and scores.report_id in report_ids
        order by scores.tool, precision, states.gpu_index
        """,
        server,
    )
    if rates.values:
        blocks += [Heading("Rates"), rates]
    reports = warehouse.records(
        "from gpu_reports where $server_name in server_names order by report_number desc limit 20",
        server,
    )
    if reports:
        rows = [report | {"tested": _date(report)} for report in reports]
        columns = {"id": "report_id", "tool": "tool", "tested": "tested", "GPUs": "gpu_count"}
        columns |= {"nodes": "nodes", "all-reduce GB/s": "busbw_gb_per_s"}
        blocks += [Heading("Latest reports"), table(rows, columns)]
    return blocks


def _summary(server: Record) -> Record:
    bandwidth, expected = server["busbw_gb_per_s"], server["gpus_expected"]
    chip = server["accelerator"] or "unknown model"
    hardware = f"{server['gpus']} x {chip}" if server["gpus"] else "none tested"
    if expected not in (None, server["gpus"]):
        hardware += f", of {expected} expected"
    is_waived = server["status"] == "accepted" and server["verdict"] != "pass"
    status = "waived by the options given" if is_waived else server["status"]
    return _known(
        {
            "Host": server["name"],
            "Verdict": f"{server['verdict']} ({status})",
            "Order": server["order_names"] or None,
            "Server": server["server_model"],
            "GPUs": hardware,
            "Driver": server["driver_version"],
            "All-reduce": None if bandwidth is None else f"{bandwidth:.1f} GB/s",
            "Last tested": _date(server) or "never",
            "Rules judged": server["rules"],
            "Not judged": server["rules_not_judged"] or None,
        }
    )


def _finding(finding: Record) -> Record:
    return _known(
        {
            finding["severity"].upper(): f"{finding['rule']} on {_subject(finding)}",
            "PCI address": finding["bus_id"],
            "VBIOS": finding["vbios"],
            "Serial": finding["serial"],
            "Observed": finding["observed"],
            "Expected": finding["expected"],
            "Cause": finding["message"],
            "Remedy": finding["remedy"],
            "Evidence": _evidence(finding),
        }
    )


def _repair(finding: Record) -> Record:
    proof = f" ({finding['outcome_report_id']})" if finding["outcome_report_id"] else ""
    return {
        "Ended": f"{finding['rule']} on {_subject(finding)}",
        "Before": f"{finding['observed']}, in {_evidence(finding)}",
        "After": finding["outcome"] + proof,
    }


def _subject(finding: Record) -> str:
    if finding["gpu_uuid"] is None:
        return "the server"
    name = "a GPU" if finding["gpu_index"] is None else f"GPU {finding['gpu_index']}"
    return f"{name} ({finding['gpu_uuid']})"


def _evidence(finding: Record) -> str:
    about = ", ".join(filter(None, (finding["tool"], _date(finding)))) or "upload"
    return f"{finding['report_id']} ({about})"


def _date(record: Record) -> str | None:
    if record["tested_at"] is None:
        return None
    return f"{record['tested_at']:%Y-%m-%d %H:%M} {_DATED_BY.get(record['dated_by'], 'UTC')}"


def _known(fields: Record) -> Record:
    return {name: value for name, value in fields.items() if value is not None}
