"""What a warehouse says of its tables."""

from dataclasses import dataclass

from benchledger.core.connection import Rows, Warehouse, identifier

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 12
PREVIEW_LENGTH = 500  # holds a whole reason


@dataclass(frozen=True)
class Table:
    name: str
    rows: int
    grain: str | None
    columns: list[tuple[str, str, str | None]]
    """Each column's name, type and meaning."""


def describe_tables(warehouse: Warehouse) -> dict[str, Table]:
    tables = warehouse.rows(
        """
        select
            tables.table_name, tables.estimated_size, tables.comment,
            list((column_name, data_type, columns.comment) order by column_index)
        from duckdb_tables() as tables
        inner join duckdb_columns() as columns using (database_oid, table_oid)
        where tables.database_name = current_database()
        group by all order by 1
        """
    )
    return {row[0]: Table(*row) for row in tables.values}


def preview(warehouse: Warehouse, table: Table) -> Rows:
    """The first rows in the order of the first columns, so that two builds can be compared."""
    names = [identifier(name) for name, _, _ in table.columns[:PREVIEW_COLUMNS]]
    cells = ", ".join(f"left({name}::varchar, {PREVIEW_LENGTH}) as {name}" for name in names)
    return warehouse.rows(
        f"select {cells} from (select {', '.join(names)} from {identifier(table.name)}"
        f" order by all limit {PREVIEW_ROWS})"
    )
