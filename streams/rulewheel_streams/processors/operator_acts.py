"""Applying an operator's discards and revocations."""

from collections.abc import Iterable

from rulewheel.events.envelope import Event, Payload
from rulewheel.events.operator_acts import LettersDiscarded, TokenRevoked
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.tokens import Tokens


def keep_house(database: Database, events: Iterable[Event[Payload]]) -> None:
    """Other events are passed over."""
    for event in events:
        if isinstance(event.data, LettersDiscarded):
            DeadLetters(database).remove(event.data.letter_ids)
        elif isinstance(event.data, TokenRevoked):
            Tokens(database).revoke(event.data.fingerprint, event.time)
