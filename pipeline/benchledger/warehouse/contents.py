"""Describes a finished draft: comments from the dbt project, what it holds and what changed."""

from collections.abc import Mapping, Sequence
from typing import Any

import duckdb

from benchledger.core.connection import Warehouse, identifier, literal
from benchledger.core.output import name_some
from benchledger.sources import MARTS, SOURCES
from benchledger.warehouse.builds import Contents, PublishedRelease

HEADLINE_TABLES = {mart.label: table for table, mart in MARTS.items()}


def write_comments(connection: duckdb.DuckDBPyConnection, manifest: Mapping[str, Any]) -> None:
    """All in one transaction, where dbt's `persist_docs` would take a statement for each."""
    models = {
        node.get("alias"): node
        for node in manifest["nodes"].values()
        if node["resource_type"] != "test"
    }
    tables = connection.execute(
        "select table_name, list(column_name) from duckdb_columns()"
        " where database_name = current_database() and schema_name = 'main' and not internal"
        " group by all"
    ).fetchall()
    views = {
        name for (name,) in connection.execute("select view_name from duckdb_views").fetchall()
    }
    statements = []
    for table, columns in tables:
        model = models.get(table)
        if model is None or table in views:
            continue
        statements.append(
            f"comment on table {identifier(table)} is {literal(model['description'])}"
        )
        for column in columns:
            if text := model["columns"].get(column, {}).get("description"):
                name = f"{identifier(table)}.{identifier(column)}"
                statements.append(f"comment on column {name} is {literal(text)}")
    connection.execute(";".join(["begin", *statements, "commit"]))


def read_contents(warehouse: Warehouse) -> Contents:
    def rows(query: str) -> Sequence[Any]:
        return warehouse.rows(query).values

    servers = rows(
        "select server_name, verdict, expires_at from gpu_servers where retired_at is null"
        " order by all"
    )
    return Contents(
        is_sample=bool(rows("from uploads where is_sample")),
        counts={
            label: rows(f"select count(*) from {table}")[0][0]
            for label, table in HEADLINE_TABLES.items()
        },
        releases=_releases(warehouse),
        failing_servers=[name for name, verdict, _ in servers if verdict == "fail"],
        warning_servers=[name for name, verdict, _ in servers if verdict == "warn"],
        expiries={name: end for name, verdict, end in servers if verdict == "pass" and end},
        concerns=[
            line.format(f"{count:,}")
            for source in SOURCES.values()
            for line, query in source.concerns.items()
            if (count := rows(f"select count(*) from ({query})")[0][0])
        ],
        replaced_values=[
            f"{message} (upload {upload_id})"
            for message, upload_id in rows(
                "select message, upload_id from replaced_values"
                " order by table_name, row_name, column_name"
            )
        ],
        unread_uploads=[
            each for (each,) in rows("select upload_id from uploads where valid_rows = 0")
        ],
        rejections=dict(
            rows(
                """
                select input_id, first(
                    concat_ws(': ', file_name, 'row ' || source_row, reason)
                    order by file_name, source_row, reason
                )
                from rejected_inputs group by all order by all
                """
            )
        ),
    )


def _releases(warehouse: Warehouse) -> list[PublishedRelease]:
    found = []
    for source in SOURCES.values():
        if source.releases:
            rows = warehouse.rows(f"from ({source.releases.published}) order by all")
            for name, revision, *counts in rows.values:
                named = dict(zip(rows.columns[2:], counts, strict=True))
                found.append(PublishedRelease(source.name, name, revision, named))
    return found


def describe_changes(before: Contents | None, after: Contents) -> list[str]:
    if before is None or before.is_sample != after.is_sample:
        first = "This is the first build" + (" from your own evidence." if before else ".")
        return [first, *([] if after.is_sample else _release_changes(None, after))]
    changes = [] if before.releases is None else _release_changes(before, after)
    changes += [
        f"{label}: {count - before.counts.get(label, 0):+,}."
        for label, count in after.counts.items()
        if count != before.counts.get(label, 0)
    ]
    failing, warning = set(after.failing_servers), set(after.warning_servers)
    servers = {
        "Now failing": failing - set(before.failing_servers),
        "Now with a warning": warning - set(before.warning_servers),
        "No longer failing": set(before.failing_servers) - failing,
        "No longer with a warning": set(before.warning_servers) - warning - failing,
    }
    changes += [f"{what}: {name_some(sorted(names))}." for what, names in servers.items() if names]
    return changes or ["Rebuilt for changed inputs, settings or code; the counts are the same."]


def _release_changes(before: Contents | None, after: Contents) -> list[str]:
    changes = []
    for new in after.releases or ():
        source, old = SOURCES[new.source], before.release(new.source, new.name) if before else None
        assert source.releases
        if old is None:
            what = f"is new, at {new.revision[:8]}; see {source.releases.see_new}"
        elif old.revision != new.revision:
            commits = f"from {old.revision[:8]} to {new.revision[:8]}"
            what = f"moved {commits}; see {source.releases.see_moved}"
        else:
            continue
        changes.append(f"{source.title} {new.name} {what.format(release=new.name)}.")
    return changes
