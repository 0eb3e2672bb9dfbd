"""A judgement: that a finding was true or false, and how that came to be known."""

from enum import StrEnum


class Audience(StrEnum):
    """Who was shown a verdict's findings."""

    PERSON = "person"
    AGENT = "agent"
    NOBODY = "nobody"


class Basis(StrEnum):
    """What was seen to happen to a finding. Not all of these judge it."""

    OBEYED = "obeyed"
    FIXED = "fixed"
    KEPT = "kept"
    SUPPRESSED = "suppressed"
    UNDONE = "undone"
    ACCEPTED = "accepted"
    OVERRIDDEN = "overridden"
    PERSON = "person"
    SHOWN = "shown"
    SHOWN_UNCOMMITTED = "shown_uncommitted"
    SUPPRESSED_BY_AGENT = "suppressed_by_agent"
    CHALLENGED = "challenged"


# Whether the finding was true. A person's word says so itself, and the rest judge nothing.
INFERRED = {
    Basis.FIXED: True,
    Basis.KEPT: True,
    Basis.SUPPRESSED: False,
    Basis.UNDONE: False,
    Basis.ACCEPTED: False,
    Basis.OVERRIDDEN: False,
}


class Judged(StrEnum):
    """A challenged finding waits for a person, whatever has been inferred of it."""

    OPEN = "open"
    TRUE = "true"
    FALSE = "false"
    CHALLENGED = "challenged"
