"""The dead letters that nobody has dealt with yet."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Topic
from rulewheel.events.wire import encode
from rulewheel_projections.sql.bulk import insert_rows
from rulewheel_projections.sql.database import Database, upsert
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.outbox import enqueue
from rulewheel_projections.sql.schema import dead_letters, discarded_letters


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
                {
                    "id": one.id,
                    "set_aside_at": one.set_aside_at,
                    "project": one.project,
                    "body": one.model_dump_json(),
                }
                for one in letters
                if one.id not in discarded
                and not Journal(connection, one.project or "").known(Topic.DEAD_LETTERS, [one.id])
            ]
            if rows:
                insert = upsert(connection, dead_letters).on_conflict_do_nothing()
                new = set(connection.execute(insert.returning(dead_letters.c.id), rows).scalars())
                events = [one.as_event() for one in letters if one.id in new and self._publish]
                bodies = [(event.project, encode(event).decode()) for event in events]
                enqueue(connection, Topic.DEAD_LETTERS, bodies)

    def count(self) -> int:
        with self._database.reading() as connection:
            return connection.execute(select(func.count(dead_letters.c.id))).scalar_one()

    def of(self, project: str, ownerless_too: bool = False) -> list[DeadLetter]:
        """The oldest first. One that names no project may hold any project's words."""
        owner = dead_letters.c.project
        mine = (owner == project) | owner.is_(None) if ownerless_too else owner == project
        query = select(dead_letters.c.body).where(mine)
        with self._database.reading() as connection:
            bodies = connection.execute(
                query.order_by(dead_letters.c.set_aside_at, dead_letters.c.id)
            )
            return [DeadLetter.model_validate_json(body) for body in bodies.scalars()]

    def remove(self, ids: Sequence[str]) -> None:
        with self._database.writing("letters") as connection:
            insert_rows(connection, discarded_letters, ("id",), [(id_,) for id_ in ids])
            for letter_id in ids:
                connection.execute(delete(dead_letters).where(dead_letters.c.id == letter_id))
