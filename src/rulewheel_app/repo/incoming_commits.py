"""The commits whose work git is bringing in: by a merge, a squash, a pick, a revert or a rebase."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.git import GitRefusedError, git_line, resolve_commit

_ID = "[0-9a-f]{40,64}"
_MOST_SQUASHED = 500


class Incoming(NamedTuple):
    """What comes in is the change from `start`, if there is one, to `end`."""

    start: str | None
    end: str


def incoming_changes(root: Path) -> list[Incoming]:
    git = Path(Checkout(root).git)
    heads = merge_heads(root)
    if squashed := _ids_in(git / "SQUASH_MSG", "commit ")[:_MOST_SQUASHED]:
        with suppress(GitRefusedError):
            heads += git_line(root, "merge-base", "--independent", *squashed).split()
    picked = _ids_in(git / "CHERRY_PICK_HEAD")
    # REBASE_HEAD may outlive its rebase. At a stop for editing, its commit is already made.
    is_rebasing = (git / "rebase-merge").exists() or (git / "rebase-apply").exists()
    if is_rebasing and not (picked or (git / "rebase-merge/amend").exists()):
        picked = _ids_in(git / "REBASE_HEAD")
    reverted = [(id_, resolve_commit(root, f"{id_}^")) for id_ in _ids_in(git / "REVERT_HEAD")]
    return [
        *(Incoming(_fork(root, head), head) for head in heads),
        *(Incoming(resolve_commit(root, f"{id_}^"), id_) for id_ in picked),
        *(Incoming(id_, parent) for id_, parent in reverted if parent),
    ]


def merge_heads(root: Path) -> list[str]:
    """While `pre-merge-commit` runs, only variables name them."""
    named = (re.fullmatch(f"GITHEAD_({_ID})", name) for name in os.environ)
    heads = _ids_in(Path(Checkout(root).git, "MERGE_HEAD")) or [n[1] for n in named if n]
    return [head for head in heads if resolve_commit(root, head)]


def _fork(root: Path, head: str) -> str | None:
    with suppress(GitRefusedError):  # the histories may be unrelated
        return git_line(root, "merge-base", "HEAD", head)
    return None


def _ids_in(file: Path, prefix: str = "") -> list[str]:
    with suppress(OSError):
        return re.findall(f"(?m)^{prefix}({_ID})", file.read_text("latin-1"))
    return []
