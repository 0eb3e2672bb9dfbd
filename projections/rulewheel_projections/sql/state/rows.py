"""One project's rows of one table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Result,
    ScalarResult,
    Select,
    Table,
    delete,
    func,
    select,
    update,
)

from rulewheel.errors import WrongCallError
from rulewheel.ids import id_among
from rulewheel_projections.sql.statements import (
    equal_to,
    insert_rows,
    put_rows,
    selecting,
    updating,
)

Where = ColumnElement[bool]
_LAST_CHARACTER = "\U0010ffff"


def among(column: ColumnElement[str], values: Sequence[str] | None) -> list[Where]:
    """None stands for all."""
    return [] if values is None else [column.in_(values)]


class Rows:
    table: ClassVar[Table]

    def __init__(self, connection: Connection, project: str) -> None:
        self._connection = connection
        self._project = project

    def full_id(self, prefix: str) -> str:
        noun, column = self.table.name.removesuffix("s"), self.table.c.id
        if not prefix or not prefix.isprintable():
            raise WrongCallError(f"that is not the id of a {noun}")
        query = self._select(column).distinct().where(column.startswith(prefix, autoescape=True))
        query = query.where(column >= prefix, column < prefix + _LAST_CHARACTER)  # by the index
        found = self._run(query.order_by(column).limit(6)).scalars()
        return id_among(found, prefix, noun, self._project)

    def _select(self, *columns: Any) -> Select[Any]:
        return select(*columns).where(self.table.c.project == self._project)

    def _run(self, query: Executable) -> Result[*tuple[Any, ...]]:
        return self._connection.execute(query)

    def _count(self, *where: Where) -> int:
        query = self._select(func.count()).select_from(self.table).where(*where)
        return int(self._run(query).scalar_one())

    def _put(self, keys: Mapping[str, object], **values: object) -> None:
        row = {"project": self._project, **keys, **values}
        put_rows(self._connection, self.table, ("project", *keys), row)

    def _add(self, rows: Iterable[tuple[Any, ...]], keep_least: str | None = None) -> None:
        """A row has the columns after `project`. In key order, so that no two writers deadlock."""
        own = [(self._project, *row) for row in sorted(rows, key=lambda row: row[0])]
        insert_rows(self._connection, self.table, tuple(self.table.c.keys()), own, (), keep_least)

    def _value(self, column: str, **keys: object) -> Any:
        """Of the row with these keys, or None."""
        return self._column(column, **keys).first()

    def _column(self, column: str, **keys: object) -> ScalarResult[Any]:
        statement = selecting(self.table, column, ("project", *keys))
        return self._connection.execute(
            statement, equal_to(project=self._project, **keys)
        ).scalars()

    def _set(self, keys: Mapping[str, object], **values: object) -> None:
        statement = updating(self.table, ("project", *keys))
        self._connection.execute(statement, equal_to(project=self._project, **keys) | values)

    def _update(self, *where: Where, **values: object) -> None:
        own = self.table.c.project == self._project
        self._connection.execute(update(self.table).where(own, *where).values(**values))

    def _delete(self, *where: Where) -> None:
        own = self.table.c.project == self._project
        self._connection.execute(delete(self.table).where(own, *where))
