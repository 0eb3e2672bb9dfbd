"""The files that Claude Code, Cursor and Copilot load when they touch a matching path."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from rulewheel.ids import content_id
from rulewheel_app.config.destination_settings import Agent
from rulewheel_app.destinations.blocks import capped
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.globs import globs_in
from rulewheel_app.destinations.markdown import bullet, slug_of

_MOST_SCOPES = 10
_NAME = "rulewheel-*-" + "[0-9a-f]" * 8


@dataclass(frozen=True)
class ScopedFile:
    path: str
    front_matter: str
    body: str


def _claude(_: str, globs: list[str]) -> str:
    return f"paths: {json.dumps(globs, ensure_ascii=False)}"


def _cursor(path: str, globs: list[str]) -> str:
    # One of Cursor's readers keeps quotes, and the other is YAML, where no value starts with `*`.
    # The file's own path, put first, suits both.
    safe = globs if "/" in globs[0] and globs[0][0].isalnum() else [path, *globs]
    return f"description: Rules of this project\nglobs: {','.join(safe)}\nalwaysApply: false"


def _copilot(_: str, globs: list[str]) -> str:
    return f"applyTo: {json.dumps(','.join(globs), ensure_ascii=False)}"


_FORMS: dict[Agent, tuple[str, Callable[[str, list[str]], str]]] = {
    "claude": (".claude/rules/{}.md", _claude),
    "cursor": (".cursor/rules/{}.mdc", _cursor),
    "copilot": (".github/instructions/{}.instructions.md", _copilot),
}


def scoped_files(
    rules: Sequence[BundledRule], agents: Collection[Agent], budget: int
) -> Iterator[ScopedFile]:
    """One for each agent and scope, for the scopes of the most useful rules."""
    by_globs: dict[tuple[str, ...], list[BundledRule]] = defaultdict(list)
    for rule in rules:
        if included := globs_in(rule.scope)[0]:
            by_globs[tuple(sorted(included))].append(rule)
    for globs, own in list(by_globs.items())[:_MOST_SCOPES]:
        name = f"rulewheel-{slug_of(globs[0])}-{content_id(globs)[:8]}"
        for agent, (place, header) in _FORMS.items():
            if agent in agents:
                path = place.format(name)
                body = capped("## Rules for these files", list(map(bullet, own)), "\n", budget)
                yield ScopedFile(path, f"---\n{header(path, list(globs))}\n---\n", body)


def is_scoped_file(path: str) -> bool:
    return any(fnmatchcase(path, place.format(_NAME)) for place, _ in _FORMS.values())


def scoped_on_disk(top: Path) -> list[str]:
    """By name alone. One with no block is a person's, and a sync leaves it as it is."""
    found = (file for place, _ in _FORMS.values() for file in top.glob(place.format(_NAME)))
    return sorted(file.relative_to(top).as_posix() for file in found)
