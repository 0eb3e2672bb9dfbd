"""How far a follower has come in each project's steps, which are numbered without gaps."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from sqlalchemy import CTE, delete, func, select

from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import followers, journal, projects
from rulewheel_projections.sql.statements import put_rows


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
        return [
            Lag(*row) for row in self._database.read(query.where(reached < projects.c.sequence))
        ]

    def reached(self, project: str) -> int:
        query = select(followers.c.sequence).filter_by(name=self.name, project=project)
        return next((int(row.sequence) for row in self._database.read(query)), 0)

    def positions(self) -> dict[str, int]:
        query = select(followers.c.project, followers.c.sequence).filter_by(name=self.name)
        return {row.project: row.sequence for row in self._database.read(query)}

    def reach(self, project: str, sequence: int) -> None:
        row = {"name": self.name, "project": project, "sequence": sequence}
        with self._database.writing() as connection:
            put_rows(connection, followers, ("name", "project"), row)

    def start_over(self) -> None:
        self._database.write(delete(followers).filter_by(name=self.name))

    def turn(self, project: str, wait: bool = True) -> AbstractContextManager[bool]:
        """One process at a time follows one project."""
        return self._database.turn(f"follower {self.name} {project}", wait)


def last_steps(database: Database) -> dict[str, int]:
    """Of every project, in one query."""
    names = _project_names()
    joined = names.outerjoin(projects, projects.c.project == names.c.name)
    query = select(names.c.name, func.coalesce(projects.c.sequence, 0)).select_from(joined)
    return {name: step for name, step in database.read(query) if name}


def last_positions(database: Database) -> dict[str, int]:
    """Of every project's journal, in one query. Verdicts move it too, which are no steps."""
    names = _project_names()
    last = select(func.max(journal.c.position)).where(journal.c.project == names.c.name)
    return {name: at for name, at in database.read(select(names, last.scalar_subquery())) if name}


def _project_names() -> CTE:
    """One look into the index for each, and then a null."""
    first = select(func.min(journal.c.project).label("name"))
    names = first.cte(recursive=True)
    following = first.where(journal.c.project > names.c.name).scalar_subquery()
    return names.union_all(select(following).where(names.c.name.is_not(None)))
