"""The dead letters that nobody has dealt with yet."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, select

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.identity import Identity
from rulewheel.events.wire import encode
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.outbox import discard_of, enqueue_kept, withdraw
from rulewheel_projections.sql.schema import dead_letters, discarded_letters
from rulewheel_projections.sql.statements import insert_rows

_COLUMNS = ("id", "set_aside_at", "project", "body", "sent_as")


class DeadLetters:
    """With `publish`, each also goes to the outbox, in the same transaction."""

    def __init__(self, database: Database, publish: bool = False) -> None:
        self._database = database
        self._publish = publish

    def add(self, letters: Sequence[DeadLetter]) -> None:
        """One that was forgotten is not kept again, nor one that a replay finds after a discard."""
        if not letters:
            return
        with self._database.writing("letters") as connection:
            replayed = discarded_letters.c.id.in_([one.id for one in letters if one.topic])
            discarded = set(connection.scalars(select(discarded_letters.c.id).where(replayed)))
            rows = [
                (one.id, one.set_aside_at, one.project, one.model_dump_json(), one.sent_as)
                for one in letters
                if one.id not in discarded
                and not Journal(connection, one.project or "").known(Topic.DEAD_LETTERS, [one.id])
            ]
            new = set(insert_rows(connection, dead_letters, _COLUMNS, rows, returning=("id",)))
            if self._publish:
                _enqueue(connection, [one.as_event() for one in letters if (one.id,) in new])

    def count(self) -> int:
        return int(self._database.read(select(func.count(dead_letters.c.id)))[0][0])

    def of(self, project: str, ownerless_too: bool = False) -> list[DeadLetter]:
        """The oldest first. One that names no project may hold any project's words."""
        owner = dead_letters.c.project
        mine = (owner == project) | owner.is_(None) if ownerless_too else owner == project
        query = select(dead_letters.c.body).where(mine)
        rows = self._database.read(query.order_by(dead_letters.c.set_aside_at, dead_letters.c.id))
        return [DeadLetter.model_validate_json(row.body) for row in rows]

    def sent_as(self, sent: Identity) -> list[DeadLetter]:
        """The oldest first."""
        query = select(dead_letters.c.body).filter_by(sent_as=sent.mark)
        rows = self._database.read(query.order_by(dead_letters.c.set_aside_at, dead_letters.c.id))
        return [DeadLetter.model_validate_json(row.body) for row in rows]

    def by_project(self) -> dict[str, int]:
        owner = dead_letters.c.project
        rows = self._database.read(select(owner, func.count()).group_by(owner))
        return {project: count for project, count in rows if project}

    def remove(self, ids: Sequence[str]) -> None:
        """On the topic, the record of each discard takes the place of its letter."""
        with self._database.writing("letters") as connection:
            insert_rows(connection, discarded_letters, ("id",), [(id_,) for id_ in ids])
            listed = delete(dead_letters).where(dead_letters.c.id.in_(ids))
            gone = connection.execute(listed.returning(*dead_letters.c["id", "project"])).all()
            withdraw(connection, Topic.DEAD_LETTERS, [id_ for id_, _ in gone])
            if gone and self._publish:
                _enqueue(connection, [discard_of(id_, project) for id_, project in gone])
                purges.request(connection, [Topic.DEAD_LETTERS])


def enqueue_letters(connection: Connection) -> None:
    """All that are listed, for a topic that lacks them. Forgetting one waits for the commit."""
    bodies = connection.scalars(select(dead_letters.c.body).with_for_update()).all()
    _enqueue(connection, [DeadLetter.model_validate_json(body).as_event() for body in bodies])


def _enqueue(connection: Connection, events: Sequence[Event[Payload]]) -> None:
    for event in events:
        copy = Topic.DEAD_LETTERS, event.id, encode(event).decode()
        enqueue_kept(connection, event.project, [copy])
