"""Records a person's decision on one server: to accept what a rule found, or to retire it."""

from benchledger.core.connection import Warehouse
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.core.home import Home
from benchledger.core.ledger import Finding, Ledger, Retirement, Waiver, utc_now
from benchledger.core.output import terminal_text
from benchledger.ingest.uploads.sending import check_name
from benchledger.warehouse.published import open_warehouse

LONGEST_REASON = 2000
_OF_A_FINDING = "gpu_index", "report_id", "waived_outcome", "order_name", "term"


def waive(home: Home, host: str, rule: str, reason: str, by: str, gpu: int | None = None) -> Waiver:
    """It covers the findings that are published now, and so never a later failure."""
    host, rule = check_name(host, "--host"), check_name(rule, "--rule").lower()
    reason, by = check_name(reason, "--reason", LONGEST_REASON), check_name(by, "--by")
    with open_warehouse(home) as warehouse:
        server = _server(warehouse, host, "waiver")
        covers = _findings(warehouse, server, rule, gpu)
    waiver = Waiver(server, rule, reason, by, covers, at=utc_now())
    Ledger(home.ledger).append([waiver])
    return waiver


def retire(home: Home, host: str, reason: str) -> Retirement:
    host, reason = check_name(host, "--host"), check_name(reason, "--reason", LONGEST_REASON)
    with open_warehouse(home) as warehouse:
        retirement = Retirement(_server(warehouse, host, "retirement"), reason, at=utc_now())
    Ledger(home.ledger).append([retirement])
    return retirement


def describe_finding(finding: Finding) -> str:
    subject = "the server" if finding.gpu_index is None else f"GPU {finding.gpu_index}"
    order = f" for order {finding.order_name}" if finding.order_name else ""
    evidence = f", in {finding.evidence_id}" if finding.evidence_id else ""
    return f"{subject}{order}: {finding.outcome}{evidence}"


def _server(warehouse: Warehouse, host: str, decision: str) -> str:
    if warehouse.column("select 1 from uploads where is_sample limit 1"):
        raise BenchledgerError(
            f"This warehouse shows the bundled sample, which takes no {decision}. Add your own"
            " evidence, and run `benchledger run`."
        )
    servers = warehouse.column("from named_servers($host) order by all", {"host": host})
    if not servers:
        raise UsageError(
            f"No published server is named {host}. `benchledger gpus` lists them, and"
            " `benchledger run` publishes new evidence."
        )
    if len(servers) > 1:
        names = ", ".join(map(terminal_text, servers))
        raise UsageError(f"{host} names several servers: {names}. Give one in full.")
    return str(servers[0])


def _findings(warehouse: Warehouse, server: str, rule: str, gpu: int | None) -> tuple[Finding, ...]:
    current = warehouse.records(
        """
        select *, if(is_untested, 'missing', severity) as waived_outcome
        from gpu_findings where is_current and server_name = $server
        order by rule, gpu_index, report_id, order_name, waived_outcome, term
        """,
        {"server": server},
    )
    standing = [row for row in current if not row["waiver_id"]]
    of_rule = dict.fromkeys(
        Finding(*(row[name] for name in _OF_A_FINDING)) for row in standing if row["rule"] == rule
    )
    if covers := tuple(each for each in of_rule if gpu is None or each.gpu_index == gpu):
        return covers
    name = terminal_text(server)
    if of_rule:
        found = "; ".join(terminal_text(describe_finding(each)) for each in of_rule)
        raise UsageError(f"{rule} found nothing of GPU {gpu} in {name}. It found: {found}.")
    if waivers := {str(row["waiver_id"]) for row in current if row["rule"] == rule}:
        raise UsageError(f"{rule} is waived already for {name}, by {', '.join(sorted(waivers))}.")
    rules = ", ".join(dict.fromkeys(row["rule"] for row in standing))
    others = f"These stand: {rules}." if rules else "No other does, either."
    raise UsageError(f"No finding of the rule {rule} stands for {name}. {others}")
