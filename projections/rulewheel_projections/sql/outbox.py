"""The outbox: what is committed with the state, and published to Kafka afterwards."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, func, insert, select

from rulewheel.batches import batches
from rulewheel.events.envelope import Topic
from rulewheel.kafka.producer import Message
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.journal import Journal, projects_in
from rulewheel_projections.sql.schema import outbox

_AT_ONCE = 200


def enqueue(connection: Connection, topic: Topic, bodies: Sequence[tuple[str, str]]) -> None:
    """`bodies` pairs each event with its project."""
    common = {"topic": topic.value, "recorded_at": datetime.now(UTC)}
    if rows := [common | {"project": project, "body": body} for project, body in bodies]:
        connection.execute(insert(outbox), rows)


def enqueue_journal(connection: Connection) -> None:
    """All of it, for a database that had a life before Kafka."""
    for project in projects_in(connection):
        for bodies in batches(Journal(connection, project).bodies(), _AT_ONCE):
            enqueue(connection, Topic.DECISIONS, [(project, body) for body in bodies])


def relay(database: Database, send: Callable[[Sequence[Message]], object]) -> int:
    """Publish the oldest rows, one process at a time. A row goes only after it is confirmed."""
    with database.turn("outbox", wait=False) as mine:
        if not mine:
            return 0
        if rows := database.read(select(outbox).order_by(outbox.c.position).limit(_AT_ONCE)):
            send([Message(Topic(row.topic), row.project, row.body.encode()) for row in rows])
            sent = outbox.c.position.in_([row.position for row in rows])
            database.write(delete(outbox).where(sent))
        return len(rows)


def backlog(database: Database) -> tuple[int, datetime | None]:
    """How many rows wait, and since when."""
    query = select(func.count(outbox.c.position), func.min(outbox.c.recorded_at))
    count, since = database.read(query)[0]
    return count, since
