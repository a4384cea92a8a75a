"""Dagster's own storage inside a home."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterator
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage

from benchledger.core.files import write_atomically
from benchledger.core.home import Home
from benchledger.core.settings import Settings

POSTGRES_VARIABLE = "BENCHLEDGER_POSTGRES_URL"


class EventLog(ConsolidatedSqliteEventLogStorage):
    """Dagster's one-file event log, kept open: the stock one makes a new engine for each event."""

    @functools.cached_property
    def _engine(self) -> sqlalchemy.Engine:
        engine = sqlalchemy.create_engine(self._conn_string, connect_args={"timeout": 60})
        sqlalchemy.event.listen(
            engine,
            "connect",
            lambda connection, _: connection.execute("pragma synchronous = normal"),
        )
        return engine

    @functools.cached_property
    def _table_names(self) -> list[str]:
        return sqlalchemy.inspect(self._engine).get_table_names()

    def has_table(self, table_name: str) -> bool:
        return table_name in self._table_names

    @contextlib.contextmanager
    def _connect(self) -> Iterator[sqlalchemy.Connection]:
        with self._engine.begin() as connection:
            yield connection


def configure(home: Home, settings: Settings) -> dict[str, Any]:
    """Writes the home's `dagster.yaml`, and points this process and its children at it."""
    config: dict[str, Any] = {
        "telemetry": {"enabled": False},
        "compute_logs": {
            "module": "dagster._core.storage.noop_compute_log_manager",
            "class": "NoOpComputeLogManager",
        },
        "retention": {"schedule": {"purge_after_days": 90}, "sensor": {"purge_after_days": 2}},
        "nux": {"enabled": False},
        # Runs that the UI starts would print every event. The history keeps them at any level.
        "python_logs": {"python_log_level": "INFO"},
    }
    if settings.cluster:
        # SQLAlchemy would pick psycopg 3 for a plain URL, and dagster-postgres brings psycopg2.
        url = re.sub(r"^[^:]+", "postgresql+psycopg2", settings.cluster.postgres_url)
        config["storage"] = {"postgres": {"postgres_url": url}}
        if re.search(r"//[^@]*:.*@|\?", url):  # the UI shows this file, so it holds no password
            os.environ[POSTGRES_VARIABLE] = url
            config["storage"]["postgres"]["postgres_url"] = {"env": POSTGRES_VARIABLE}
    else:
        config["event_log_storage"] = {
            "module": __name__,
            "class": EventLog.__name__,
            "config": {"base_dir": str(home.dagster / "history")},
        }
    text = json.dumps(config, indent=2, ensure_ascii=False)  # JSON is YAML
    write_atomically(home.dagster / "dagster.yaml", text.encode())
    os.environ["DAGSTER_HOME"] = str(home.dagster)
    return config


def open_instance(home: Home, settings: Settings) -> dg.DagsterInstance:
    # Dagster finds its file by a glob, which misses it in a path with square brackets.
    return dg.DagsterInstance.local_temp(str(home.dagster), overrides=configure(home, settings))


def describe_failure(error: Any) -> str:
    """The innermost cause, without Dagster's wrapping. Takes an exception or a stored one."""
    while getattr(error, "cause", None) and "dagster" in f"{error.cls_name}".lower():
        error = error.cause
    text = getattr(error, "message", None) or str(error)
    return re.sub(r"^[\w.]+: ", "", text.strip())
