"""The edits of a correction, whatever its form."""

from rulewheel.domain.corrections import Content, DiffPair, Directive, FileChange
from rulewheel.domain.edits import Edit
from rulewheel.learning.splitting.diff_pairs import files_of
from rulewheel.learning.splitting.file_edits import file_edits
from rulewheel.learning.splitting.lesson_edits import unread_edit
from rulewheel.learning.splitting.spoken_edits import spoken_edits
from rulewheel.limits import MAX_EDITS_PER_CORRECTION


def changed_files(content: Content) -> list[FileChange]:
    if isinstance(content, FileChange):
        return [content]
    return files_of(content) if isinstance(content, DiffPair) else []


def split(content: Content, last_command: str | None = None) -> list[Edit]:
    """The same change made in ten places is one edit."""
    if isinstance(content, Directive):
        return [unread_edit(content.text)]
    if not isinstance(content, FileChange | DiffPair):
        return spoken_edits(content, last_command)
    distinct: dict[str, Edit] = {}
    for file in changed_files(content):
        for edit in file_edits(file):
            distinct.setdefault(edit.signature, edit)
            if len(distinct) == MAX_EDITS_PER_CORRECTION:
                return list(distinct.values())
    return list(distinct.values())
