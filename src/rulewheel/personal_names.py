"""The project that keeps a person's own rules, and what the ids of its rules start with."""

PERSONAL_PROJECT = "(personal)"
PERSONAL_MARK = "me-"
BECAME_PERSONAL = "It became personal rule "


def personal_rule_in(reason: str | None) -> str | None:
    """Its id, if that is why a project's proposal was closed."""
    is_so = reason and reason.startswith(BECAME_PERSONAL + PERSONAL_MARK)
    return reason.removeprefix(BECAME_PERSONAL).rstrip(".") if reason and is_so else None
