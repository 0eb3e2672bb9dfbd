"""The searchable form of rules, proposals and corrections."""

from dataclasses import fields
from typing import Any

from sqlalchemy import Row

from rulewheel_projections.search.documents import Document, Kind
from rulewheel_projections.sql.schema import documents
from rulewheel_projections.sql.state.rows import Rows

_VALUES = [field.name for field in fields(Document)][2:]


class Documents(Rows):
    table = documents

    def put(self, document: Document) -> None:
        values = {name: getattr(document, name) for name in _VALUES}
        self._put({"kind": document.kind.value, "id": document.id}, **values)

    def remove(self, kind: Kind, document_id: str) -> None:
        self._delete(documents.c.kind == kind.value, documents.c.id == document_id)


def document_in(row: Row[Any]) -> Document:
    return Document(Kind(row.kind), row.id, *(getattr(row, name) for name in _VALUES))
