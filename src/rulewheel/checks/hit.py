"""A place that a check matched."""

from dataclasses import dataclass, field

from ast_grep_py import SgNode

from rulewheel.checks.kinds import CommandCheck, Phrase, SyntaxRule


@dataclass(frozen=True)
class Hit:
    start: int
    end: int
    by: SyntaxRule | Phrase | CommandCheck
    node: SgNode | None = field(default=None, compare=False)
