"""The meta-loop's steps, and the count of its verdicts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from pydantic import TypeAdapter
from pydantic_core import to_json
from sqlalchemy import BigInteger, Connection, Text, cast, select

from rulewheel.events.meta import MetaDecision
from rulewheel_projections.sql.schema import bookmarks, meta_steps
from rulewheel_projections.sql.state.rows import Rows
from rulewheel_projections.sql.statements import upsert

# Among the bookmarks, since a step that repeats the last one is counted and not journaled.
_COUNTS = "meta verdicts"


@dataclass(frozen=True)
class MetaStep:
    sequence: int
    ran_at: datetime
    decisions: Sequence[MetaDecision]


class MetaSteps(Rows):
    table = meta_steps

    def add(self, sequence: int, time: datetime, decisions: Sequence[MetaDecision]) -> None:
        self._put({"sequence": sequence}, ran_at=time, body=to_json(decisions).decode())

    def newest(self, limit: int, offset: int = 0) -> list[MetaStep]:
        query = self._select(meta_steps).order_by(meta_steps.c.sequence.desc())
        return [
            MetaStep(row.sequence, row.ran_at, _decisions().validate_json(row.body))
            for row in self._run(query.limit(limit).offset(offset))
        ]

    def count(self) -> int:
        return self._count()

    def count_verdicts(self, verdicts: Iterable[tuple[str, str]]) -> None:
        """Each is a rule's name and a severity."""
        place = {"project": self._project, "shelf": _COUNTS, "value": "1"}
        if rows := [place | {"key": f"{rule} {severity}"} for rule, severity in verdicts]:
            one_more = {"value": cast(cast(bookmarks.c.value, BigInteger) + 1, Text)}
            insert, keys = upsert(self._connection, bookmarks), ["project", "shelf", "key"]
            self._connection.execute(
                insert.on_conflict_do_update(index_elements=keys, set_=one_more), rows
            )


def verdict_counts(connection: Connection) -> Counter[tuple[str, str]]:
    """Of all projects, by rule and severity."""
    counts: Counter[tuple[str, str]] = Counter()
    query = select(bookmarks.c.key, bookmarks.c.value).where(bookmarks.c.shelf == _COUNTS)
    for key, value in connection.execute(query):
        rule, severity = key.rsplit(" ", 1)
        counts[rule, severity] += int(value)
    return counts


@cache
def _decisions() -> TypeAdapter[list[MetaDecision]]:
    return TypeAdapter(list[MetaDecision])
