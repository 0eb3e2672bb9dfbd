"""The edits of a correction, whatever its form."""

from rulewheel.domain.corrections import (
    Content,
    Correction,
    DiffPair,
    Directive,
    FileChange,
    Preference,
    Remark,
)
from rulewheel.domain.edits import Edit
from rulewheel.learning.splitting.diff_pairs import files_of
from rulewheel.learning.splitting.embedded_changes import code_changes
from rulewheel.learning.splitting.file_edits import file_edits
from rulewheel.learning.splitting.lesson_edits import unread_edit
from rulewheel.learning.splitting.spoken_edits import spoken_edits
from rulewheel.limits import MAX_EDITS_PER_CORRECTION

# Each edit may get a draft of its own, which reads its whole file.
_MOST_CHARS_TO_DRAFT_FROM = MAX_EDITS_PER_CORRECTION * 40_000
# A person who uses one of these has said that it is a rule.
SAID_OUTRIGHT = ("rulewheel/correct", "rulewheel/console", "rulewheel/mcp")


def changed_files(content: Content) -> list[FileChange]:
    if isinstance(content, FileChange):
        return code_changes(content)
    files = files_of(content) if isinstance(content, DiffPair) else []
    return [change for file in files for change in code_changes(file)]


def edits_of(correction: Correction, source: str) -> list[Edit]:
    content = correction.content
    if correction.tentative and isinstance(content, Remark):
        return [unread_edit(content.text)]
    return split(content, correction.last_command, outright=source in SAID_OUTRIGHT)


def split(content: Content, last_command: str | None = None, outright: bool = False) -> list[Edit]:
    """The same change made in ten places is one edit."""
    if isinstance(content, Directive | Remark):
        # Imported late: reading words drafts a rule, and drafting needs this module.
        from rulewheel.learning.splitting.plain_edits import directive_edits, remark_edits

        if isinstance(content, Directive):
            return directive_edits(content)
        return remark_edits(content, last_command, outright)
    if isinstance(content, Preference):
        return spoken_edits(content)
    distinct: dict[str, Edit] = {}
    room = _MOST_CHARS_TO_DRAFT_FROM
    for file in changed_files(content):
        for edit in file_edits(file):
            if distinct.setdefault(edit.signature, edit) is edit:
                room -= len(file.before)
            if len(distinct) == MAX_EDITS_PER_CORRECTION or room <= 0:
                return list(distinct.values())
    return list(distinct.values())
