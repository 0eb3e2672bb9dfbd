"""The rules that an agent already gets from a person's own text, and that no block repeats."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from rulewheel.checks.managed_block import PROSE_SUFFIXES
from rulewheel.domain.rules import WrittenLine
from rulewheel.text.passages import Document, directive_id
from rulewheel_app.agents import all_agents
from rulewheel_app.agents.agent import AGENTS_FILE
from rulewheel_app.destinations.bundle import Bundle, BundledRule
from rulewheel_app.destinations.front_matter import split_front_matter
from rulewheel_app.destinations.managed_files import ManagedFiles


class AlreadySaid:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._files = ManagedFiles(top, 0)
        self._documents: dict[str, Document] = {}
        self._ids: dict[tuple[str, str], set[str]] = {}

    def with_own_lines(self, rule: BundledRule, committed: Bundle | None) -> BundledRule:
        """Not those of another repository. One that has gone stays until its rule is reviewed."""
        if not rule.written_in:
            return rule
        before = (one for one in (committed.rules if committed else ()) if one.id == rule.id)
        kept = {line.id for one in before for line in one.written_in}
        lines = [one for one in rule.written_in if one.id in kept or self._holds(one.path, one)]
        return rule.model_copy(update={"written_in": tuple(lines)})

    def new_to(self, name: str, rules: Sequence[BundledRule]) -> list[BundledRule]:
        """Those that the agent does not get yet. Any other name stands for AGENTS.md alone."""
        if not any(rule.written_in for rule in rules):
            return list(rules)
        agent = next((agent for agent in all_agents() if agent.name == name), None)
        first = (agent and agent.instruction_file) or AGENTS_FILE
        names = [first, agent.scoped_file.format("*"), *agent.other_files] if agent else [first]
        if agent and agent.takes_process_rules and self._files.own_text(first) is None:
            names.append(first := AGENTS_FILE)
        loaded = list(self._with_imports(first)) if agent and agent.follows_imports else [first]
        reals = set(map(self._files.real, loaded))

        def is_said(line: WrittenLine) -> bool:
            return (
                any(fnmatchcase(f"/{line.path}", f"*/{name}") for name in names)
                or self._files.real(line.path) in reals
                or any(self._holds(path, line) for path in loaded)
            )

        return [rule for rule in rules if not any(map(is_said, rule.written_in))]

    def _with_imports(self, first: str) -> Iterator[str]:
        paths = [first]
        for path in paths:
            yield path
            folder = self._files.real(path).parent
            for name in self._document(path).imports():
                target = os.path.relpath(folder / name, self._top)
                is_inside = not target.startswith("..") and name.endswith(PROSE_SUFFIXES)
                if is_inside and target not in paths and self._files.own_text(target):
                    paths.append(target)

    def _holds(self, path: str, line: WrittenLine) -> bool:
        """The file may be a copy of the line's own."""
        if (key := (path, line.path)) not in self._ids:
            passages = self._document(path).passages()
            self._ids[key] = {directive_id(line.path, passage) for passage in passages}
        return line.id in self._ids[key]

    def _document(self, path: str) -> Document:
        if path not in self._documents:
            text = split_front_matter(self._files.own_text(path) or "")[1]
            self._documents[path] = Document(text)
        return self._documents[path]
