"""The searchable form of rules, proposals and corrections."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Row, func

from rulewheel.domain.search import Document, Kind
from rulewheel_projections.sql.schema import documents
from rulewheel_projections.sql.state.rows import Rows
from rulewheel_projections.sql.statements import insert_rows

_GONE = ("project", "kind", "id", "title", "text", "status", "sequence", "gone")
_VALUES = [field.name for field in fields(Document)][2:]


@dataclass(frozen=True)
class StampedDocument:
    document: Document
    sequence: int
    gone: bool

    @property
    def key(self) -> tuple[Kind, str]:
        return self.document.kind, self.document.id


class Documents(Rows):
    table = documents

    def put(self, document: Document, sequence: int) -> None:
        values = {name: getattr(document, name) for name in _VALUES}
        keys = {"kind": document.kind.value, "id": document.id}
        self._put(keys, **values, sequence=sequence, gone=False)

    def remove(self, kind: Kind, document_id: str, sequence: int) -> None:
        this = {"kind": kind.value, "id": document_id}
        self._set(this, title="", text="", sequence=sequence, gone=True)

    def touch(self, kind: Kind, document_id: str, sequence: int) -> None:
        """Have followers read it again."""
        self._set({"kind": kind.value, "id": document_id}, sequence=sequence)

    def bury(self, kind: Kind, ids: Sequence[str], sequence: int) -> None:
        """Give each a document that is gone, unless it has one."""
        rows = [(self._project, kind.value, id_, "", "", "", sequence, True) for id_ in ids]
        insert_rows(self._connection, documents, _GONE, rows)

    def announce_gone(self, sequence: int) -> None:
        self._update(documents.c.gone, sequence=sequence)

    def is_gone(self, kind: Kind, document_id: str) -> bool:
        return bool(self._value("gone", kind=kind.value, id=document_id))

    def touched(self, kind: Kind, sequence: int) -> list[str]:
        """Those that this step was the last to change."""
        return sorted(self._column("id", kind=kind.value, sequence=sequence))

    def last_change(self, kind: Kind) -> int:
        query = self._select(func.max(documents.c.sequence)).where(documents.c.kind == kind.value)
        return int(self._run(query).scalar() or 0)

    def keys(self) -> set[tuple[Kind, str]]:
        query = self._select(documents.c.kind, documents.c.id).where(~documents.c.gone)
        return {(Kind(row.kind), row.id) for row in self._run(query)}

    def changed(self, since: int, limit: int) -> list[StampedDocument]:
        """About `limit` of those that later steps changed, in order, and never part of a step."""
        later = documents.c.sequence > since
        steps = self._select(documents.c.sequence).where(later).order_by(documents.c.sequence)
        last = self._run(steps.offset(limit - 1).limit(1)).scalar()
        query = self._select(documents).where(later)
        query = query.where(documents.c.sequence <= last) if last else query
        rows = self._run(query.order_by(documents.c.sequence))
        return [StampedDocument(document_in(row), row.sequence, row.gone) for row in rows]


def document_in(row: Row[Any]) -> Document:
    return Document(Kind(row.kind), row.id, *(getattr(row, name) for name in _VALUES))
