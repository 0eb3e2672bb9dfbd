"""The project that keeps a person's own rules, and what the ids of its rules start with."""

PERSONAL_PROJECT = "(personal)"
PERSONAL_MARK = "me-"
