"""The purges that Kafka's topics are owed. Each is recorded with the change that needs it."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from rulewheel.events.envelope import Topic
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import purges

# Handled input waits for the next deletion, and a purge may then take as long again.
PROMISED = timedelta(minutes=10)
BETWEEN_DELETIONS = _ALLOWED = PROMISED / 2
# Compaction rewrites a whole topic, so what nobody is waiting for is gathered first.
_UNHURRIED = timedelta(hours=1)


class Purge(NamedTuple):
    position: int
    topic: Topic
    due_at: datetime
    begun: bool


def request(connection: Connection, topics: Iterable[Topic], wait: timedelta = _UNHURRIED) -> None:
    due = datetime.now(UTC) + wait
    if rows := [{"topic": topic.value, "due_at": due, "begun": False} for topic in set(topics)]:
        connection.execute(insert(purges), rows)


def hasten(connection: Connection) -> None:
    """All that is owed falls due now."""
    now = datetime.now(UTC)
    connection.execute(update(purges).where(purges.c.due_at > now).values(due_at=now))


def owed(database: Database) -> list[Purge]:
    rows = database.read(select(purges))
    return [Purge(row.position, Topic(row.topic), row.due_at, row.begun) for row in rows]


def begin(database: Database, some: Collection[Purge]) -> None:
    its = purges.c.position.in_([one.position for one in some])
    database.write(update(purges).where(its).values(begun=True))


def finish(database: Database, some: Collection[Purge]) -> None:
    database.write(delete(purges).where(purges.c.position.in_([one.position for one in some])))


def overdue_seconds(database: Database) -> float:
    """By how much the oldest has passed the time that it is allowed."""
    due: datetime | None = database.read(select(func.min(purges.c.due_at)))[0][0]
    return max(0, (datetime.now(UTC) - due - _ALLOWED).total_seconds()) if due else 0
