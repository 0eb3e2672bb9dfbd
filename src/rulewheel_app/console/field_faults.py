"""Which field of a form a refusal is about."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rulewheel.errors import BadInputError, WrongCallError

_LABELS = {
    "statement": "the statement",
    "rationale": "the rationale",
    "modality": "the modality",
    "severity": "the severity",
    "scope": "the scope",
    "check": "the check",
    "reason": "the reason",
    "text": "the sentence",
    "path": "the file's name",
    "before": "the code before",
    "after": "the code after",
    "original_diff": "the agent's diff",
    "corrected_diff": "the corrected diff",
}
_NAMED = re.compile(
    rf"(?:\w+\.)*?({'|'.join(_LABELS)})(?:\.\d+)?(?::|(?= is not a diff)) (.*)", re.DOTALL
)
_IN_A_SENTENCE = re.compile(r"the (statement|scope|check|reason)\b")
_PREDICATE = re.compile(r"(?:must|is|has|holds|may)\b")


class FieldError(WrongCallError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def about(field: str) -> Iterator[None]:
    """Bad input within it is shown beside that field."""
    try:
        yield
    except (BadInputError, WrongCallError) as error:
        raise FieldError(field, str(error)) from error


def field_and_words(error: Exception, message: str) -> tuple[str, str]:
    """A service names the field first, as in `reason: must not be empty`. It may name none."""
    if named := _NAMED.fullmatch(message):
        field, cause = named.groups()
        return field, f"{_LABELS[field]}{' ' if _PREDICATE.match(cause) else ': '}{cause}"
    if isinstance(error, FieldError):
        return error.field, message
    found = _IN_A_SENTENCE.match(message)
    return found[1] if found else "", message
