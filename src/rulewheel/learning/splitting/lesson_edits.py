"""The edits that stand for a lesson, and for words that nobody has read yet."""

from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import RuleContent
from rulewheel.ids import content_id
from rulewheel.learning.splitting.spoken_edits import excerpt_of


def lesson_edit(
    quote: str, taught: RuleContent, lasting: bool = True, reader: str | None = None
) -> Edit:
    """Lessons that are the same to the letter have one signature, and so one cluster."""
    check = taught.check
    what = repr(check) if check.runs else " ".join(taught.statement.lower().split())
    signature = content_id("lesson", what, taught.scope)
    return Edit(
        form="lesson",
        family="lesson",
        signature=signature,
        features={f"+lesson:{signature}": 1.0},
        gist=excerpt_of(quote),
        wrong="",
        right=excerpt_of(quote),
        standing=lasting,
        taught=taught,
        reader=reader,
    )


def unread_edit(text: str) -> Edit:
    """It is never proposed."""
    signature = content_id("unread", text)
    return Edit(
        form="unread",
        family="unread",
        signature=signature,
        features={f"+text:{signature}": 1.0},
        gist=excerpt_of(text),
        wrong="",
        right=excerpt_of(text),
    )
