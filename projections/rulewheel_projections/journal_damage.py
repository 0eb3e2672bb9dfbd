"""Finding the journal's rows that something else has changed or removed, and putting them back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import delete, insert, select, update

from rulewheel.errors import BadInputError
from rulewheel.events.decisions import Decided
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN
from rulewheel.events.identity import key_of, sender_of
from rulewheel.events.wire import decode
from rulewheel_projections.sql.journal import body_of, is_sealed, seal_of, sealed_body
from rulewheel_projections.sql.outbox import enqueue_kept
from rulewheel_projections.sql.schema import journal
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.store import ProjectWriter


@dataclass(frozen=True)
class Damage:
    """`key` is None for a step that only its gap shows. `original` is what Kafka has."""

    project: str
    fault: Literal["missing", "stale", "unpublished"]
    topic: str
    key: str | None
    step: int | None = None
    original: Event[Payload] | None = None


def damage_within(state: Project) -> Iterator[Damage]:
    """What the journal shows by itself: a broken seal, or a step that lacks what it follows."""
    last, inputs = 0, set[tuple[str, str]]()

    def gap(until: int) -> Iterator[Damage]:
        return (
            Damage(state.name, "missing", Topic.DECISIONS, None, n) for n in range(last + 1, until)
        )

    for row in state.journal.rows():
        step = _read(body_of(row)) if row.sequence else None
        cause = step.data.cause if step and isinstance(step.data, Decided) else None
        if not is_sealed(row) or (row.sequence and step is None):
            yield Damage(state.name, "stale", row.topic, row.event_id, row.sequence)
        elif cause and (cause.topic, cause.id) not in inputs:
            yield Damage(state.name, "missing", cause.topic, cause.id)
        if row.sequence:
            yield from gap(row.sequence)
            last = max(last, row.sequence)
        elif row.topic != Topic.VERDICTS:
            inputs.add((row.topic, row.event_id))
    yield from gap(state.steps.last() + 1)


def damage_against(
    state: Project, originals: Sequence[Event[Payload]], exact: bool
) -> Iterator[Damage]:
    """Unless `exact`, a sealed row may differ: a record is redacted before it is stored."""
    wanted = journal.c.event_id.in_({key for one in originals for key in (key_of(one), one.id)})
    query = select(journal).where(
        journal.c.project == state.name, journal.c.topic.in_(Topic), wanted
    )
    rows = {(row.topic, row.event_id): row for row in state.connection.execute(query)}
    for original in originals:
        topic, key = original.data.TOPIC, key_of(original)
        step = original.data.sequence if isinstance(original.data, Decided) else None
        if (row := rows.get((topic, key))) is None:
            other = (plain := rows.get((topic, original.id))) and _read(body_of(plain))
            if not (other and sender_of(other) is None):  # which stands for its id from anyone
                yield Damage(state.name, "missing", topic, key, step, original)
        elif not is_sealed(row) or (exact and not _stands_for(_read(body_of(row)), original)):
            yield Damage(state.name, "stale", topic, key, step, original)


def merged(found: Iterable[Damage]) -> list[Damage]:
    """One for each event. The last original stands, unless an earlier one was rewritten."""
    by_event: dict[object, Damage] = {}
    for one in found:
        name = one.project, one.step or (one.topic, one.key)
        kept = by_event.setdefault(name, one)
        if one.original and (one.original.source == REWRITTEN or not kept.original):
            by_event[name] = replace(one, fault=kept.fault)
    return list(by_event.values())


def put_back(writer: ProjectWriter, damage: Sequence[Damage]) -> None:
    """The project must then be folded again."""
    writer.hold_verdicts()
    writer.journal.replace([one.original for one in damage if one.original])
    if any(one.fault == "missing" and one.topic != Topic.VERDICTS for one in damage):
        _put_steps_in_order(writer)


def publish_again(writer: ProjectWriter, damage: Sequence[Damage]) -> None:
    for one in damage:
        its = journal.c.topic == one.topic, journal.c.event_id == one.key
        copies = [(Topic(r.topic), r.event_id, sealed_body(r)) for r in writer.journal.rows(*its)]
        enqueue_kept(writer.connection, writer.name, copies)


def accept(writer: ProjectWriter, damage: Sequence[Damage]) -> None:
    """Seal changed rows as they are. One that is no event any more raises BadInputError."""
    for one in damage:
        its = journal.c.topic == one.topic, journal.c.event_id == one.key
        for row in list(writer.journal.rows(*its)):
            decode(body_of(row))
            seal = seal_of(row.project, row.topic, row.event_id, body_of(row))
            writer.connection.execute(
                update(journal).filter_by(position=row.position).values(seal=seal)
            )


def _put_steps_in_order(writer: ProjectWriter) -> None:
    """Each step, after its cause, moves to the end in turn."""
    own = select(journal).filter_by(project=writer.name)
    steps = select(journal.c.position).filter_by(project=writer.name).where(journal.c.sequence > 0)
    for position in writer.connection.scalars(steps.order_by(journal.c.sequence)).all():
        rows = writer.connection.execute(own.filter_by(position=position)).mappings().all()
        step = decode(rows[0]["body"]).data
        if isinstance(step, Decided) and step.cause:
            cause = own.filter_by(topic=step.cause.topic.value, event_id=step.cause.id)
            rows = [*writer.connection.execute(cause).mappings(), *rows]
        for row in rows:
            writer.connection.execute(delete(journal).filter_by(position=row["position"]))
            writer.connection.execute(insert(journal), {k: row[k] for k in row if k != "position"})


def _stands_for(stored: Event[Payload] | None, original: Event[Payload]) -> bool:
    """What forgetting has rewritten is newer than anything that it differs from."""
    return stored is not None and (stored == original or stored.source == REWRITTEN)


def _read(body: str) -> Event[Payload] | None:
    try:
        return decode(body)
    except BadInputError:
        return None
