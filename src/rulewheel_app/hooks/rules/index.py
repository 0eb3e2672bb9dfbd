"""The rules in force, compiled so that a firing reads only those that could concern it."""

from __future__ import annotations

import json
import marshal
import mmap
import os
import sys
from functools import cached_property

from rulewheel.checks.scope_match import covers
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import Json, checksum, stamp_of, write_bytes
from rulewheel_app.local.rule_files import RuleFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rulewheel.actions.other_forms import Forms
    from rulewheel.checks.conduct.breach import Conduct
    from rulewheel.checks.conduct.match import Pattern
    from rulewheel.checks.scope_match import Glob
    from rulewheel_app.hooks.rules.compile_index import Shape


class Index:
    """Rules are numbered in the bundle's order, the most useful first."""

    def __init__(
        self, place: Place, failing_open: FailingOpen, files: RuleFiles | None = None
    ) -> None:
        files = files or RuleFiles(place)
        self.version = files.version
        # The compiler's own stamp, so that an upgrade never reads an older form.
        compiler = os.path.join(os.path.dirname(__file__), "compile_index.py")
        key = [sys.version, stamp_of(compiler), files.version]
        file = place.file("indexes", checksum(place.checkout.top))
        self._scripts: dict[str, str] = {}
        self._held: dict[str, list[tuple[str, str]]] = {}
        self._reached: dict[str, set[int]] = {}
        self._loaded: dict[str, Any] = {}
        self._parts = _parts_in(file, key)
        if not self._parts:
            from rulewheel_app.hooks.rules.compile_index import compiled

            parts = compiled(files, failing_open.note)
            self._parts = {name: memoryview(marshal.dumps(part)) for name, part in parts.items()}
            sizes = {name: len(part) for name, part in self._parts.items()}
            with failing_open:
                write_bytes(file, b"".join([marshal.dumps((key, sizes)), *self._parts.values()]))

    @cached_property
    def ids(self) -> list[str]:
        return list(self._part("ids"))

    @cached_property
    def lines(self) -> list[str]:
        """Each rule as the agent is told it."""
        return list(self._part("lines"))

    @property
    def conflicts(self) -> list[str]:
        """A sentence for each rule that gives way to another."""
        return list(self._part("conflicts"))

    @property
    def everywhere(self) -> list[int]:
        """The rules that are worth telling before any file is touched."""
        return list(self._part("everywhere"))

    @cached_property
    def commands(self) -> list[tuple[int, str, str]]:
        """The command rules with their two sides, the oldest first."""
        return list(self._part("commands"))

    @cached_property
    def forms(self) -> dict[int, Forms]:
        """By command rule, the other forms of its old side."""
        return dict(self._part("forms"))

    @cached_property
    def conduct(self) -> list[tuple[int, Conduct]]:
        return list(self._part("conduct"))

    @property
    def looks_back(self) -> bool:
        """Only then is a history kept."""
        return bool(self._part("looks_back"))

    @property
    def marked(self) -> list[Pattern]:
        """The patterns that look back at more than a history keeps."""
        return list(self._part("marked"))

    def rule(self, number: int) -> Json:
        """As the bundle has it, and with `trusted`, without which it may rewrite nothing."""
        return dict(json.loads(self._rules[number]))

    def about(self, path: str) -> list[int]:
        """The rules that concern this file, and not every other as well."""
        scoped = self.in_scope(path) - self._part("by_syntax")
        checked = {number for number, _ in self.checks_for(path)}
        return sorted((scoped | checked).difference(self.everywhere))

    def checks_for(self, path: str) -> list[tuple[int, list[Shape]]]:
        """The rules that can flag the file."""
        if not self.is_host(path):
            reached = self.in_scope(path)
            return [c for c in self._part(f"checks:{self.language_of(path)}") if c[0] in reached]
        usual = [("", ""), *self._part("hosts")[os.path.splitext(path)[1].lower()]]
        parts = self._held.get(path, usual)
        return list({c[0]: c[1] for part in parts for c in self.checks_in(path, *part)}.items())

    def checks_in(self, path: str, language: str, extension: str) -> list[tuple[int, list[Shape]]]:
        """Those that can flag what a notebook or a component holds in one language."""
        reached = self._covering(path, extension)
        return [c for c in self._part(f"checks:{language}") if c[0] in reached]

    def is_host(self, path: str) -> bool:
        return os.path.splitext(path)[1].lower() in self._part("hosts")

    def may_check(self, path: str) -> bool:
        """Before its text is known, which may show a script or a host's language."""
        suffix = os.path.splitext(path)[1].lower()
        is_open = not suffix or suffix in self._part("rare") or self.is_host(path)
        return bool(self.ids) if is_open else bool(self.checks_for(path))

    def language_of(self, path: str) -> str:
        """Empty for a file with no grammar."""
        known = self._part("languages").get(os.path.splitext(path)[1].lower(), "")
        return str(known or self._scripts.get(path, ""))

    def recognise(self, path: str, text: str) -> None:
        """From here on a script, or a file with a rare extension, counts as of its language."""
        if self.is_host(path):
            from rulewheel.syntax.embedded_code import parts_of

            self._held[path] = [(p.language or "", p.extension) for p in parts_of(path, text)]
            return
        is_rare = os.path.splitext(path)[1].lower() in self._part("rare")
        if (is_rare or "#!" in text[:3]) and not self.language_of(path):
            from rulewheel.syntax.languages import EXTENSIONS, language_in

            if language := language_in(path, text):
                self._scripts[path] = language
                self._reached[path] = self._covering(path, EXTENSIONS[language][0])

    def in_scope(self, path: str) -> set[int]:
        if path not in self._reached:
            self._reached[path] = self._covering(path, "")
        return self._reached[path]

    def _covering(self, path: str, extension: str) -> set[int]:
        return {n for globs, own in self._scopes if covers(globs, path, extension) for n in own}

    @cached_property
    def _scopes(self) -> list[tuple[list[Glob], list[int]]]:
        return list(self._part("scopes"))

    @cached_property
    def _rules(self) -> list[str]:
        return list(self._part("rules"))

    def _part(self, name: str) -> Any:
        if name not in self._loaded:
            self._loaded[name] = marshal.loads(self._parts[name])
        return self._loaded[name]


def _parts_in(file: str, key: object) -> dict[str, memoryview]:
    """The file has its key and the sizes of its parts, and then the parts. Most are never read."""
    parts = {}
    try:
        with open(file, "rb") as stream:
            data = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        # Windows would not let a drain replace a file that is mapped.
        data = memoryview(bytes(data)) if sys.platform == "win32" else data
        known, sizes = marshal.loads(data)
        for name, size in reversed(sizes.items()):
            data, parts[name] = data[:-size], data[-size:]
        is_whole = marshal.loads(data) == (known, sizes)
    except (OSError, EOFError, ValueError, TypeError, AttributeError):  # so it is made again
        return {}
    return parts if known == key and is_whole else {}
