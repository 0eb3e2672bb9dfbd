"""Screening what arrives. What an earlier release took in is taken again."""

from datetime import datetime

from rulewheel.errors import BadInputError
from rulewheel.events import screening
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.identity import key_of
from rulewheel_projections.sql.store import Store


def screen(store: Store, event: Event[Payload], now: datetime) -> None:
    """Raises BadInputError. The store is asked only about an event that would be refused."""
    screen_name(store, event.project)
    try:
        screening.require_plausible_time(event.time, event.time if event.simulated else now)
    except BadInputError:
        with store.reading(event.project) as state:
            if not state.journal.known(event.data.TOPIC, [key_of(event)]):
                raise


def screen_name(store: Store, project: str) -> None:
    """One that has a journal stays usable, so that it can be exported and forgotten."""
    try:
        screening.require_plain_name(project)
    except BadInputError:
        if project not in store.projects():
            raise


def owner_of(store: Store, named: str | None) -> str | None:
    """The project of a dead letter. One that was refused for its spaces is found without them."""
    if named is None or named == named.strip() or named in store.projects():
        return named
    return named.strip() or None
