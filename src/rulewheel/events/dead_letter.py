"""A dead letter: something that could not be used, set aside with the reason."""

import re
from datetime import datetime
from operator import not_

from pydantic import Field

from rulewheel.domain.values import Moment
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.ids import content_id
from rulewheel.text.redaction import redact, redact_record
from rulewheel.text.redaction.unread_records import without_any_value

_EXCERPT_CHARS = 400
# More is redacted than is kept, so that the cut cannot leave half a secret.
_REDACTED_CHARS = 4096


class DeadLetter(Payload):
    TYPE = "rulewheel.dead-letter"
    TOPIC = Topic.DEAD_LETTERS

    id: str
    project: str | None = Field(description="None where the record does not say.")
    origin: str = Field(description="A file and a line, or a topic and an offset.")
    reason: str
    excerpt: str
    event: str | None = Field(description="The redacted event, where it can be tried again.")
    set_aside_at: Moment
    sent_as: str | None = Field(
        None, exclude_if=not_, description="A hash of the source and the id, for its receipt."
    )

    @property
    def topic(self) -> Topic | None:
        """The one that its record is on. None for a row of a file."""
        return next((topic for topic in Topic if self.origin.startswith(f"{topic}[")), None)

    def as_event(self) -> Event["DeadLetter"]:
        return Event(self.id, self.project or "unknown", self.set_aside_at, self)


def dead_letter(
    project: str | None,
    origin: str,
    reason: str,
    text: str,
    now: datetime,
    event: str | None = None,
) -> DeadLetter:
    origin, reason = _storable(origin), _storable(redact_record(reason))[:_EXCERPT_CHARS]
    # Redacted first, since a value that is hidden may be what gives the next one away.
    shape = without_any_value(redact(text[:_REDACTED_CHARS]))
    excerpt = _storable(redact_record(shape))[:_EXCERPT_CHARS]
    return DeadLetter(
        id=content_id(project, origin, excerpt),
        project=project,
        origin=origin,
        reason=reason,
        excerpt=excerpt,
        event=event,
        set_aside_at=now,
    )


def _storable(text: str) -> str:
    return re.sub(r"[\x00\ud800-\udfff]", "\ufffd", text)
