"""Statements that run alike on SQLite and Postgres.

Each is built once, since building one takes several times as long as running it.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Executable,
    LargeBinary,
    Table,
    Text,
    any_,
    bindparam,
    cast,
    delete,
    func,
    literal_column,
    select,
    update,
)
from sqlalchemy.dialects import sqlite

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

Names = tuple[str, ...]


def equal_to(**values: object) -> dict[str, object]:
    """The parameters of a statement's keys. An update keeps the plain names for what it sets."""
    return {f"its_{name}": value for name, value in values.items()}


def upsert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An insert that can say what to do on a conflict."""
    return _insert(table, connection.dialect.name == "sqlite")


def _insert(table: Table, on_sqlite: bool) -> "sqlite.Insert | postgresql.Insert":
    if on_sqlite:
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # slow to load

    return postgresql.insert(table)


def one_of(
    connection: Connection, column: ColumnElement[Any], values: Iterable[str | int]
) -> ColumnElement[bool]:
    """IN, for any number of values. They go as one JSON text, and not as a parameter each."""
    listed = bindparam(None, to_json(list(values)).decode(), Text)
    if connection.dialect.name == "sqlite":
        return column.in_(select(func.json_each(listed).table_valued("value")))
    each = select(cast(func.json_array_elements_text(cast(listed, JSON)), column.type))
    # As an array, each is looked up in the index. A join may be planned as a scan of the table.
    return column == any_(func.array(each.scalar_subquery()))


@cache
def selecting(table: Table, column: str, keys: Names) -> Executable:
    return select(table.c[column]).where(*_matching(table, keys))


@cache
def updating(table: Table, keys: Names) -> Executable:
    return update(table).where(*_matching(table, keys))


@cache
def deleting(table: Table, keys: Names) -> Executable:
    return delete(table).where(*_matching(table, keys))


def put_rows(connection: Connection, table: Table, keys: Names, *rows: Mapping[str, Any]) -> None:
    """Each sets its columns in the row with the same keys, or else is added."""
    if rows:
        on_sqlite = connection.dialect.name == "sqlite"
        connection.execute(_putting(table, keys, tuple(rows[0]), on_sqlite), rows)


@cache
def _putting(table: Table, keys: Names, columns: Names, on_sqlite: bool) -> Executable:
    insert = _insert(table, on_sqlite)
    replaced = {name: insert.excluded[name] for name in columns if name not in keys}
    return insert.on_conflict_do_update(index_elements=keys, set_=replaced)


def _matching(table: Table, keys: Names) -> list[ColumnElement[Any]]:
    return [table.c[name] == bindparam(f"its_{name}") for name in keys]


def insert_rows(
    connection: Connection,
    table: Table,
    columns: Names,
    rows: Sequence[tuple[Any, ...]],
    returning: Names = (),
    keep_least: str | None = None,
) -> list[tuple[Any, ...]]:
    """In order. On a conflict the row stays, unless the new one is lower in `keep_least`."""
    if not rows:
        return []
    on_sqlite = connection.dialect.name == "sqlite"
    statement = _inserting(table, columns, returning, keep_least, on_sqlite)
    names = list(map(str, columns))  # SQLAlchemy's own sort of string is slow to write as JSON
    named = [dict(zip(names, row, strict=True)) for row in rows]
    result = connection.execute(statement, named if on_sqlite else {"rows": _json(table, named)})
    return list(map(tuple, result.all())) if returning else []


def _json(table: Table, rows: list[dict[str, Any]]) -> str:
    for name in (str(column.name) for column in table.c if isinstance(column.type, LargeBinary)):
        for row in rows:
            if row.get(name) is not None:
                row[name] = "\\x" + row[name].hex()
    return to_json(rows).decode()


@cache
def _inserting(
    table: Table, columns: Names, returning: Names, least: str | None, on_sqlite: bool
) -> Executable:
    insert = _insert(table, on_sqlite)
    if not on_sqlite:
        # As one JSON text: the driver takes far longer to escape each cell.
        shape = literal_column(f"NULL::{table.name}", Text)
        source = func.json_populate_recordset(shape, cast(bindparam("rows", type_=Text), JSON))
        insert = insert.from_select(columns, select(source.table_valued(*columns)))
    if least is None:
        insert = insert.on_conflict_do_nothing()
    else:
        insert = insert.on_conflict_do_update(
            index_elements=list(table.primary_key),
            set_={name: insert.excluded[name] for name in columns if not table.c[name].primary_key},
            where=insert.excluded[least] < table.c[least],
        )
    return insert.returning(*table.c[returning]) if returning else insert
