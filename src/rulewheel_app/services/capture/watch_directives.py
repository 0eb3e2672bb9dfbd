"""Noticing that a directive has left its file, or has come back.

To be absent is not enough: an older branch, or another repository, may never have held it. So each
clone notes the branch on which it saw a directive, and reports only that this branch has lost it.
"""

import json
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rulewheel.batches import batches
from rulewheel.events.inputs import MarkDirectives
from rulewheel.ids import content_id
from rulewheel.text.passages import directive_id
from rulewheel_app.repo.branches import Branches
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.instructions.find_files import passages_at

_IDS_IN_AN_EVENT = 2000


class _Seen(NamedTuple):
    """How one clone last found one directive."""

    repo: str
    branch: str
    is_lost: bool


class Marked(NamedTuple):
    """Each directive's path, by its id."""

    gone: dict[str, str]
    back: dict[str, str]


def mark_directives(workspace: Workspace, folder: Path, imported: Mapping[str, str]) -> Marked:
    """`imported` are the paths, by id, of those just read, which may not be applied yet."""
    with workspace.reading() as state:
        paths, were_gone = state.directives.paths() | dict(imported), state.directives.gone()
    marked, checkout = Marked({}, {}), Checkout(folder)
    if not paths or (branches := Branches.of(checkout)).current is None:
        return marked
    bookmarks, clone = workspace.bookmarks("directives"), content_id(checkout.identity)
    seen = {key: _Seen(*json.loads(value)) for key, value in bookmarks.all().items()}
    held_elsewhere = {
        key.partition(" ")[2]
        for key, one in seen.items()
        if not (one.is_lost or one.repo == branches.repo or key.startswith(clone))
    }
    ids_at, news = cache(partial(_ids_at, Path(checkout.top))), {}
    for id_, path in sorted(paths.items()):
        last = seen.get(key := f"{clone} {id_}")
        if (held := ids_at(path)) is None or not _has_a_say(branches, last, id_ in held):
            continue
        if (now := _Seen(branches.repo, branches.current, id_ not in held)) != last:
            news[key] = json.dumps(now)
        if now.is_lost:
            if last and not last.is_lost and id_ not in were_gone and id_ not in held_elsewhere:
                marked.gone[id_] = path
        # A clone that has not pulled yet brings nothing back.
        elif last.is_lost if last else id_ in were_gone and id_ in imported:
            marked.back[id_] = path
    for are_gone, ids in ((True, marked.gone), (False, marked.back)):
        for some in batches(list(ids), _IDS_IN_AN_EVENT):
            workspace.send(MarkDirectives(actor=workspace.actor, ids=tuple(some), gone=are_gone))
    bookmarks.put(news)
    return marked


def _has_a_say(branches: Branches, last: _Seen | None, holds_it: bool) -> bool:
    """Once the main branch has held a directive, it alone speaks for it."""
    if last is None:
        return holds_it
    if last.branch == branches.current:
        return True
    is_main = branches.current == branches.main
    if last.branch not in branches.names:
        return holds_it or is_main
    return holds_it and (is_main or not (last.is_lost or last.branch == branches.main))


def _ids_at(top: Path, path: str) -> set[str] | None:
    passages = passages_at(top, path)
    return None if passages is None else {directive_id(path, one) for one in passages}
