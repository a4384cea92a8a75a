"""Tells a sender which bundled values a file replaces, by the SQL that the next build runs."""

import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from benchledger.core.installation import PROJECT_DIR
from benchledger.core.ledger import Labels
from benchledger.evidence.reference import schema
from benchledger.evidence.reference.parse import FILE_MODELS
from benchledger.reading.frames import Frames, table_name, to_frame
from benchledger.reading.reader import Description

_MACROS = ("identifiers", "names", "extended_seed")


def describe(frames: Frames, _host: str | None, _labels: Labels) -> dict[str, Description]:
    aliases = frames.get(schema.AcceleratorAlias) if schema.Accelerator in frames else None
    described = {}
    for model in frames.keys() & set(FILE_MODELS) - {schema.Price}:
        for (digest,), rows in frames[model].group_by("sha256"):
            tables = {
                table_name(schema.AcceleratorAlias): (
                    to_frame(schema.AcceleratorAlias, []) if aliases is None else aliases
                ),
                table_name(model): rows,
            }
            count = "1 row" if rows.height == 1 else f"{rows.height:,} rows"
            described[str(digest)] = Description(count, _replaced(table_name(model), tables))
    return described


def _replaced(name: str, uploaded: dict[str, pl.DataFrame]) -> list[str]:
    import duckdb
    import jinja2

    def ref(model: str) -> str:
        if model.startswith("seed_"):
            seed = str(PROJECT_DIR / "seeds" / f"{model}.csv")
            connection.read_csv(seed, header=True).to_view(model)
        elif not model.startswith("stg_"):
            return f"({macros.extended_seed(model)})"
        return model

    text = "".join((PROJECT_DIR / "macros" / f"{each}.sql").read_text() for each in _MACROS)
    macros: Any = jinja2.Environment().from_string(text, {"ref": ref}).module
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as connection:
        for table, rows in uploaded.items():
            path = Path(folder, table)
            rows.with_columns(upload_id=pl.lit(""), ledger_position=1).write_parquet(path)
            connection.read_parquet(str(path)).to_view(f"stg_reference__{table}")
        query = f"select message from ({macros.replaced_values(name)}) order by row_name, message"
        return [message for (message,) in connection.execute(query).fetchall()]
