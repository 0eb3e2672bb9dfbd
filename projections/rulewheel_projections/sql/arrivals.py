"""Telling a new event from one that has come before."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Generic, Literal, NamedTuple

from sqlalchemy import select

from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event, P, Payload, Topic
from rulewheel.events.forget import REWRITTEN
from rulewheel.events.identity import Identity, is_own, key_of, renamed, sender_of
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.text.redaction.masks import is_masked_copy
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.journal import Journal
from rulewheel_projections.sql.schema import journal as rows

# Both give a prompt one id, but each tells in its own way what the prompt reacted to.
_OF_PROMPTS = ("rulewheel/prompt", "rulewheel/transcript")
_CLIENT = "rulewheel/client"
CLASH = re.compile(r"a different \w+ already has the id ")

Kind = Literal["new", "repeat", "forgotten", "clash"]


class Arrival(NamedTuple, Generic[P]):
    """`event` has the id that it is stored under. A clash is other content under one identity."""

    event: Event[P]
    kind: Kind

    @property
    def refusal(self) -> str:
        noun = "correction" if isinstance(self.event.data, CorrectionCaptured) else "event"
        return f"a different {noun} already has the id {self.event.id}"


def arrivals(
    journal: Journal, events: Sequence[Event[P]], waiting: Iterable[Event[P]] = ()
) -> list[Arrival[P]]:
    """Of one topic's events, in order, as if those that are `waiting` had come first."""
    if not events:
        return []
    every, topic = [*waiting, *events], events[0].data.TOPIC
    held = journal.find(topic, [key_of(event) for event in every])
    found = []
    for sent in every:
        event, first = sent, held.get(key_of(sent))
        if first and sender_of(first) not in (None, sender_of(sent)):
            event = renamed(sent)
            first = held.get(event.id) or journal.find(topic, [event.id]).get(event.id)
        held[key_of(event)] = first or event
        found.append(Arrival(event, _kind(first, event)))
    return found[-len(events) :]


def new_among(journal: Journal, events: Sequence[Event[P]]) -> list[Event[P] | None]:
    """Each as it is to be stored, or None if it has come before. A clash raises BadInputError."""
    found = arrivals(journal, events)
    if clash := next((one for one in found if one.kind == "clash"), None):
        raise BadInputError(clash.refusal)
    return [one.event if one.kind == "new" else None for one in found]


def stored_as(journal: Journal, topic: Topic, sent: Identity) -> Event[Payload] | None:
    held = journal.find(topic, _keys(sent))
    own = (held[key] for key in _keys(sent) if key in held)
    return next((one for one in own if sender_of(one) in (None, sent.sender)), None)


def projects_holding(
    database: Database, projects: Sequence[str], topics: Sequence[Topic], sent: Identity
) -> list[tuple[str, Topic]]:
    """Where `stored_as` may find it."""
    places = rows.c.project.in_(projects), rows.c.topic.in_([topic.value for topic in topics])
    query = select(rows.c.project, rows.c.topic).where(*places, rows.c.event_id.in_(_keys(sent)))
    return sorted({(project, Topic(topic)) for project, topic in database.read(query)})


def _keys(sent: Identity) -> list[str]:
    return [sent.report_key, sent.second_id, sent.id]


def _kind(first: Event[Payload] | None, event: Event[Payload]) -> Kind:
    if first is None:
        return "new"
    if first.source == REWRITTEN:
        return "forgotten"
    if _content(first) == _content(event) or not _id_names_content(event):
        return "repeat"
    # Imported late: it loads the parsers, which a command that only reads has no use for.
    from rulewheel.events.admission import admit

    # The first may have been stored when other things were redacted.
    stored, sent = [_content(first)], _content(event)
    with suppress(BadInputError):
        stored.append(_content(admit(first)))
    is_same = any(is_masked_copy(one, sent) or is_masked_copy(sent, one) for one in stored)
    return "repeat" if is_same else "clash"


def _id_names_content(event: Event[Payload]) -> bool:
    if isinstance(event.data, CorrectionCaptured):
        return event.source not in _OF_PROMPTS
    return event.source == _CLIENT or not is_own(event)


def _content(event: Event[Payload]) -> object:
    data = event.data
    return (
        data.substance if isinstance(data, CorrectionCaptured) else (data.TYPE, data.model_dump())
    )
