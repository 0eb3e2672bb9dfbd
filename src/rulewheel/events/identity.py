"""An event's identity is its source and its id. These are the keys that it is stored under."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rulewheel.events.envelope import Event, P, Payload, Topic
from rulewheel.events.forget import REWRITTEN
from rulewheel.ids import content_id

_OWN = "rulewheel"
# No id holds it, and it sorts before all that one can hold.
SEPARATOR = "\x1f"
_ID_CHARS_KEPT = 240
_mark_of = lru_cache(maxsize=1024)(content_id)


class Identity(NamedTuple):
    """As the sender knows it."""

    source: str
    id: str

    @property
    def sender(self) -> str:
        return _sender(self.source)

    @property
    def mark(self) -> str:
        return content_id(self.sender, self.id)

    @property
    def report_key(self) -> str:
        return self.id if self.sender == _OWN else f"{self.id}{SEPARATOR}{_mark_of(self.sender)}"

    @property
    def second_id(self) -> str:
        """Where another sender has used the id."""
        return f"{self.id[:_ID_CHARS_KEPT]}@{self.mark[:12]}"


def sender_of(event: Event[Payload]) -> str | None:
    """None where a rewritten event does not say, and so stands for its id from anyone.

    Rulewheel's own ways in are one sender: a prompt may come by a hook and by its transcript.
    """
    source = event.sent_by if event.source == REWRITTEN else event.source
    return _sender(source) if source else None


def _sender(source: str) -> str:
    return _OWN if source.startswith(f"{_OWN}/") else source


def is_own(event: Event[Payload]) -> bool:
    return sender_of(event) in (_OWN, None)


def key_of(event: Event[Payload]) -> str:
    """Reports commute, so theirs holds the sender. Other events are told apart by `renamed`."""
    if event.data.TOPIC is not Topic.VERDICTS or (sender := sender_of(event) or _OWN) == _OWN:
        return event.id
    return Identity(sender, event.id).report_key


def sent_id(key: str) -> str:
    return key.partition(SEPARATOR)[0]


def renamed(event: Event[P]) -> Event[P]:
    """For a correction or a command whose id another sender has used: people name them by id."""
    return replace(event, id=Identity(sender_of(event) or _OWN, event.id).second_id)
