"""Applying an operator's discards and revocations."""

from collections.abc import Iterable

from rulewheel.events.envelope import Event, Payload
from rulewheel.events.operator_acts import LettersDiscarded, TokenRevoked
from rulewheel.events.wire import encode
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.outbox import enqueue_kept
from rulewheel_projections.sql.store import Store
from rulewheel_projections.sql.tokens import Tokens


def keep_house(store: Store, events: Iterable[Event[Payload]]) -> None:
    """Other events are passed over."""
    for event in events:
        if isinstance(event.data, LettersDiscarded):
            DeadLetters(store.database, store.publishes).remove(event.data.letter_ids)
        elif isinstance(event.data, TokenRevoked):
            Tokens(store.database).revoke(event.data.fingerprint, event.time)
            if store.publishes:  # no journal has it, and its input will be deleted
                copy = event.data.TOPIC, event.data.fingerprint, encode(event).decode()
                with store.database.writing() as connection:
                    enqueue_kept(connection, event.project, [copy])
