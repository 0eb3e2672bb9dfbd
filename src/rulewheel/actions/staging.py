"""The paths that git would stage or commit, after the earlier parts of the same script.

A deletion is not among them: that is how a file that should never have been committed is taken out.
"""

from __future__ import annotations

import os
import re

from rulewheel.actions.action import Action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from rulewheel.actions.command_line import CommandLine
    from rulewheel.actions.shell_state import ShellState

    Paths = Callable[[], Sequence[str]]

_EXCLUDES = r":(?:[!^]|\(exclude\))"


def added(line: CommandLine, given: Sequence[str], state: ShellState) -> Paths:
    around, forces = state.surroundings, "--force" in line.options
    tree = around.locate(state.folder)[0]
    excluded = [path[found.end() :] for path in given if (found := re.match(_EXCLUDES, path))]
    paths = [path for path in given if not re.match(_EXCLUDES, path)]
    files, spared = state.files(paths) if paths else [tree], _specs(excluded, state)
    kinds = {file: around.kind_of(file) for file in files}
    removals, ignores = len(state.removed), state.written.get(os.path.join(tree, ".gitignore"))
    absent = {file for file in files if kinds[file] == "absent" and file not in state.written}

    def staged() -> list[str]:
        # Of a folder git takes only what has changed, unless it is forced.
        wide = [file for file in files if kinds[file] == "folder" or file == tree]
        gone = {file for file in absent if around.is_tracked(tree, file)}
        named = [file for file in files if file not in gone and (file not in wide or forces)]
        found = [around.locate(file)[1] + "/" * (file in wide) for file in named]
        # What is not there yet may be a folder that an earlier command makes.
        found += [f"{around.locate(file)[1]}/" for file in named if kinds[file] == "absent"]
        changed = around.unstaged(tree, wide, "--update" not in line.options) if wide else ()
        if ignores and not forces:
            sides = ignores()
            new = set(sides.new.split()) - set(sides.old.split())
            changed = _without(changed, [up + one.strip("/") for one in new for up in ("", "*/")])
        removed = [] if forces else [around.locate(file)[1] for file in state.removed[:removals]]
        return _without((p for p in (*found, *changed) if p.strip("/")), [*spared, *removed])

    return staged


def take_out(given: Sequence[str], state: ShellState) -> None:
    """Of the index. With no path, everything."""
    specs = _specs(given, state) if given else [""]
    tree = state.surroundings.locate(state.folder)[0]
    state.staged.append(Action("delete", tree, paths=lambda: specs))


def committed(line: CommandLine, state: ShellState) -> Paths:
    around, steps = state.surroundings, len(state.staged)
    tree = around.locate(state.folder)[0]
    removals = len(state.removed)

    def paths() -> list[str]:
        found = list(around.staged(tree))
        for step in state.staged[:steps]:
            if step.paths and step.tree == tree:
                own = step.paths()
                found = [*found, *own] if step.verb == "stage" else _without(found, own)
        if "--all" not in line.options:
            return found
        removed = [around.locate(file)[1] for file in state.removed[:removals]]
        return _without([*found, *around.unstaged(tree, [tree], untracked=False)], removed)

    return paths


def _specs(given: Iterable[str], state: ShellState) -> list[str]:
    """From the top, with their wildcards, which git matches at any depth."""
    files = (os.path.normpath(os.path.join(state.folder, path)) for path in given)
    return [state.surroundings.locate(file)[1] for file in files]


def _without(paths: Iterable[str], specs: Sequence[str]) -> list[str]:
    """The empty one is the whole tree."""
    if not specs:
        return list(paths)
    from fnmatch import fnmatchcase

    globs = [glob for spec in specs for glob in (spec, f"{spec}/*" if spec else "*")]
    return [path for path in paths if not any(fnmatchcase(path, glob) for glob in globs)]
