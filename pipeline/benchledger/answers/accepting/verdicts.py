"""What the sender of an upload is told of the servers that it is about."""

import functools
from collections.abc import Collection, Sequence

from benchledger.answers.accepting.fleet import AS_OF_NOW
from benchledger.core.connection import Record, Warehouse
from benchledger.core.grouping import grouped
from benchledger.ingest.uploads.sending import Subject

NO_REPORT = "no_report"


def verdicts(warehouse: Warehouse, uploads: Sequence[Sequence[Subject]]) -> list[list[Record]]:
    """For each upload, given as its files: each server's `host`, `status` and `reasons`."""
    tested = warehouse.rows(
        "select upload_id, nodes > 1, unnest(server_names) from gpu_reports"
        " where upload_id in (select unnest($ids::varchar[]))",
        {"ids": [each.upload_id for files in uploads for each in files]},
    ).values
    reports = grouped((upload_id, rest) for upload_id, *rest in tested)

    @functools.cache
    def named(host: str) -> list[str]:
        return warehouse.column("from named_servers($host)", {"host": host})

    def servers_of(file: Subject) -> set[str]:
        given = (named(file.host) or [file.host]) if file.host else []
        # Two servers can write the same bytes, so a host that was given decides.
        found = [
            name for is_shared, name in reports.get(file.upload_id, ()) if is_shared or not given
        ]
        return {*given, *found, *(name for host in file.other_hosts for name in named(host))}

    names = [sorted(set().union(*map(servers_of, files))) for files in uploads]
    known = _statuses(warehouse, set().union(*names))
    unknown = {"status": "untested", "reasons": [NO_REPORT]}
    return [[known.get(name, {"host": name} | unknown) for name in each] for each in names]


def _statuses(warehouse: Warehouse, names: Collection[str]) -> dict[str, Record]:
    """Rules' names stand for the reasons, whose words may quote an order or another server."""
    servers = warehouse.records(
        f"""
        select
            server_name as host,
            status,
            list_sort(list_distinct([each.rule for each in objections])) as reasons
        from gate({AS_OF_NOW}) where server_name in (select unnest($names::varchar[]))
        """,
        {"names": list(names)},
    )
    return {server["host"]: server for server in servers}
