"""Telling a lesson from ordinary work that happens to repeat."""

from collections import Counter

from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.splitting.features import texts_of
from rulewheel.learning.splitting.tokens import Role


def why_not(lesson: Lesson, checked: bool) -> str | None:
    """Why no rule should come of these edits. Without a check to go by, more is asked of them."""
    counts = Counter(name for edit in lesson.edits for name in edit.features)
    shared = [name for name, count in counts.items() if count > len(lesson.edits) / 2]

    def changed(*roles: Role) -> list[str]:
        return [text for sign in "-+" for text in texts_of(shared, sign, *roles)]

    if not checked and not changed(Role.NAME, Role.KEYWORD):
        return "the edits have no name or keyword in common"
    return None
