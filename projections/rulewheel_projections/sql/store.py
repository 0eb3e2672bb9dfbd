"""The way in: a project's state to read, or to change under its lock."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection

from rulewheel.events.decisions import Cause, Decided, Decision
from rulewheel.events.envelope import INPUTS, Event, Payload, Topic, kept_on
from rulewheel.events.identity import key_of
from rulewheel.events.verdicts import Report
from rulewheel.events.wire import decode, encode
from rulewheel.ids import content_id
from rulewheel_projections.sql import purges
from rulewheel_projections.sql.arrivals import new_among
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.fold import fold
from rulewheel_projections.sql.journal import projects_in
from rulewheel_projections.sql.outbox import enqueue, enqueue_kept
from rulewheel_projections.sql.state.project import Project


class Store:
    """With `publish`, what is journaled also goes to the outbox. `guard` may refuse a write."""

    def __init__(
        self, database: Database, publish: bool = False, guard: Callable[[], None] = lambda: None
    ) -> None:
        self.database = database
        self.publishes = publish
        self.guard = guard

    def projects(self) -> list[str]:
        with self.database.reading() as connection:
            return projects_in(connection)

    @contextmanager
    def reading(self, project: str) -> Iterator[Project]:
        with self.database.reading() as connection:
            yield Project(connection, project)

    @contextmanager
    def writing(self, project: str) -> Iterator["ProjectWriter"]:
        """The project's one writer. Its journal rows and state commit together."""
        self.guard()
        with self.database.writing(f"project {project}") as connection:
            yield ProjectWriter(connection, project, self.publishes)

    def add_verdicts(self, project: str, events: Sequence[Event[Report]]) -> list[Event[Payload]]:
        """They commute, so their writers need not take turns. Returns those that were new."""
        self.guard()
        with self.database.writing(f"verdicts {project}", shared=True) as connection:
            writer = ProjectWriter(connection, project, self.publishes)
            # In key order, so that no two writers deadlock.
            added = writer.append(sorted(events, key=key_of))
            fresh = set(map(id, added))
            new_among(writer.journal, [e for e in events if id(e) not in fresh])  # refuses a clash
            return added

    def being_written(self, projects: Iterable[str]) -> set[str]:
        """The others' journals will gain no row before their last. Postgres only."""
        locks = {f"{kind} {name}": name for name in projects for kind in ("project", "verdicts")}
        return {locks[lock] for lock in self.database.taken(locks)}


class ProjectWriter(Project):
    def __init__(self, connection: Connection, name: str, publish: bool) -> None:
        super().__init__(connection, name)
        self._publish = publish

    def append(self, events: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        """Journal and apply those that are new, and return them."""
        stored = self.journal.add(events)
        added = [event for event, _ in stored]
        fold(self, added)
        if self._publish:
            self._keep(stored)
            self._announce([e.data.sequence for e in added if isinstance(e.data, Decided)])
        return added

    def _announce(self, steps: Sequence[int]) -> None:
        """Only when a step is first recorded, so that no rebuild or restore repeats it."""
        bodies = self.feed.between(steps[0], steps[-1]) if steps else ()
        enqueue(self.connection, Topic.CHANGES, [(self.name, body) for body in bodies])

    def rewrite(self, events: Sequence[Event[Payload]]) -> None:
        """Put each in the place of the one with its id. The project must then be folded again."""
        self.journal.replace(events)
        if self._publish:
            self._keep([(event, encode(event).decode()) for event in events])
            purges.request(self.connection, (kept_on(event.data.TOPIC) for event in events))

    def purge_topics_now(self) -> None:
        """Of what has been rewritten, and of the input that it came from."""
        if self._publish:
            purges.request(self.connection, INPUTS)
            purges.hasten(self.connection)

    def _keep(self, stored: Sequence[tuple[Event[Payload], str]]) -> None:
        copies = ((event.data.TOPIC, key_of(event), body) for event, body in stored)
        enqueue_kept(self.connection, self.name, copies)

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
        # Read back first: a step that could not be would spoil every later rebuild.
        self.append([decode(encode(Event(step_id, self.name, time, step)))])
