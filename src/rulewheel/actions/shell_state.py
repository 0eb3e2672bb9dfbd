"""What a script knows as it goes: its folder, its variables, and what it has written."""

from __future__ import annotations

import os
import re
from collections import ChainMap
from functools import partial

from rulewheel.actions.action import Action, Sides
from rulewheel.actions.surroundings import Surroundings
from rulewheel.limits import MAX_PATH_CHARS
from rulewheel.syntax.shell import Command, parse_script
from rulewheel.syntax.shell_values import UNKNOWN, braced, unescaped, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from rulewheel.actions.action import OnFiles

_SCRATCH = "/tmp/scratch"
_LONGEST_VALUE = 1_000_000
_DEEPEST = 8
_MOST_FOLLOWED = 100  # writes to one file


class ShellState:
    """It is `lost` after a `cd` to a folder that only the running shell could name."""

    def __init__(self, surroundings: Surroundings, folder: str) -> None:
        self.surroundings = surroundings
        self.folder = folder
        self.lost = False
        self.variables = ChainMap({"HOME": surroundings.home, "TMPDIR": _SCRATCH})
        self.written: dict[str, Callable[[], Sides]] = {}
        self.removed: list[str] = []
        self.staged: list[Action] = []  # what it has put into the index, or deleted from it
        self._depth = 0
        self._read: set[str] = set()  # the texts of files that substitutions gave
        self._writes: dict[str, int] = {}

    def subshell(self) -> ShellState:
        inner = ShellState(self.surroundings, self.folder)
        vars(inner).update(vars(self), variables=self.variables.new_child())
        return inner

    def enter(self, path: str) -> None:
        files = self.files([path])
        self.folder, self.lost = files[0] if files else self.folder, not files

    def value(self, word: str) -> str:
        return value_of(word, self._expanded)

    def shown(self, word: str, value: str) -> str:
        """A word's value, unless that holds a file's text: an action's words are recorded."""
        is_private = "$" in word and any(text in value for text in self._read)
        return value_of(word) if is_private else value

    def files(self, paths: Iterable[str]) -> list[str]:
        """Absolute, with globs and braces spelled out, and without those that cannot be known."""
        found: list[str] = []
        for path in (each for written in paths for each in braced(written)):
            path = self.surroundings.home + path[1:] if path[:2] in ("~", "~/") else path
            is_unknown = path[:1] in ("", UNKNOWN) or (self.lost and not os.path.isabs(path))
            is_device = path.startswith("/dev/") and not path.startswith("/dev/shm/")
            if is_unknown or is_device or path == "-":
                continue
            if len(path) > MAX_PATH_CHARS:
                self.surroundings.passed_over(f"a path has over {MAX_PATH_CHARS:,} characters")
            else:
                file = os.path.normpath(os.path.join(self.folder, path.replace(UNKNOWN, "")))
                is_glob = not set("*?").isdisjoint(path)
                found += (is_glob and self.surroundings.matching(file)) or [file]
        return found

    def text_of(self, file: str) -> str | None:
        if file not in self.written:
            return self.surroundings.text_of(file)
        sides = self.written[file]()
        return sides.new if sides.whole else None

    def touch(self, verb: OnFiles, paths: Iterable[str]) -> list[Action]:
        return [self.surroundings.on_file(verb, file) for file in self.files(paths)]

    def delete(self, paths: Iterable[str], recursive: bool) -> list[Action]:
        around, actions = self.surroundings, []
        for file in self.files(paths):
            action = around.on_file("delete", file, partial(_emptied, around, file))
            may_be_folder = recursive and around.kind_of(file) in ("absent", "unknown")
            action.path += "/" * (may_be_folder and action.path[-1:] not in ("", "/"))
            actions.append(action)
            self.removed.append(file)
        return actions

    def write(self, file: str, change: Callable[[str | None], Sides]) -> Action:
        """`change` is given the file's text, or None, once a rule asks."""
        earlier, known = self.written.get(file), list[Sides]()
        self._writes[file] = self._writes.get(file, 0) + 1
        if self._writes[file] > _MOST_FOLLOWED:
            earlier = partial(Sides, "", "", whole=False)

        def sides() -> Sides:
            if not known:
                was = earlier() if earlier else None
                text = self.surroundings.text_of(file) if was is None else was.new
                known.append(change(None if was and not was.whole else text))
            return known[0]

        self.written[file] = sides
        return self.surroundings.on_file("write", file, sides)

    def put(self, file: str, text: str | None, appends: bool = False) -> Action:
        def change(old: str | None) -> Sides:
            if text is None or (appends and old is None):
                return Sides("", text or "", whole=False)
            return Sides(old or "", (old or "") * appends + text, whole=UNKNOWN not in text)

        return self.write(file, change)

    def input_of(self, command: Command) -> str | None:
        for each in reversed(command.redirections):
            if each.body is not None:
                return each.body
            if each.operator == "<<<":
                return self.value(each.target) + "\n"
            if each.operator == "<":
                return self.content_of([self.value(each.target)])
        return self.output_of(command.source) if command.source else None

    def output_of(self, command: Command) -> str | None:
        """Of the few commands whose output is plain. One with no words is not among them."""
        if not command or self._depth >= _DEEPEST:
            return None
        self._depth += 1
        try:
            return self._output(command, [self.value(word.text) for word in command])
        finally:
            self._depth -= 1

    def content_of(self, paths: Sequence[str]) -> str | None:
        texts = list(map(self.text_of, self.files(paths)))
        if not texts or None in texts or sum(len(text or "") for text in texts) > _LONGEST_VALUE:
            return None
        return "".join(text or "" for text in texts)

    def _output(self, command: Command, words: list[str]) -> str | None:
        match words:
            case ["cat"] | ["cat", "-"] | ["tee", *_]:
                return self.input_of(command)
            case ["cat", *paths]:
                return self.content_of(paths)
            case ["echo", "-e", *said]:
                return unescaped(" ".join(said)) + "\n"
            case ["echo", "-n", *said]:
                return " ".join(said)
            case ["echo", *said]:
                return " ".join(said) + "\n"
            case ["printf", form, *values] if form.count("%") == form.count("%s") <= 1:
                return "".join(unescaped(form).replace("%s", value) for value in values or [""])
            case ["mktemp", *_]:
                return _SCRATCH
            case ["pwd"] if not self.lost:
                return self.folder
            case ["git", "rev-parse", "--show-toplevel"]:
                return self.surroundings.locate(self.folder)[0] or None
        return None

    def _expanded(self, written: str) -> str:
        value = None
        if written.startswith("$("):
            script = parse_script(written[2:-1])
            if len([part for part in script.parts if not part.shell]) == 1 and script.last:
                value = self.output_of(script.last)
                if value and value.strip() and _reads_a_file(script.last):
                    self._read.add(value.rstrip("\n"))
        elif name := re.fullmatch(r"\$(\w+)|\$\{(\w+)(?::?-.*)?\}", written):
            value = self.variables.new_child({"PWD": self.folder}).get(name[1] or name[2])
        is_known = value is not None and len(value) <= _LONGEST_VALUE
        return (value or "").rstrip("\n") if is_known else UNKNOWN + written


def _reads_a_file(command: Command) -> bool:
    """Of one whose output is plain. A here-document is written out in the script."""
    is_given = any(each.operator.startswith("<<") for each in command.redirections)
    return command[0].text in ("cat", "tee") and not (is_given and len(command) == 1)


def _emptied(around: Surroundings, file: str) -> Sides:
    return Sides(around.text_of(file) or "", "", whole=False)
