"""A file as both an evaluated diff and a pull request hold it, so that the two can be compared."""

from rulewheel.syntax.embedded_code import is_notebook, python_of
from rulewheel.text.decode import decode
from rulewheel.text.redaction import redact
from rulewheel_app.hooks.readable_files import is_secret
from rulewheel_app.sources.history.files import skip_by_path, skip_by_text
from rulewheel_app.sources.history.git_attributes import Declared
from rulewheel_app.sources.history.hunks import split_lines

_UNDECLARED = Declared(frozenset(), ())


def may_be_code(path: str) -> bool:
    return not (is_secret(path) or skip_by_path(path, _UNDECLARED))


def code_lines(path: str, data: bytes) -> list[str] | None:
    """Redacted, and each ends in a line feed. None if it is not code that somebody wrote."""
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    if text and skip_by_text(path, text):
        return None
    text = python_of(path, text) if is_notebook(path) else text  # its outputs are data
    return split_lines(redact(text if text.endswith("\n") or not text else f"{text}\n"))
