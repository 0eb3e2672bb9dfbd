"""A diff or a commit as actions: what was done to each file, and the commit of them."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from rulewheel.actions.action import Action, Sides

TREE = "/project"
_WORDED_BY_GIT = re.compile(
    r"""(?:fixup|squash|amend)! |(?:Revert|Reapply) ".*"$"""
    r"|Merge (?:branch|branches|commit|tag|remote-tracking branch) '|Merge pull request #",
    re.MULTILINE,
)


class TouchedFile(NamedTuple):
    """`path` is from the repository's top. A move is a deletion and a creation.

    `sides` is called only if a rule asks for the text, and then perhaps often.
    """

    path: str
    how: Literal["created", "changed", "deleted"]
    sides: Callable[[], Sides] | None = None


def actions_of_change(
    files: Sequence[TouchedFile],
    message: str | None = None,
    branch: str | None = None,
    tree: str = TREE,
) -> list[Action]:
    """A write or a deletion for each file, and last their commit. None is what is not known.

    A message that git worded counts as not known. Deleted files are not among the commit's paths,
    since that is how a file that should never have been committed is taken out.
    """
    texts = {"on_branch": branch} if branch else {}
    actions = [
        Action("delete", tree, file.path, texts=texts)
        if file.how == "deleted"
        else Action(
            "write", tree, file.path, creates=file.how == "created", texts=texts, sides=file.sides
        )
        for file in files
    ]
    kept = [file.path for file in files if file.how != "deleted"]
    if message is not None and not _WORDED_BY_GIT.match(message):
        texts = texts | {"message": message.strip()}
    return [*actions, Action("commit", tree, texts=texts, paths=lambda: kept)]
