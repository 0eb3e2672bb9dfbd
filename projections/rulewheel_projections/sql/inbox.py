"""The embedded log: events wait in a table until they have been applied."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.log import Record
from rulewheel.events.wire import decode, encode
from rulewheel.ids import content_id
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import inbox
from rulewheel_projections.sql.statements import upsert


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, events: Sequence[Event[Payload]]) -> None:
        rows = [
            {
                "topic": e.data.TOPIC.value,
                "project": e.project,
                "event_id": e.id,
                "body": encode(e),
                "fingerprint": content_id(e.source, e.data.model_dump_json()),
            }
            for e in events
        ]
        if rows:
            with self._database.writing("inbox") as connection:
                connection.execute(upsert(connection, inbox).on_conflict_do_nothing(), rows)

    def peek(self, topic: Topic, limit: int) -> list[Record]:
        """The oldest. They come again until they are acknowledged."""
        query = select(inbox).where(inbox.c.topic == topic.value).order_by(inbox.c.position)
        rows = self._database.read(query.limit(limit))
        return [Record(topic, 0, row.position, row.body) for row in rows]

    def acknowledge(self, records: Sequence[Record]) -> None:
        done = inbox.c.position.in_([record.offset for record in records])
        self._database.write(delete(inbox).where(done))

    def backlog(self) -> dict[str, int]:
        """How many events wait, by project."""
        query = select(inbox.c.project, func.count()).group_by(inbox.c.project)
        return {row[0]: row[1] for row in self._database.read(query)}

    def with_id(self, event_id: str) -> list[Event[Payload]]:
        rows = self._database.read(select(inbox.c.body).filter_by(event_id=event_id))
        return [decode(row.body) for row in rows]

    def waiting(self, project: str, ids: Sequence[str] | None = None) -> list[bytes]:
        """A project's waiting events, or its corrections with these ids."""
        query = select(inbox.c.position, inbox.c.body).where(inbox.c.project == project)
        if ids is not None:
            query = query.where(inbox.c.topic == Topic.CORRECTIONS.value, inbox.c.event_id.in_(ids))
        # Sorted here, or SQLite would read the whole inbox for a few ids.
        return [body for _, body in sorted(map(tuple, self._database.read(query)))]
