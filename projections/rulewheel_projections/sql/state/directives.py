"""The corrections that are directives, and which of them have left their files."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Select

from rulewheel_projections.sql.schema import directives
from rulewheel_projections.sql.state.rows import Rows


class Directives(Rows):
    table = directives

    def add(self, correction_id: str, path: str) -> None:
        self._put({"id": correction_id}, path=path)

    def remove(self, correction_id: str) -> None:
        self._delete(directives.c.id == correction_id)

    def mark(self, ids: Sequence[str], gone_at: datetime | None) -> Select[Any]:
        """Returns a query for their ids."""
        self._update(directives.c.id.in_(ids), gone_at=gone_at)
        return self._select(directives.c.id).where(directives.c.id.in_(ids))

    def paths(self) -> dict[str, str]:
        return dict(self._run(self._select(*directives.c["id", "path"])).all())

    def gone(self) -> dict[str, datetime]:
        query = self._select(*directives.c["id", "gone_at"])
        return dict(self._run(query.where(directives.c.gone_at.is_not(None))).all())
