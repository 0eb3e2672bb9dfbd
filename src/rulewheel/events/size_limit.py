"""The limit on an event's size. It counts what a sender has to write, not what Rulewheel adds."""

from contextlib import suppress
from math import ceil

from pydantic_core import to_json

from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.wire import decode, encode
from rulewheel.limits import MAX_EVENT_BYTES

# With every default spelled out, it must still fit a topic with Kafka's usual limit.
_MOST_STORED_BYTES = 960 * 1024


def size_of(event: Event[Payload]) -> int:
    """Exact only where it matters, which is near the limit."""
    size = len(encode(event))
    if not MAX_EVENT_BYTES < size <= _MOST_STORED_BYTES:
        return size
    data = event.data.model_dump(mode="json", exclude_defaults=True)
    named = {"id": event.id, "source": event.source, "type": event.data.TYPE, "time": event.time}
    return len(to_json(named | {"specversion": "1.0", "data": data}))


def check_size(size: int) -> None:
    if size > MAX_EVENT_BYTES:
        raise _too_large(size)


def decode_within_limit(record: bytes) -> Event[Payload]:
    """Only a record that Rulewheel has spelled out may be longer. Raises BadInputError."""
    if len(record) <= MAX_EVENT_BYTES:
        return decode(record)
    with suppress(BadInputError):
        if len(record) <= _MOST_STORED_BYTES and encode(event := decode(record)) == record:
            check_size(size_of(event))
            return event
    raise _too_large(len(record))


def _too_large(size: int) -> BadInputError:
    return BadInputError(
        f"the event takes {ceil(size / 1024):,} KiB; the limit is {MAX_EVENT_BYTES // 1024} KiB"
    )
