"""What the agents read at the start of a conversation."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rulewheel_app.config.destination_settings import Agent, DestinationSettings
from rulewheel_app.destinations.blocks import capped, fitting, size_of
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.markdown import bullet, cell, named, section
from rulewheel_app.destinations.routes import PROCESS_FILE

AGENTS_FILE = "AGENTS.md"
INSTRUCTION_FILES: dict[Agent, str] = {
    "agents": AGENTS_FILE,
    "claude": PROCESS_FILE,
    "gemini": "GEMINI.md",
    "copilot": ".github/copilot-instructions.md",
}
IMPORTS_AGENTS_FILE = re.compile(r"(?:^|\s)@(?:\./)?AGENTS\.md\b")
# Some agents read CLAUDE.md only while there is no AGENTS.md.
SEE_CLAUDE_FILE = f"Read `{PROCESS_FILE}` too, unless you have: it has more instructions.\n"
_SIGNS: dict[Agent, tuple[str, ...]] = {
    "claude": (PROCESS_FILE, ".claude"),
    "gemini": (INSTRUCTION_FILES["gemini"], ".gemini"),
    "cursor": (".cursor", ".cursorrules"),
    "copilot": (INSTRUCTION_FILES["copilot"], ".github/instructions"),
}
_HEAD = "## Rules of this project\n\nFollow these. The most important come first."
_TABLE = "## How to work here\n\n| Id | Rule |\n|---|---|"


def agents_in(top: Path, settings: DestinationSettings, has_process_rules: bool) -> set[Agent]:
    """The configured ones, else those of which the repository shows a sign."""
    if settings.instructions is not None:
        return set(settings.instructions)
    seen = {a for a, signs in _SIGNS.items() if any(os.path.lexists(top / s) for s in signs)}
    seen.add("agents")
    return seen | {"claude"} if has_process_rules else seen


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
