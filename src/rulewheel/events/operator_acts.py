"""An operator's acts that are in no project's journal, and that a restore must not undo."""

from pydantic import Field

from rulewheel.domain.values import Name
from rulewheel.events.envelope import Payload, Topic

MOST_DISCARDED_AT_ONCE = 1000


class Housekeeping(Payload):
    """Applying one again changes nothing."""

    TOPIC = Topic.APPROVALS


class LettersDiscarded(Housekeeping):
    TYPE = "rulewheel.dead-letters.discarded"

    letter_ids: tuple[Name, ...] = Field(max_length=MOST_DISCARDED_AT_ONCE)


class TokenRevoked(Housekeeping):
    TYPE = "rulewheel.token.revoked"

    fingerprint: Name = Field(
        description="The start of its hash, since a name may be used again.", min_length=16
    )


class PurgeMark(Housekeeping):
    """It shows how far compaction has come on a kept topic. Pass over it."""

    TYPE = "rulewheel.purge-mark"
    TOPIC = Topic.DECISIONS
