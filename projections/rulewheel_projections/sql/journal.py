"""A project's events, in the order they were applied. Rows are only ever added."""

from collections.abc import Iterator, Sequence

from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.wire import decode, encode
from rulewheel_projections.sql.database import upsert
from rulewheel_projections.sql.schema import journal
from rulewheel_projections.sql.state.rows import Rows

_PAGE = 200


class Journal(Rows):
    table = journal

    def add(self, events: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        """Return those that were new. The unique index is the lock against a second delivery."""
        first = {(event.data.TOPIC.value, event.id): event for event in reversed(events)}
        if not first:
            return []
        rows = [
            {
                "project": self._project,
                "topic": topic,
                "event_id": id_,
                "body": encode(event).decode(),
            }
            for (topic, id_), event in reversed(first.items())
        ]
        insert = upsert(self._connection, journal).on_conflict_do_nothing()
        added = self._connection.execute(
            insert.returning(journal.c.topic, journal.c.event_id), rows
        )
        new = {(row.topic, row.event_id) for row in added}
        return [event for key, event in reversed(first.items()) if key in new]

    def known(self, topic: Topic, ids: Sequence[str]) -> set[str]:
        column = journal.c.event_id
        query = self._select(column).where(journal.c.topic == topic.value, column.in_(ids))
        return set(self._run(query).scalars())

    def get(self, topic: Topic, event_id: str) -> Event[Payload]:
        where = journal.c.topic == topic.value, journal.c.event_id == event_id
        return decode(self._run(self._select(journal.c.body).where(*where)).scalar_one())

    def is_empty(self) -> bool:
        return self._run(self._select(journal.c.position).limit(1)).first() is None

    def bodies(self) -> Iterator[str]:
        """Page by page, so that memory stays flat and the connection stays free."""
        position = 0
        query = self._select(journal.c.position, journal.c.body).order_by(journal.c.position)
        while page := self._run(query.where(journal.c.position > position).limit(_PAGE)).all():
            position = page[-1].position
            yield from (row.body for row in page)
