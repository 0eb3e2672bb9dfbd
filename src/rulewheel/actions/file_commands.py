"""The files that a command plainly writes, moves, deletes or reads."""

from __future__ import annotations

import os
import re

from rulewheel.actions.action import Action, Sides
from rulewheel.actions.command_line import CommandLine
from rulewheel.syntax.shell_values import unescaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from rulewheel.actions.shell_state import ShellState
    from rulewheel.syntax.shell import Command

_SUBSTITUTION = r"(?s)s([^\w\s\\])((?:\\.|(?!\1).|(?!))*+)\1((?:\\.|(?!\1).|(?!))*+)\1(\w*)"
_FIND = (
    r"(?P<folder>[^-\n].*)(?:\n-type\nf)?(?:\n-name\n(?P<name>.+))?(?:\n-type\nf)?"
    r"\n(?:-delete|-exec\n(?P<then>(?s:.+))\n[;+])"
)
_PATCHED = r"(?m)^(?:\+\+\+ b/|--- a/)([^\t\n]+)"


def redirected(command: Command, state: ShellState) -> list[Action]:
    actions = []
    for each in command.redirections:
        operator, target = each.operator.lstrip("0123456789&"), state.value(each.target)
        if operator == "<":
            actions += state.touch("read", [target])
        elif operator in (">", ">>", ">|"):
            text = None if each.operator.startswith("2") else state.output_of(command)
            actions += [state.put(file, text, operator == ">>") for file in state.files([target])]
    return actions


def file_actions(line: CommandLine, command: Command, state: ShellState) -> list[Action]:
    operands = line.operands
    match line.program:
        case "rm" | "rmdir" | "unlink" | "shred" | "trash":
            return state.delete(operands, "--recursive" in line.options)
        case "touch" | "truncate":
            return state.touch("write", operands)
        case "cp" | "ln" | "install" | "rsync" | "mv":
            into = line.values("--target-directory")
            return copied([*operands, *(f"{each}/" for each in into)], state, line.program == "mv")
        case "tee":
            text, appends = state.input_of(command), "--append" in line.options
            return [state.put(file, text, appends) for file in state.files(operands)]
        case "curl" | "wget":
            return state.touch("write", line.values("--output", "--output-document"))
        case "dd":
            return state.touch("write", [word[3:] for word in operands if word.startswith("of=")])
        case "patch":
            return patched(state.input_of(command), state)
        case "find":
            return _found(line.words[1:], command, state)
        case "awk" | "gawk" if "inplace" in line.words:
            return state.touch("write", operands[-1:])
        case "sed" | "perl":
            return _edited(line, state)
        case "cat" | "bat" | "less" | "more" | "nl" | "head" | "tail" | "source" | ".":
            return state.touch("read", operands)
        case "grep" | "egrep" | "rg" | "awk":
            seen = state.touch("read", operands[not line.values("--regexp", "--file", "-f") :])
            for action in seen:
                action.tells = False  # a few lines of it
            return [action for action in seen if action.path[-1:] not in ("", "/")]
    return []


def copied(operands: Sequence[str], state: ShellState, moves: bool) -> list[Action]:
    sources, targets = state.files(operands[:-1]), state.files(operands[-1:])
    actions = [state.surroundings.on_file("delete", file) for file in sources if moves]
    for action, file in zip(actions, sources, strict=False):
        may_be_folder = "." not in os.path.basename(file) and action.path[-1:] not in ("", "/")
        action.path += "/" * (may_be_folder and state.surroundings.kind_of(file) != "file")
    for target in targets if operands[1:] else ():
        is_folder = operands[-1].endswith(("/", ".")) or len(sources) > 1
        if is_folder or state.surroundings.kind_of(target) == "folder":
            pairs = [(file, os.path.join(target, os.path.basename(file))) for file in sources]
        else:
            pairs = [("".join(sources), target)]
        for source, file in pairs:
            action = _copy(source, file, state, moves)
            is_tree = state.surroundings.kind_of(source) == "folder"
            action.path += "/" * (is_tree and not action.path.endswith("/"))
            actions.append(action)
    return actions


def patched(patch: str | None, state: ShellState) -> list[Action]:
    return state.touch("write", dict.fromkeys(re.findall(_PATCHED, patch or "")))


def _found(words: Sequence[str], command: Command, state: ShellState) -> list[Action]:
    """Only where `find` chooses by name alone, and only at the top of its folder."""
    given = re.fullmatch(_FIND, "\n".join(words))
    if not given:
        return []
    files = f"{given['folder']}/{given['name'] or '*'}"
    then = (given["then"] or "rm\n{}").replace("{}", files).split("\n")
    return [] if then[0] == "find" else file_actions(CommandLine(then), command, state)


def _copy(source: str, file: str, state: ShellState, moves: bool) -> Action:
    def change(old: str | None) -> Sides:
        text = state.surroundings.text_of(source) if source else None
        # What only moves within the project is not new there.
        was = text if moves and state.surroundings.locate(source)[0] else old
        return Sides("", "", whole=False) if text is None else Sides(was or "", text, whole=True)

    action = state.write(file, change)
    action.origin, action.moves = source, moves
    return action


def _edited(line: CommandLine, state: ShellState) -> list[Action]:
    # A suffix for backups is not a file, whether it is joined to `-i` or, on macOS, empty.
    suffixes = {word.partition("i")[2] for word in line.words if re.match(r"-\w*i\W", word)}
    operands = [word for word in line.operands if word and word not in suffixes]
    scripts = line.values("--expression", "-e")
    if not (scripts or "--file" in line.options):
        scripts, operands = operands[:1], operands[1:]
    if not {"--in-place", "-i"}.intersection(line.options):
        return state.touch("read", operands) if line.program == "sed" else []
    swaps = [found for script in scripts for found in re.finditer(_SUBSTITUTION, script)]

    def change(text: str | None) -> Sides:
        """Only a plain word is replaced here: the agent's own expression is never run."""
        if (
            text is None
            or not swaps
            or any(re.search(r"[][\\^$*+?(){}|&]", s[2] + s[3]) for s in swaps)
        ):
            old, new = ("\n".join(unescaped(swap[side]) for swap in swaps) for side in (2, 3))
            return Sides(old, new if swaps else unescaped("\n".join(scripts)), whole=False)
        lines = text.split("\n")
        for swap in (swap for swap in swaps if swap[2]):
            lines = [one.replace(swap[2], swap[3], -1 if "g" in swap[4] else 1) for one in lines]
        return Sides(text, "\n".join(lines), whole=True)

    return [state.write(file, change) for file in state.files(operands)]
