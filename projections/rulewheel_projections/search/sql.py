"""Search without a server: FTS5 on SQLite, text search on Postgres."""

import re
from typing import Any

from sqlalchemy import Select, Text, column, func, literal_column, select, table

from rulewheel.domain.search import Document, Found, Query
from rulewheel_projections.search.highlights import highlight
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import documents
from rulewheel_projections.sql.state.documents import document_in

_TITLE_WEIGHT = 4.0


class SqlSearch:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, project: str, query: Query) -> list[Found]:
        filters = [documents.c[name] == value for name, value in query.filters.items()]
        rows = select(documents).where(documents.c.project == project, ~documents.c.gone, *filters)
        if query.terms:
            rows = (_by_fts5 if self._database.is_sqlite else _by_tsvector)(rows, query.terms)
        elif query.text.strip():
            return []
        found = self._database.read(rows.order_by(documents.c.id).limit(query.limit))
        return [Found(one, _highlight(one, query.terms)) for one in map(document_in, found)]


def _by_fts5(rows: Select[Any], terms: list[str]) -> Select[Any]:
    index, name = table("documents_fts", column("rowid")), literal_column("documents_fts", Text)
    return (
        rows.join(index, index.c.rowid == documents.c.number)
        .where(name.match(" ".join(f'"{term}"*' for term in terms)))
        .order_by(func.bm25(name, _TITLE_WEIGHT, 1.0))
    )


def _by_tsvector(rows: Select[Any], terms: list[str]) -> Select[Any]:
    def words(name: str) -> Any:
        # Left alone, Postgres reads `os.path` as one host name.
        return func.to_tsvector(
            "simple", func.regexp_replace(documents.c[name], r"[\W_]", " ", "g")
        )

    vector = func.setweight(words("title"), literal_column("'A'")).op("||")(words("text"))
    wanted = func.to_tsquery("simple", " & ".join(f"{term}:*" for term in terms))
    return rows.where(vector.op("@@")(wanted)).order_by(func.ts_rank(vector, wanted).desc())


def _highlight(document: Document, terms: list[str]) -> str:
    word = re.compile(rf"(?<![^\W_])(?:{'|'.join(terms)})[^\W_]*", re.IGNORECASE)
    texts = (document.title, document.text)
    spans = [[found.span() for found in word.finditer(text)] if terms else [] for text in texts]
    return highlight(document, *spans)
