"""Tells a sender which bundled values a file replaces, by the SQL that the next build runs."""

import functools
import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from benchledger.core.installation import PROJECT_DIR
from benchledger.core.ledger import Labels
from benchledger.evidence.reference import schema
from benchledger.evidence.reference.parse import FILE_MODELS
from benchledger.reading.frames import Frames, table_name, to_frame
from benchledger.reading.reader import Describe, Description

_MACROS = ("identifiers", "names", "extended_seed")


def describe(frames: Frames, _: Labels) -> dict[str, Describe]:
    models = frames.keys() & set(FILE_MODELS) - {schema.Price}
    if not models:
        return {}
    import duckdb  # other uploads do not pay for it

    aliases = frames.get(schema.AcceleratorAlias) if schema.Accelerator in frames else None
    aliases = to_frame(schema.AcceleratorAlias, []) if aliases is None else aliases
    described: dict[str, Describe] = {}
    with duckdb.connect() as connection:
        for model in models:
            for (digest,), rows in frames[model].group_by("sha256"):
                tables = {table_name(schema.AcceleratorAlias): aliases, table_name(model): rows}
                count = "1 row" if rows.height == 1 else f"{rows.height:,} rows"
                replaced = _replaced(connection, table_name(model), tables)
                described[str(digest)] = functools.partial(_description, count, replaced)
    return described


def _description(count: str, replaced: list[str], _host: str | None) -> Description:
    return Description(count, replaced)


@functools.cache
def _query(name: str) -> tuple[str, set[str]]:
    """With the seeds that it reads."""
    import jinja2

    def ref(model: str) -> str:
        if model.startswith("seed_"):
            seeds.add(model)
        elif not model.startswith("stg_"):
            return f"({macros.extended_seed(model)})"
        return model

    seeds: set[str] = set()
    text = "".join((PROJECT_DIR / "macros" / f"{each}.sql").read_text() for each in _MACROS)
    macros: Any = jinja2.Environment().from_string(text, {"ref": ref}).module
    return f"select message from ({macros.replaced_values(name)}) order by row_name, message", seeds


def _replaced(connection: Any, name: str, uploaded: dict[str, pl.DataFrame]) -> list[str]:
    query, seeds = _query(name)
    for seed in seeds - {table for (table,) in connection.execute("show tables").fetchall()}:
        connection.read_csv(str(PROJECT_DIR / "seeds" / f"{seed}.csv"), header=True).to_table(seed)
    with tempfile.TemporaryDirectory() as folder:
        for table, rows in uploaded.items():
            path = Path(folder, table)
            rows.with_columns(upload_id=pl.lit(""), ledger_position=1).write_parquet(path)
            connection.read_parquet(str(path)).to_view(f"stg_reference__{table}")
        return [message for (message,) in connection.execute(query).fetchall()]
