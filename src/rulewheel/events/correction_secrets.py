"""Redacting what only a correction as a whole shows to be a secret."""

import re
from typing import TypeVar

from rulewheel.domain.corrections import Content, Correction, DiffPair, FileChange
from rulewheel.learning.splitting.edits import changed_files
from rulewheel.text.redaction import REDACTED, without_values
from rulewheel.text.redaction.moved_out import secrets_moved_out, without

C = TypeVar("C", bound=Correction)


def without_secrets_of(change: Content, words: Content) -> Content:
    """The words that came with a change may name what it took out of the code."""
    if isinstance(words, FileChange | DiffPair) or not (secrets := _moved_out(change)):
        return words
    names = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True)))
    said = words.model_dump(exclude={"form", "correction_type"})
    update = {name: re.sub(rf"(?<!\w)(?:{names})(?!\w)", REDACTED, said[name]) for name in said}
    return words.model_copy(update=update)


def _moved_out(content: Content) -> set[str]:
    files = changed_files(content)
    return {secret for file in files for secret in secrets_moved_out(file.before, file.after)}


def without_own_secrets(correction: C) -> C:
    """The values of a file for secrets, and those that the person took out of the code."""
    content = correction.content
    secrets = _moved_out(content)
    if isinstance(content, FileChange):
        path, sides = content.path, {"before": content.before, "after": content.after}
    elif isinstance(content, DiffPair):
        path, sides = "", content.model_dump(include={"original_diff", "corrected_diff"})
    else:
        return correction
    sides = {name: without_values(path, without(secrets, text)) for name, text in sides.items()}
    said = {"reacted_to": correction.reacted_to, "last_command": correction.last_command}
    update = {name: text and without(secrets, text) for name, text in said.items()}
    return correction.model_copy(update=update | {"content": content.model_copy(update=sides)})
