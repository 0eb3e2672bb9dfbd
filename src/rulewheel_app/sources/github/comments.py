"""What reviewers say, and which of it may hold a lesson."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from rulewheel.syntax.embedded_code import is_notebook
from rulewheel.syntax.notebook_diffs import without_outputs
from rulewheel_app.repo.commit_authors import AuthorKind
from rulewheel_app.sources.github.api_shapes import Comment
from rulewheel_app.sources.github.timeline import writer_behind

# A fence may be longer than three marks, so that the code within can hold one.
_SUGGESTION = re.compile(
    r"^ {0,3}(?P<fence>(?P<mark>[`~])(?P=mark){2,}+) *suggestion\b[^\n]*\n"
    r".*?(?:^ {0,3}(?P=fence)(?P=mark)* *$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_NOT_SAID = re.compile(r"<!--.*?(?:-->|\Z)|^>[^\n]*|\A\s*(?:@[\w/-]+[ ,:]*)+", re.M | re.DOTALL)
_PLEASANTRY = re.compile(
    r"\b(?:lgtm|looks? (?:good|great|fine)(?: to me)?|(?:good|nice|great) (?:catch|work|job|idea"
    r"|call|point|find)|nice|great|neat|cool|awesome|perfect|love (?:it|this)|thanks?(?: you)?|thx"
    r"|ty|done|fixed|addressed|resolved|ack|ok(?:ay)?|agreed?|makes sense|ship it|will do|til"
    r"|very|much|so|really|this is|approved)\b|:\w+:|\+1",
    re.IGNORECASE,
)
_TEAM = frozenset({"OWNER", "MEMBER", "COLLABORATOR"})


@dataclass(frozen=True)
class ReviewNote:
    """A person's comment. `words` leave out its suggestion. `lines` count from 0, in `commit`."""

    key: str
    author: str
    at: datetime
    words: str
    suggests: bool
    by_team: bool
    path: str | None
    commit: str | None
    lines: range
    code: str

    @property
    def asks(self) -> bool:
        return self.words.endswith("?")


def notes_of(
    kind: str, comments: Sequence[Comment], marks: Sequence[str], private: bool
) -> list[ReviewNote]:
    """Without those of bots and agents, pleasantries, and replies that suggest no code.

    GitHub numbers each `kind` of comment by itself. It shows an organization's private members as
    strangers to most tokens, but a `private` repository has no strangers.
    """
    notes = []
    for comment in comments:
        user, body = comment.user, (comment.body or "").replace("\r\n", "\n")
        if not (user and comment.created_at) or writer_behind(user, marks) is not AuthorKind.PERSON:
            continue
        prose, suggestions = _SUGGESTION.subn("", body)
        words = _NOT_SAID.sub("", prose).strip()
        says_something = re.search(r"\w", _PLEASANTRY.sub("", words))
        if suggestions or (says_something and not comment.in_reply_to_id):
            lines, path = _lines(comment), comment.path or ""
            notes.append(
                ReviewNote(
                    key=f"{kind}-{comment.id}",
                    author=user.login,
                    at=comment.created_at,
                    words=words if says_something else "",
                    suggests=bool(suggestions),
                    by_team=private or comment.author_association in _TEAM,
                    path=comment.path,
                    commit=comment.original_commit_id,
                    # A notebook is compared by its code, whose lines have other numbers.
                    lines=range(0) if is_notebook(path) else lines,
                    code=_code(without_outputs(comment.diff_hunk, path), len(lines)),
                )
            )
    return notes


def _lines(comment: Comment) -> range:
    """As when it was written: `line` moves with later commits, or is null once outdated."""
    last = comment.original_line
    if last is None or comment.side == "LEFT" or comment.subject_type == "file":
        return range(0)
    return range(min(comment.original_start_line or last, last) - 1, last)


def _code(diff_hunk: str, count: int) -> str:
    """GitHub ends a comment's hunk at the line that it is on."""
    lines = [line[1:] for line in diff_hunk.splitlines() if line[:1] in ("+", " ")]
    return "\n".join(lines[-count:]) if count else ""
