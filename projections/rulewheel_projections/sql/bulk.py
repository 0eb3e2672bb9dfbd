"""Inserting many rows at once, past those that are already there."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Table, bindparam, func, select
from sqlalchemy.dialects import postgresql, sqlite


def insert_rows(
    connection: Connection,
    table: Table,
    columns: tuple[str, ...],
    rows: Sequence[tuple[Any, ...]],
    returning: tuple[str, ...] = (),
    keep_least: str | None = None,
) -> list[tuple[Any, ...]]:
    """In order. On a conflict the row stays, but for its `keep_least` column if that is lower."""
    if not rows:
        return []
    on_sqlite = connection.dialect.name == "sqlite"
    statement = _statement(table, columns, returning, keep_least, on_sqlite)
    if on_sqlite:
        result = connection.execute(
            statement, [dict(zip(columns, row, strict=True)) for row in rows]
        )
    else:
        arrays = {f"all_{name}": list(values) for name, *values in zip(columns, *rows, strict=True)}
        result = connection.execute(statement, arrays)
    return [tuple(row) for row in result] if returning else []


@cache
def _statement(
    table: Table,
    columns: tuple[str, ...],
    returning: tuple[str, ...],
    least: str | None,
    on_sqlite: bool,
) -> Executable:
    insert: sqlite.Insert | postgresql.Insert = sqlite.insert(table)
    if not on_sqlite:
        # One array to a column: a statement with a parameter for each cell is slower to send.
        types = {name: postgresql.ARRAY(_plain(table.c[name].type)) for name in columns}
        arrays = (func.unnest(bindparam(f"all_{name}", type_=kind)) for name, kind in types.items())
        insert = postgresql.insert(table).from_select(columns, select(*arrays))
    if least is None:
        insert = insert.on_conflict_do_nothing()
    else:
        insert = insert.on_conflict_do_update(
            index_elements=list(table.primary_key),
            set_={least: insert.excluded[least]},
            where=insert.excluded[least] < table.c[least],
        )
    return insert.returning(*table.c[returning]) if returning else insert


def _plain(kind: Any) -> Any:
    """Without a collation or a conversion, neither of which an array can take."""
    return getattr(kind, "impl_instance", None) or type(kind)()
