"""An event's identity is its source and its id. These are the keys that it is stored under."""

from dataclasses import replace

from rulewheel.events.envelope import Event, P, Payload, Topic
from rulewheel.events.forget import REWRITTEN
from rulewheel.ids import content_id

_OWN = "rulewheel"
# No id holds it, and it sorts before all that one can hold.
SEPARATOR = "\x1f"
_ID_CHARS_KEPT = 240


def sender_of(event: Event[Payload]) -> str | None:
    """None where a rewritten event does not say, and so stands for its id from anyone.

    Rulewheel's own ways in are one sender: a prompt may come by a hook and by its transcript.
    """
    source = event.sent_by if event.source == REWRITTEN else event.source
    return _OWN if source and source.startswith(f"{_OWN}/") else source


def is_own(event: Event[Payload]) -> bool:
    return sender_of(event) in (_OWN, None)


def key_of(event: Event[Payload]) -> str:
    """Reports commute, so theirs holds the sender. Other events are told apart by `renamed`."""
    if event.data.TOPIC is not Topic.VERDICTS or is_own(event):
        return event.id
    return f"{event.id}{SEPARATOR}{content_id(sender_of(event))}"


def sent_id(key: str) -> str:
    return key.partition(SEPARATOR)[0]


def renamed(event: Event[P]) -> Event[P]:
    """For a correction or a command whose id another sender has used: people name them by id."""
    suffix = content_id(sender_of(event), event.id)[:12]
    return replace(event, id=f"{event.id[:_ID_CHARS_KEPT]}@{suffix}")
