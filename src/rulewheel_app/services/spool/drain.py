"""Emptying a spool into a journal. A kill loses nothing."""

import time
from dataclasses import dataclass
from typing import Self

from rulewheel.batches import batches
from rulewheel.errors import cause_of
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.wire import encode
from rulewheel.text.redaction import redact
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import remove, write_json
from rulewheel_app.local.spool import spooled
from rulewheel_app.services.personal.records import keep_personal
from rulewheel_app.services.spool.hook_health import LAST_DRAIN
from rulewheel_app.services.spool.spooled_events import SpoolReader, note_damage
from rulewheel_app.services.spool.targets import SpoolTarget

_FILES_AT_ONCE = 200


def empty_spool(reader: SpoolReader, journal: SpoolTarget) -> int:
    """Returns the number of events sent. A file goes only once they are durable."""
    sent, files = 0, spooled(reader.place)
    for batch in batches(files, _FILES_AT_ONCE):
        read = [each for file in batch for each in reader.read(file)]
        letters = [each for each in read if isinstance(each, DeadLetter)]
        events: list[Event[Payload]] = [each for each in read if isinstance(each, Event)]
        count, events = len(events), keep_personal(reader.place.home, reader.author, events)
        refused = journal.send(events) if events else {}
        for event in (event for event in events if event.id in refused):
            origin, text = f"spool: event {event.id}", encode(event).decode()
            letters.append(reader.letter(origin, refused[event.id], text))
        if letters:
            journal.set_aside(letters)
        for letter in letters:
            note_damage(reader.place, letter)
        for file in batch:
            remove(file)
        sent += count - len(refused)
    return sent


@dataclass
class DrainAttempt:
    """Notes how a drain ended, for `doctor`."""

    place: Place

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        cause = redact(cause_of(error)) if isinstance(error, Exception) else None
        write_json(self.place.file(LAST_DRAIN), {"time": time.time(), "error": cause})
