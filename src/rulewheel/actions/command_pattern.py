"""Whether a command is the one that a rule names, such as `git push --force`."""

from __future__ import annotations

import posixpath

from rulewheel.actions.command_line import CommandLine, family_of, layers_of, name_of
from rulewheel.actions.known_options import ANY_ORDER
from rulewheel.actions.wrappers import heads_of, is_assignment
from rulewheel.errors import BadInputError
from rulewheel.syntax.shell_values import UNKNOWN, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypedDict

    from rulewheel.actions.action import Action

    # A word's parts between its wildcards.
    Wild = list[str]

    class CommandPattern(TypedDict):
        """Plain data, which the hook's index can hold. `loose` operands may stand anywhere.

        A `bare` program is named with no path, and is started by no runner.
        """

        program: str
        variables: list[Wild]
        options: dict[str, list[Wild]]
        operands: list[Wild]
        loose: list[Wild]
        into: CommandPattern | None
        bare: bool


# With one of these, a command only describes itself.
_IDLE = ("--help", "--dry-run", "--co")
_STAR = "\1"


def command_pattern(text: str) -> CommandPattern:
    from rulewheel.syntax.shell import parse_script

    if "\xa0" in text:  # as from a web page. The rule would never match
        raise BadInputError(f"`{text}` has a no-break space. Type a plain one")
    script = parse_script(text)
    parts = [part for part in script.parts if not part.shell]
    is_piped = len(parts) == 2 and parts[1].source is parts[0]
    if not (script.sound and (len(parts) == 1 or is_piped) and all(parts)):
        raise BadInputError(f"`{text}` is not one command. Give several commands as a list")
    if any(part.redirections for part in parts):
        raise BadInputError(f"`{text}` has a redirection. Write `*` for any word")
    first, *second = (_compiled([_wild_value(word.text) for word in part]) for part in parts)
    first["into"] = next(iter(second), None)
    return first


def runs(pattern: CommandPattern, action: Action) -> bool:
    """By its program or by any wrapper or runner around that."""
    if not _runs(pattern, action.words, action.path):
        return False
    into = pattern["into"]
    return into is None or any(_runs(into, words, action.path) for words in action.piped_to)


def cue_of(pattern: CommandPattern) -> str:
    """Text that every command which matches has."""
    return name_of(pattern["program"])


def fits(wild: Wild, word: str) -> bool:
    """Each part is taken at its first chance, so this needs no backtracking."""
    if len(wild) == 1:
        return word == wild[0]
    at = len(wild[0]) if word.startswith(wild[0]) else -1
    for part in wild[1:-1]:
        if at >= 0 and (at := word.find(part, at)) >= 0:
            at += len(part)
    return at >= 0 and word[at:].endswith(wild[-1])


def _wild_value(word: str) -> str:
    """A star that is escaped stands for itself."""
    return value_of(word.replace("\\*", _STAR), str).replace("*", UNKNOWN).replace(_STAR, "*")


def _compiled(words: list[str]) -> CommandPattern:
    start = next((n for n, word in enumerate(words) if not is_assignment(word)), None)
    if start is None or words[start].startswith("-") or UNKNOWN in name_of(words[start]):
        raise BadInputError("a command must start with its program, and that takes no `*`")
    line = CommandLine(words[start:])

    def wild(word: str) -> Wild:
        return _plain(word).split(UNKNOWN)

    operands = [(place in line.doubtful, wild(word)) for place, word in enumerate(line.operands)]
    return {
        "program": _plain(words[start]),
        "variables": [word.split(UNKNOWN) for word in words[:start]],
        "options": {name: [wild(v) for v in values if v] for name, values in line.options.items()},
        "operands": [word for is_loose, word in operands if not is_loose],
        "loose": [word for is_loose, word in operands if is_loose],
        "into": None,
        "bare": False,
    }


def _runs(pattern: CommandPattern, words: Sequence[str], folder: str) -> bool:
    if cue_of(pattern) not in " ".join(words):
        return False
    has_variables = all(any(fits(each, word) for word in words) for each in pattern["variables"])
    layers = layers_of(words)
    if pattern["bare"]:
        lengths = {len(words) - head.place for head in heads_of(words)}
        layers = [one for one in layers if len(one.words) in lengths and "/" not in one.words[0]]
    return has_variables and any(
        _is_program(pattern["program"], line.words[0], folder) and _has_arguments(pattern, line)
        for line in layers
    )


def _is_program(wanted: str, word: str, folder: str) -> bool:
    """`pip` is any `pip`. `pip3` and `.venv/bin/pip` are only themselves."""
    if "/" in wanted:
        whole = posixpath.normpath(posixpath.join(folder, word)) if "/" in word else ""
        return f"/{whole}".endswith(f"/{wanted.lstrip('/')}") or word == wanted
    name = name_of(word)
    return name == wanted or (name.startswith(wanted) and family_of(name) == family_of(wanted))


def _has_arguments(pattern: CommandPattern, line: CommandLine) -> bool:
    idle = [*_IDLE, *["--version"] * (line.words[-1] == "--version")]
    if any(name in line.options and name not in pattern["options"] for name in idle):
        return False
    for name, values in pattern["options"].items():
        if name not in line.options or not _are_among(values, line.options[name]):
            return False
    wanted, operands = pattern["operands"], list(map(_plain, line.operands))
    if not _are_among(pattern["loose"], operands):
        return False
    if not wanted or line.program in ANY_ORDER:
        return _are_among(wanted, operands)
    # A subcommand comes first: `git stash push` is no `git push`.
    is_subcommand = wanted[0][0].replace("-", "").replace(":", "").isalnum()
    for place, word in enumerate(operands):
        if fits(wanted[0], word):
            later = iter(operands[place + 1 :])
            return all(any(fits(each, word) for word in later) for each in wanted[1:])
        if is_subcommand and place not in line.doubtful:
            break
    return False


def _are_among(wanted: Sequence[Wild], words: Sequence[str]) -> bool:
    return all(any(fits(each, _plain(word)) for word in words) for each in wanted)


def _plain(word: str) -> str:
    """`./dist/` is `dist`, and `./` is `.`."""
    return word.removeprefix("./").rstrip("/") or word[:1]
