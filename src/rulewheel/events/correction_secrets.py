"""Redacting what only a correction as a whole shows to be a secret."""

from typing import TypeVar

from rulewheel.corrections import Correction, DiffPair, FileChange
from rulewheel.learning.splitting.edits import changed_files
from rulewheel.redaction import without_values
from rulewheel.redaction.moved_out import secrets_moved_out, without

C = TypeVar("C", bound=Correction)


def without_own_secrets(correction: C) -> C:
    """The values of a file for secrets, and those that the person took out of the code."""
    content = correction.content
    files = changed_files(content)
    secrets = {secret for file in files for secret in secrets_moved_out(file.before, file.after)}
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
