"""Code is checked however it is written or moved, as far as the command shows it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice

from rulewheel_app.agents.writes import WholeFile
from rulewheel_app.hooks.code.check_write import check_write
from rulewheel_app.hooks.hook_run import HookRun

_MOST_MOVED = 200


def check_shell_writes(run: HookRun) -> None:
    for action in run.actions:
        if not (action.verb == "write" and action.tree and action.sides):
            continue
        file = os.path.join(action.tree, action.path)
        if action.origin and os.path.isdir(action.origin):
            for path in islice(_files_under(action.origin), _MOST_MOVED):
                origin = os.path.join(action.origin, path)
                if run.may_check(target := os.path.join(file, path)):
                    text = run.worktrees.text_of(origin) or ""
                    _check(run, target, "", text, origin * action.moves)
        elif run.may_check(file):
            sides = action.sides()
            _check(run, file, sides.old, sides.new, action.origin * action.moves)


def _check(run: HookRun, file: str, old: str, new: str, moved_from: str) -> None:
    source, origin = run.source(file), run.source(moved_from) if moved_from else None
    if source and source.may_be_read and new and "\0" not in new:
        before = new if origin else "" if moved_from else old
        check_write(run, WholeFile(source.path, new), source, before, origin)


def _files_under(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name != ".git")
        yield from (os.path.relpath(os.path.join(folder, name), top) for name in sorted(names))
