"""Small things to remember that are no part of the journal. Losing one only costs a repeat."""

from collections.abc import Mapping

from sqlalchemy import Exists, delete, select

from rulewheel.ids import content_id
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import bookmarks
from rulewheel_projections.sql.statements import put_rows


class Bookmarks:
    """One project's, on one subject."""

    def __init__(self, database: Database, project: str, *subject: object) -> None:
        self._database = database
        self._place = {"project": project, "shelf": content_id(*subject)}

    def all(self) -> dict[str, str]:
        query = select(bookmarks.c.key, bookmarks.c.value).filter_by(**self._place)
        return {row.key: row.value for row in self._database.read(query)}

    def has(self, key: str) -> Exists:
        """For use within another query."""
        return select(bookmarks.c.key).filter_by(**self._place, key=key).exists()

    def clear(self) -> None:
        self._database.write(delete(bookmarks).filter_by(**self._place))

    def put(self, values: Mapping[str, str]) -> None:
        rows = [self._place | {"key": key, "value": value} for key, value in values.items()]
        if rows:
            with self._database.writing() as connection:
                put_rows(connection, bookmarks, ("project", "shelf", "key"), *rows)
