"""The files that agents load when they touch a matching path."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from rulewheel.ids import content_id
from rulewheel_app.agents import all_agents
from rulewheel_app.destinations.blocks import capped
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.globs import globs_in
from rulewheel_app.destinations.markdown import bullet, slug_of

_MOST_SCOPES = 10
_NAME = "rulewheel-*-" + "[0-9a-f]" * 8
_READERS = [agent for agent in all_agents() if agent.scoped_file]


@dataclass(frozen=True)
class ScopedFile:
    path: str
    front_matter: str
    body: str


def scoped_files(
    rules: Sequence[BundledRule],
    agents: Collection[str],
    budget: int,
    new_to: Callable[[str, Sequence[BundledRule]], Sequence[BundledRule]],
) -> Iterator[ScopedFile]:
    """One for each agent and scope, for the scopes of the most useful rules."""
    by_globs: dict[tuple[str, ...], list[BundledRule]] = defaultdict(list)
    for rule in rules:
        if included := globs_in(rule.scope)[0]:
            by_globs[tuple(sorted(included))].append(rule)
    for globs, own in list(by_globs.items())[:_MOST_SCOPES]:
        name = f"rulewheel-{slug_of(globs[0])}-{content_id(globs)[:8]}"
        for agent in _READERS:
            if agent.name in agents and (new := new_to(agent.name, own)):
                path = agent.scoped_file.format(name)
                body = capped("## Rules for these files", list(map(bullet, new)), "\n", budget)
                yield ScopedFile(path, f"---\n{agent.scope_header(path, list(globs))}\n---\n", body)


def is_scoped_file(path: str) -> bool:
    return any(fnmatchcase(path, agent.scoped_file.format(_NAME)) for agent in _READERS)


def scoped_on_disk(top: Path) -> list[str]:
    """By name alone. One with no block is a person's, and a sync leaves it as it is."""
    found = (file for agent in _READERS for file in top.glob(agent.scoped_file.format(_NAME)))
    return sorted(file.relative_to(top).as_posix() for file in found)
