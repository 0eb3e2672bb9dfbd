"""The way in: a project's state to read, or to change under its lock."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import select

from rulewheel.events.decisions import Cause, Decided, Decision
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import VerdictsRecorded
from rulewheel.ids import content_id
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.fold import fold
from rulewheel_projections.sql.schema import journal
from rulewheel_projections.sql.state.project import Project


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def projects(self) -> list[str]:
        with self.database.reading() as connection:
            return sorted(connection.execute(select(journal.c.project).distinct()).scalars())

    @contextmanager
    def reading(self, project: str) -> Iterator[Project]:
        with self.database.reading() as connection:
            yield Project(connection, project)

    @contextmanager
    def writing(self, project: str) -> Iterator["Writer"]:
        """The project's one writer. Its journal rows and state commit together."""
        with self.database.writing(f"project {project}") as connection:
            yield Writer(connection, project)

    def add_verdicts(self, project: str, events: Sequence[Event[VerdictsRecorded]]) -> int:
        """They commute, so they need no lock. Returns how many were new."""
        with self.database.writing() as connection:
            return len(Writer(connection, project).append(sorted(events, key=lambda e: e.id)))


class Writer(Project):
    def append(self, events: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        """Journal and apply those that are new, and return them."""
        added = self.journal.add(events)
        fold(self, added)
        return added

    def decide(
        self, decisions: Sequence[Decision], time: datetime, cause: Event[Payload] | None = None
    ) -> None:
        """Record the project's next step."""
        step = Decided(
            sequence=self.steps.last() + 1,
            cause=Cause(topic=cause.data.TOPIC, id=cause.id) if cause else None,
            decisions=tuple(decisions),
        )
        # A step with a cause has the same id wherever the cause was handled.
        step_id = content_id(
            step.cause.model_dump() if step.cause else step.model_dump(mode="json")
        )
        self.append([Event(step_id, self.name, time, step)])
