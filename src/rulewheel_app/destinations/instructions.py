"""What the agents read at the start of a conversation."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rulewheel_app.agents import all_agents, process_agent
from rulewheel_app.agents.agent import AGENTS_FILE
from rulewheel_app.config.destination_settings import EVERY_AGENT, DestinationSettings
from rulewheel_app.destinations.blocks import capped, fitting, size_of
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.markdown import bullet, cell, named, section
from rulewheel_app.destinations.routes import PROCESS_FILE

INSTRUCTION_FILES = {EVERY_AGENT: AGENTS_FILE} | {
    agent.name: agent.instruction_file for agent in all_agents() if agent.instruction_file
}
IMPORTS_AGENTS_FILE = re.compile(r"(?:^|\s)@(?:\./)?AGENTS\.md\b")
# Some agents read the process file only while there is no AGENTS.md.
SEE_PROCESS_FILE = f"Read `{PROCESS_FILE}` too, unless you have: it has more instructions.\n"
_HEAD = "## Rules of this project\n\nFollow these. The most important come first."
_TABLE = "## How to work here\n\n| Id | Rule |\n|---|---|"


def agents_in(top: Path, settings: DestinationSettings, has_process_rules: bool) -> set[str]:
    """The configured ones, else those of which the repository shows a sign."""
    if settings.instructions is not None:
        return set(settings.instructions)
    seen = {a.name for a in all_agents() if any(os.path.lexists(top / s) for s in a.signs)}
    return {EVERY_AGENT, *seen, *[process_agent().name] * has_process_rules}


def instruction_body(
    listed: Sequence[BundledRule], process: Sequence[BundledRule], budget: int
) -> str | None:
    """Process rules get a row and a section each, in at most half of the budget."""

    def size(rule: BundledRule) -> int:
        return size_of(f"{_row(rule)}\n{section(rule, 3)}\n\n")

    in_full = fitting(process, size, budget // 2)
    table = "\n".join([_TABLE, *map(_row, in_full)])
    tail = "\n\n".join([table, *(section(rule, 3) for rule in in_full)]) if in_full else ""
    written = {rule.id for rule in in_full}
    bullets = [bullet(rule) for rule in listed if rule.id not in written]
    head = capped(_HEAD, bullets, "\n", budget - size_of(tail)) if bullets else ""
    return "\n\n".join(filter(None, (head, tail))) or None


def _row(rule: BundledRule) -> str:
    return f"| {named(rule)} | {cell(rule.statement)} |"
