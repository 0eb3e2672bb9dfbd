"""The dead letters that nobody has dealt with yet."""

from collections.abc import Sequence

from sqlalchemy import delete, select

from rulewheel.dead_letters import DeadLetter
from rulewheel_projections.sql.database import Database, upsert
from rulewheel_projections.sql.schema import dead_letters


class DeadLetters:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, letters: Sequence[DeadLetter]) -> None:
        rows = [
            {
                "id": one.id,
                "set_aside_at": one.set_aside_at,
                "project": one.project,
                "body": one.model_dump_json(),
            }
            for one in letters
        ]
        if rows:
            with self._database.writing() as connection:
                connection.execute(upsert(connection, dead_letters).on_conflict_do_nothing(), rows)

    def of(self, project: str) -> list[DeadLetter]:
        """With those that name no project, the oldest first."""
        owner = dead_letters.c.project
        query = select(dead_letters.c.body).where((owner == project) | owner.is_(None))
        with self._database.reading() as connection:
            bodies = connection.execute(
                query.order_by(dead_letters.c.set_aside_at, dead_letters.c.id)
            )
            return [DeadLetter.model_validate_json(body) for body in bodies.scalars()]

    def remove(self, ids: Sequence[str]) -> None:
        with self._database.writing() as connection:
            for letter_id in ids:
                connection.execute(delete(dead_letters).where(dead_letters.c.id == letter_id))
