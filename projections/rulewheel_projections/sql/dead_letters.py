"""The dead letters that nobody has dealt with yet."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Topic
from rulewheel.events.wire import encode
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.outbox import enqueue
from rulewheel_projections.sql.schema import dead_letters, discarded_letters
from rulewheel_projections.sql.statements import insert_rows

_COLUMNS = ("id", "set_aside_at", "project", "body")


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
                (one.id, one.set_aside_at, one.project, one.model_dump_json())
                for one in letters
                if one.id not in discarded
                and not Journal(connection, one.project or "").known(Topic.DEAD_LETTERS, [one.id])
            ]
            new = set(insert_rows(connection, dead_letters, _COLUMNS, rows, returning=("id",)))
            events = [one.as_event() for one in letters if (one.id,) in new and self._publish]
            bodies = [(event.project, encode(event).decode()) for event in events]
            enqueue(connection, Topic.DEAD_LETTERS, bodies)

    def count(self) -> int:
        return int(self._database.read(select(func.count(dead_letters.c.id)))[0][0])

    def of(self, project: str, ownerless_too: bool = False) -> list[DeadLetter]:
        """The oldest first. One that names no project may hold any project's words."""
        owner = dead_letters.c.project
        mine = (owner == project) | owner.is_(None) if ownerless_too else owner == project
        query = select(dead_letters.c.body).where(mine)
        rows = self._database.read(query.order_by(dead_letters.c.set_aside_at, dead_letters.c.id))
        return [DeadLetter.model_validate_json(row.body) for row in rows]

    def remove(self, ids: Sequence[str]) -> None:
        with self._database.writing("letters") as connection:
            insert_rows(connection, discarded_letters, ("id",), [(id_,) for id_ in ids])
            for letter_id in ids:
                connection.execute(delete(dead_letters).where(dead_letters.c.id == letter_id))
