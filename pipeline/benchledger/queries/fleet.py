"""Servers and their GPUs: verdicts, reasons, and the gate for provisioning."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from benchledger.home import Home
from benchledger.queries.view import Block, View, table
from benchledger.warehouse.reader import Record, Warehouse

_WORST_FIRST = "list_position(['fail', 'warn', 'pass'], verdict)"
_OF_HOST = "coalesce(server_name = lower($host), true)"
THIN_NOTE = "A verdict rests only on the rules that had evidence: `rules` counts those."


@dataclass(frozen=True)
class Gate:
    allow_warn: bool
    expect_gpus: int | None
    max_age: timedelta | None

    def objections(self, server: Record) -> list[str]:
        """Why the server may not be accepted. In doubt, it may not."""
        reasons = []
        if server["verdict"] == "fail" or (server["verdict"] == "warn" and not self.allow_warn):
            rules = ", ".join(server["rules_tripped"]) or "no rule could be judged"
            reasons.append(f"its verdict is {server['verdict']} ({rules})")
        if not server["gpus"]:
            reasons.append("no burn-in report or gpu-burn log covers its GPUs")
        counts = {server["gpus"], server["gpus_in_latest_report"]}
        if self.expect_gpus is not None and counts != {self.expect_gpus}:
            reasons.append(
                f"{self.expect_gpus} GPUs are expected, but {server['gpus']} are known and"
                f" {server['gpus_in_latest_report'] or 0} are in its latest report"
            )
        oldest = server["oldest_gpu_test_at"]
        if (
            self.max_age is not None
            and oldest
            and datetime.now(UTC).replace(tzinfo=None) - oldest > self.max_age
        ):
            reasons.append(f"a GPU was last tested on {oldest:%Y-%m-%d %H:%M} UTC, past --max-age")
        return [f"{server['hostname'] or server['server_name']}: {reason}." for reason in reasons]


def unpublished_objections(home: Home) -> list[str]:
    """What has not been published may be the report that fails."""
    from benchledger.uploads.inbox import Inbox  # only the gate pays for these imports
    from benchledger.warehouse.builds import unpublished_entries

    waiting = len(Inbox(home).waiting()) + unpublished_entries(home)
    return [f"{waiting} uploads are not yet published: run `benchledger run`."] * bool(waiting)


def fleet(warehouse: Warehouse, host: str | None) -> View:
    """Every server, worst first, with the GPUs that do not pass; or one server with all of them."""
    chosen = {"host": host}
    servers = warehouse.rows(
        f"from gpu_servers where {_OF_HOST}"
        f" order by {_WORST_FIRST}, failing_gpus desc, server_name",
        chosen,
    )
    gpus = warehouse.records(
        f"""
        from gpu_states
        where is_installed and coalesce(server_name = lower($host), verdict <> 'pass')
        order by if($host is null, {_WORST_FIRST}, 0), server_name, gpu_index
        """,
        chosen,
    )
    findings = warehouse.records(
        f"from gpu_findings where is_current and {_OF_HOST}"
        " order by server_name, severity, gpu_index, rule",
        chosen,
    )
    records = servers.records()
    if host and records:
        blocks = _server_blocks(warehouse, records[0], gpus, findings)
    else:
        blocks = _fleet_blocks(records, gpus)
    document = {"servers": records, "gpus": gpus, "findings": findings}
    return View(servers, blocks, document, [THIN_NOTE] * bool(records))


def describe(subject: Record) -> Record:
    """A server or GPU, with the wording that tables show for it."""
    judged, missing = subject["rules_judged"], len(subject["rules_not_judged"])
    return subject | {
        "name": subject["hostname"] or subject["server_name"],
        "rules": f"{judged}/{judged + missing}",
        "standing": subject["verdict"]
        + " (partial)" * (subject["verdict"] == "pass" and missing > 0),
        "tested": subject["tested_at"].date(),
    }


def _fleet_blocks(servers: list[Record], gpus: list[Record]) -> list[Block]:
    if not servers:
        return ["There is no GPU report yet. Add one with `benchledger add`, then run."]
    common = {"verdict": "standing", "rules": "rules", "reasons": "rules_tripped"}
    blocks: list[Block] = [
        table(
            list(map(describe, servers)),
            {"host": "name", "GPUs": "gpus", "tested": "tested"} | common,
        )
    ]
    if gpus:
        columns = {"host": "name", "GPU": "gpu_index", "score": "composite_score"} | common
        blocks += [
            "GPUs that do not pass; `--host` gives the details:",
            table(list(map(describe, gpus)), columns),
        ]
    return blocks


def _server_blocks(
    warehouse: Warehouse, server: Record, gpus: list[Record], findings: list[Record]
) -> list[Block]:
    line = describe(server)
    bandwidth = server["busbw_gb_per_s"]
    blocks: list[Block] = [
        {
            "Host": line["name"],
            "Verdict": line["standing"],
            "Server": server["server_model"],
            "GPUs": f"{server['gpus'] or 'untested'} x {server['accelerator'] or 'unknown model'}",
            "All-reduce": bandwidth and f"{bandwidth:.1f} GB/s",
            "Last tested": f"{server['tested_at']:%Y-%m-%d %H:%M} UTC",
            "Not judged": server["rules_not_judged"],
        }
    ]
    if gpus:
        columns = {"GPU": "gpu_index", "verdict": "standing", "rules": "rules"}
        columns |= {"score": "composite_score", "°C": "steady_temp_c", "MHz": "steady_clock_mhz"}
        rates = warehouse.rows(
            """
            select
                gpu_index as GPU, tool, precision, tops as TOPS, sibling_median_tops as siblings,
                fleet_median_tops as fleet, first_tops as "first run",
                share_of_peak_pct as "% of peak"
            from gpu_states join gpu_rates using (gpu_uuid)
            join (select report_id, tool from gpu_reports) using (report_id)
            where server_name = $server_name and is_installed and report_id in report_ids
            order by tool, precision, gpu_index
            """,
            server,
        )
        blocks += [table(list(map(describe, gpus)), columns), rates]
    return blocks + list(map(_finding_block, findings))


def _finding_block(finding: Record) -> Record:
    uuid = finding["gpu_uuid"]
    subject = f"GPU {finding['gpu_index']} ({uuid})" if uuid else "the server"
    return {
        finding["severity"].upper(): f"{finding['rule']} on {subject}",
        "Observed": finding["observed"],
        "Expected": finding["expected"],
        "Cause": finding["message"],
        "Report": f"{finding['report_id']} ({finding['tool']}, {finding['tested_at']:%Y-%m-%d})",
    }
