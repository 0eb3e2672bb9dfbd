"""How far a follower has come in each project's steps, which are numbered without gaps."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from sqlalchemy import delete, func, select

from rulewheel_projections.sql.database import Database, upsert
from rulewheel_projections.sql.schema import followers, projects


@dataclass(frozen=True)
class Lag:
    project: str
    reached: int
    last: int


class Follower:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self.name = name

    def behind(self) -> list[Lag]:
        own = (followers.c.name == self.name) & (followers.c.project == projects.c.project)
        reached = func.coalesce(followers.c.sequence, 0)
        query = select(projects.c.project, reached, projects.c.sequence).outerjoin(followers, own)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(reached < projects.c.sequence))
            return [Lag(*row) for row in rows]

    def reached(self, project: str) -> int:
        query = select(followers.c.sequence).filter_by(name=self.name, project=project)
        with self._database.reading() as connection:
            return int(connection.execute(query).scalar() or 0)

    def reach(self, project: str, sequence: int) -> None:
        with self._database.writing() as connection:
            insert = upsert(connection, followers).values(
                name=self.name, project=project, sequence=sequence
            )
            keys = list(followers.primary_key)
            connection.execute(
                insert.on_conflict_do_update(index_elements=keys, set_={"sequence": sequence})
            )

    def start_over(self) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(followers).filter_by(name=self.name))

    def turn(self, project: str, wait: bool = True) -> AbstractContextManager[bool]:
        """One process at a time follows one project."""
        return self._database.turn(f"follower {self.name} {project}", wait)
