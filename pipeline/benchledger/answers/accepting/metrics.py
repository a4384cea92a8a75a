"""The fleet in Prometheus's text format, for the node exporter's textfile collector."""

import time
from collections import Counter
from datetime import UTC

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from benchledger.answers.accepting.fleet import STATUSES, name_of
from benchledger.core.connection import Record


def metrics(document: Record) -> str:
    """Of the document of `fleet`."""
    registry = CollectorRegistry()

    def gauge(name: str, about: str, *labels: str) -> Gauge:
        return Gauge(f"benchledger_server_{name}", about, ["host", *labels], registry=registry)

    status = gauge("status", "1 for the status that the server has, else 0.", "status")
    findings = gauge("findings", "Findings that stand, and are not waived.", "rule", "severity")
    oldest = "the latest load test of the GPU that has gone longest without one."
    age = gauge("test_age_seconds", f"The age of {oldest}")
    tested = gauge("test_timestamp_seconds", f"The time of {oldest}")
    hosts = {each["server_name"]: name_of(each) for each in document["servers"]}
    for server in document["servers"]:
        host = hosts[server["server_name"]]
        for each in STATUSES:
            status.labels(host, each).set(server["status"] == each)
        if tested_at := server["oldest_gpu_test_at"]:
            tested_s = tested_at.replace(tzinfo=UTC).timestamp()
            tested.labels(host).set(tested_s)
            age.labels(host).set(round(time.time() - tested_s))
    counts = Counter(
        (hosts[each["server_name"]], each["rule"], each["severity"])
        for each in document["findings"]
        if not each["waiver_id"]
    )
    for labels, count in counts.items():
        findings.labels(*labels).set(count)
    return generate_latest(registry).decode()
