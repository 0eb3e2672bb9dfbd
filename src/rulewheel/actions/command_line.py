"""A command's words as a program, options and operands, however they were spelled."""

from __future__ import annotations

from functools import cache

from rulewheel.actions.known_options import MANAGERS_ALIASES, MANAGERS_OWN, ONE_DASH, OPTIONS
from rulewheel.actions.wrappers import heads_of, is_assignment
from rulewheel.syntax.shell_values import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MANAGERS = ("npm", "pnpm", "yarn", "bun")
_LONGEST_CLUSTER = 5
_MOST_LAYERS = 12
# These run their first operand, or what follows one of these subcommands.
_RUNNERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys("npx bunx pnpx uvx cross-env python node tsx ruby sh bash zsh".split(), ()),
    **dict.fromkeys("uv poetry pdm hatch pipenv pipx rye conda pixi".split(), ("run",)),
    **dict.fromkeys(("bundle", "direnv"), ("exec",)),
    **dict.fromkeys(MANAGERS, ("exec", "dlx", "x")),
}


def name_of(word: str) -> str:
    """`.venv/bin/pip3` is `pip3`, and `eslint@9` is `eslint`."""
    name = word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
    return name.partition("@")[0] or name


def family_of(name: str) -> str:
    """`python3.12` is a `python`."""
    stem = name.rstrip("0123456789.")
    return stem if stem in ("python", "pip") else name


class CommandLine:
    """`options` has each under one spelling, with the values of one that is known to take them.

    `doubtful` are the places of the operands that may be the value of an unknown option.
    `rest` is where the first operand stands among the words.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.program = family_of(name_of(words[0]))
        self.options: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.doubtful: set[int] = set()
        self.rest = len(words)
        self._subcommand, self._known = self.program, _known_options(self.program)
        self._read()

    def values(self, *options: str) -> list[str]:
        return [value for option in options for value in self.options.get(option, ())]

    def _read(self) -> None:
        rest, may_be_value = enumerate(self.words[1:], 1), False
        for place, word in rest:
            if word == "--" and self.program in MANAGERS:  # the script gets what follows
                continue
            if word == "--":
                self.options[word], self.rest = [], min(self.rest, place + 1)
                self.operands += self.words[place + 1 :]
                break
            if word.startswith("-") and word != "-":
                may_be_value = self._option(word, rest)
            else:
                self.rest = min(self.rest, place)
                self._operand(word, may_be_value)
                may_be_value = False

    def _option(self, word: str, rest: Iterator[tuple[int, str]]) -> bool:
        """Returns whether the next word may be its value."""
        written, sign, value = word.partition("=")
        names = [written]
        if not word.startswith("--") and self.program not in ONE_DASH:
            names, value = self._cluster(word) or (names, value)
        for name in names:
            spelling, is_valued = self._known.get(name, (name, False))
            values = self.options.setdefault(spelling, [])
        if is_valued:
            values.append(value if value or sign else next(rest, (0, ""))[1])
        elif value:
            self.doubtful.add(len(self.operands))
            self.operands.append(value)
        return not (value or names[-1] in self._known)

    def _cluster(self, word: str) -> tuple[list[str], str] | None:
        """`-am"Fix"` is `-a`, and `-m` with its value."""
        names: list[str] = []
        for place, letter in enumerate(word[1:], 2):
            if not letter.isalpha() and names:
                return names, word[place - 1 :].removeprefix("=")
            names.append(f"-{letter}")
            if self._known.get(names[-1], ("", False))[1]:
                return names, word[place:].removeprefix("=")
            if len(names) > _LONGEST_CLUSTER:
                return None
        return names, ""

    def _operand(self, word: str, may_be_value: bool) -> None:
        is_first = len(self.operands) == len(self.doubtful)
        may_be_value |= is_first and word.startswith("+")  # a toolchain
        if is_first and self.program in MANAGERS:
            word = MANAGERS_ALIASES.get(word, word)
            word = "install" if (self.program, word) == ("npm", "add") else word
            is_own = word in MANAGERS_OWN or (self.program == "bun" and word in ("test", "build"))
            if not (is_own or word == UNKNOWN):
                self.operands.append("run")
            may_be_value &= not is_own
        narrower = next((k for k in (word, "*") if f"{self._subcommand} {k}" in OPTIONS), None)
        if narrower and (narrower == word or not may_be_value):
            self._subcommand, may_be_value = f"{self._subcommand} {narrower}", False
            self._known = _known_options(self._subcommand)
        if self._subcommand == "git push" and word.startswith("+"):
            self.options.setdefault("--force", [])
        if may_be_value:
            self.doubtful.add(len(self.operands))
        self.operands.append(word)


def layers_of(words: Sequence[str]) -> list[CommandLine]:
    """`sudo uv run pytest` runs `sudo`, `uv` and `pytest`. The outermost comes first."""
    layers: list[CommandLine] = []
    while words and len(layers) < _MOST_LAYERS:
        places = [head.place for head in heads_of(words) if not is_assignment(words[head.place])]
        layers += [CommandLine(words[place:]) for place in places[:_MOST_LAYERS]]
        words = _run_by(layers[-1]) if places else ()
    return layers


def _run_by(line: CommandLine) -> Sequence[str]:
    words, rest = line.words, line.words[line.rest :]
    if line.program == "python" and "-m" in words[: line.rest]:
        return words[words.index("-m") + 1 :]
    if not rest or (subcommands := _RUNNERS.get(line.program)) is None:
        return ()
    if not subcommands:
        return () if {"-c", "-lc", "-e", "-n"}.intersection(words[: line.rest]) else rest
    if rest[0] in subcommands:
        inner = CommandLine([words[0], *rest[1:]])
        return inner.words[inner.rest :]
    # For a name that is no script, these run the program of that name.
    runs_programs = line.program in MANAGERS[1:] and line.operands[0] == "run"
    return rest[rest[0] == "run" :] if runs_programs else ()


@cache
def _known_options(subcommand: str) -> dict[str, tuple[str, bool]]:
    """By each spelling: the first long one, and whether it takes a value."""
    known: dict[str, tuple[str, bool]] = {}
    for option in OPTIONS.get(subcommand, "").split():
        names = option.removesuffix("=").split("|")
        spelling = next((name for name in names if name.startswith("--")), names[0])
        known |= dict.fromkeys(names, (spelling, option.endswith("=")))
    return known
