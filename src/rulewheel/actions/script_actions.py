"""A shell script as actions: each command, and all that it plainly does."""

from __future__ import annotations

from rulewheel.actions.action import Action
from rulewheel.actions.command_line import CommandLine, layers_of
from rulewheel.actions.file_commands import file_actions, redirected
from rulewheel.actions.shell_state import ShellState
from rulewheel.actions.surroundings import Surroundings
from rulewheel.actions.wrappers import heads_of, is_assignment
from rulewheel.syntax.shell import Command, parse_script

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_DEEPEST = 5
_MOST_PIPED = 3
_MOST_LOOPED = 20


def actions_of_script(text: str, folder: str, surroundings: Surroundings) -> list[Action]:
    """In the order written. `folder` is absolute. What does not parse is read as far as it can."""
    text = text.encode(errors="replace").decode()  # half a character can name no file
    actions, last = _read(text, ShellState(surroundings, folder), None, 0)
    for action in actions:
        action.tells &= action.verb != "run"
    while last:
        last.tells, last = True, last.after
    return actions


def _read(
    text: str, outer: ShellState, after: Action | None, depth: int
) -> tuple[list[Action], Action | None]:
    """Also the command that has succeeded, if the script does."""
    script = parse_script(text)
    states: dict[tuple[int, ...], ShellState] = {(): outer}
    actions: list[Action] = []
    passed: dict[int, Action | None] = {id(None): after}
    runs: dict[int, Action] = {}
    for command in script.parts:
        state = _state_in(command.shell, states)
        before = passed.get(id(command.after), after)
        for name, values in command.loops.items():
            choices = ",".join(map(state.value, values[:_MOST_LOOPED]))
            state.variables[name] = f"{{{choices}}}" if values[1:] else choices
        words = [state.value(word.text) for word in command]
        own, passed[id(command)] = redirected(command, state), before
        if layers := layers_of(words):
            run = passed[id(command)] = runs[id(command)] = Action("run", words=words)
            own += _effects(run, layers, command, state)
            shown = [state.shown(w.text, value) for w, value in zip(command, words, strict=True)]
            for action in own:
                action.words = action.words and shown
            layers = layers if shown == words else layers_of(shown)
            _note_pipe(command, shown, runs)
        else:
            _assign(words, state)
        for action in own:
            action.after = before
        actions += own
        inner = _script_in(layers[-1], command, state) if layers else None
        if inner and depth >= _DEEPEST:
            state.surroundings.passed_over(f"its scripts are nested past {_DEEPEST} levels")
        elif inner:
            nested, last = _read(inner, state.subshell(), before, depth + 1)
            runs[id(command)].after = last
            actions += nested
    return actions, passed.get(id(script.last), after)


def _state_in(shell: tuple[int, ...], states: dict[tuple[int, ...], ShellState]) -> ShellState:
    if shell not in states:
        states[shell] = _state_in(shell[:-1], states).subshell()
    return states[shell]


def _effects(
    run: Action, layers: list[CommandLine], command: Command, state: ShellState
) -> list[Action]:
    # What a runner starts may be a project's script that is only named like `rm`.
    place = max(head.place for head in heads_of(run.words))
    line = next((one for one in layers if len(one.words) == len(run.words) - place), layers[0])
    if line.program in ("git", "gh"):
        from rulewheel.actions.git_commands import git_actions

        there = state.subshell()
        for path in line.values("-C") if line.program == "git" else ():
            there.enter(path)
        state.surroundings.in_folder(run, there.folder)
        # The project's rules for its own history do not reach a scratch repository.
        if not run.tree:
            return [] if state.surroundings.is_scratch(there.folder) else [run]
        return [run, *git_actions(line, command, there)]
    state.surroundings.in_folder(run, state.folder)
    if line.program in ("cd", "pushd"):
        state.enter("".join(line.operands[:1]) or "~")
    elif line.program == "popd":
        state.enter("")
    elif line.program in ("export", "local", "readonly"):
        _assign(line.operands, state)
    return [run, *file_actions(line, command, state)]


def _note_pipe(command: Command, words: list[str], runs: dict[int, Action]) -> None:
    source = command.source
    for _ in range(_MOST_PIPED):
        if source is not None:
            if run := runs.get(id(source)):
                run.piped_to = [*run.piped_to, words]
            source = source.source


def _assign(words: list[str], state: ShellState) -> None:
    for name, _, value in (word.partition("=") for word in words if is_assignment(word)):
        state.variables[name] = value


def _script_in(line: CommandLine, command: Command, state: ShellState) -> str | None:
    if line.program == "eval":
        return " ".join(line.words[1:])
    if line.program not in _SHELLS or "-n" in line.options:
        return None
    if "-c" in line.options:
        return "".join(line.operands[:1])
    return None if line.operands else state.input_of(command)
