"""What `git` and `gh` are asked to stage, commit, branch and open."""

from __future__ import annotations

from rulewheel.actions.action import Action
from rulewheel.actions.file_commands import copied, patched
from rulewheel.actions.staging import added, committed, take_out
from rulewheel.syntax.shell_values import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from rulewheel.actions.action import InGit
    from rulewheel.actions.command_line import CommandLine
    from rulewheel.actions.shell_state import ShellState
    from rulewheel.syntax.shell import Command

_NEW_BRANCH = ("-b", "-B", "--create", "--force-create", "--orphan")
_ONLY_NAMES_A_BRANCH = {"--force", "--move", "-M", "--track", "--no-track"}
# Git words these commits itself.
_WORDED_BY_GIT = ("--fixup", "--squash", "--reuse-message", "--reedit-message")


def git_actions(line: CommandLine, command: Command, state: ShellState) -> list[Action]:
    """`state` is in the folder that git runs in."""
    if {"--help", "--dry-run"}.intersection(line.options):
        return []
    match line.program, line.operands:
        case "git", ["add" | "stage", *paths]:
            state.staged.append(_act("stage", line, state))
            state.staged[-1].paths = added(line, paths, state)
            return state.staged[-1:]
        case "git", ["commit", *paths]:
            return [_commit(line, paths, command, state)]
        case "git", ["mv", *paths]:
            return copied(paths, state, moves=True)
        case "git", ["rm", *paths] if paths:
            take_out(paths, state)
            deleted = state.delete(paths, "-r" in line.options)
            return [] if "--cached" in line.options else deleted
        case "git", ["reset", *paths] if "--soft" not in line.options:
            take_out([path for path in paths if not path.startswith("HEAD")], state)
        case "git", ["restore", *paths] if "--staged" in line.options:
            take_out(paths, state)
        case "git", ["apply", *paths] if not {"--check", "--stat"}.intersection(line.options):
            return patched(state.content_of(paths) if paths else state.input_of(command), state)
        case "git", ["checkout" | "switch" | "worktree" as how, *names]:
            made = [_act("branch", line, state, name=name) for name in line.values(*_NEW_BRANCH)]
            if how != "worktree":
                _switch(line.values(*_NEW_BRANCH) or names, line, state)
            return made
        case "git", ["branch", *names] if names and line.options.keys() <= _ONLY_NAMES_A_BRANCH:
            renames = {"--move", "-M"}.intersection(line.options)
            return [_act("branch", line, state, name=names[-1 if renames else 0])]
        case "gh", ["pr", "create" | "new", *_]:
            return [_pull_request(line, command, state)]
    return []


def _act(verb: InGit, line: CommandLine, state: ShellState, **texts: str | None) -> Action:
    known = {name: text for name, text in texts.items() if text is not None}
    return state.surroundings.in_folder(Action(verb, words=line.words, texts=known), state.folder)


def _switch(names: Sequence[str], line: CommandLine, state: ShellState) -> None:
    """`git checkout NAME` may as well restore a file."""
    if len(names) == 1 and "--" not in line.options:
        kinds = set(map(state.surroundings.kind_of, state.files(names)))
        if names[0] != "." and kinds.isdisjoint(("file", "folder")):
            state.surroundings.branches[state.surroundings.locate(state.folder)[0]] = names[0]


def _commit(line: CommandLine, paths: Sequence[str], command: Command, state: ShellState) -> Action:
    message = _text(line, "--message", "--file", command, state)
    if message is not None and line.options.keys().isdisjoint(_WORDED_BY_GIT):
        trailers = [each.replace("=", ": ", ":" not in each) for each in line.values("--trailer")]
        trailers += ["Signed-off-by: the committer <>"] * ("--signoff" in line.options)
        message = "\n\n".join(filter(None, [message.strip(), "\n".join(trailers)]))
    else:
        message = None
    action = _act("commit", line, state, message=message)
    action.paths = added(line, paths, state) if paths else committed(line, state)
    return action


def _pull_request(line: CommandLine, command: Command, state: ShellState) -> Action:
    title, base = (next(reversed(line.values(name)), None) for name in ("--title", "--base"))
    body = _text(line, "--body", "--body-file", command, state)
    return _act("pull_request", line, state, title=title, body=body, base=base)


def _text(
    line: CommandLine, given: str, in_file: str, command: Command, state: ShellState
) -> str | None:
    """Of an option, or of the file or the input that another option names."""
    parts = line.values(given)
    for path in line.values(in_file):
        is_input = path in ("-", "/dev/stdin")
        text = state.input_of(command) if is_input else state.content_of([path])
        parts.append(UNKNOWN if text is None else text)
    return "\n\n".join(parts) if parts else None
