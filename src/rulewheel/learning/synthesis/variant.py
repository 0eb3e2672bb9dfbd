"""A variant: one shape that a lesson takes, as templates and as ast-grep rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rulewheel.checks.code.breadth import flags_a_whole_kind
from rulewheel.checks.code.conditions import Condition, constrained
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.learning.synthesis.backtest import hits_at, lingering
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.templates import Hole, Spelled, Template, holes_of, pieces


@dataclass(frozen=True)
class Variant:
    """`rules` all say the same: ast-grep needs two for an item that may end its list or not.

    One that is `inferred` is wider than any shape that people corrected, or mirrors one.
    """

    sites: Sequence[Site]
    templates: Sequence[Template]
    rules: tuple[SyntaxRule, ...]
    conditions: tuple[Condition, ...] = ()
    inferred: bool = False

    @property
    def pieces(self) -> list[Template]:
        return [piece for template in self.templates for piece in pieces(template)]

    @property
    def holes(self) -> list[Hole]:
        return list({h.name: h for t in self.templates for h in holes_of(t)}.values())

    @property
    def check(self) -> CodeCheck:
        return CodeCheck(self.rules)

    @property
    def caught(self) -> int:
        """How many of its own sites it flags."""
        cases = (site.case for site in self.sites)
        return sum(bool(hits_at(self.check, case.before, case.edit.old_span)) for case in cases)

    def spares(self, sites: Sequence[Site]) -> bool:
        """Whether it leaves their corrections alone."""
        return not any(lingering(self.check, site.case) for site in sites)

    @property
    def is_specific(self) -> bool:
        """`$A()` is every call, unless a condition says which. And a string is not enough."""
        parts = self.pieces
        spelled = any(isinstance(part, Spelled) for part in parts)
        shaped = len(parts) > 1 or not isinstance(parts[0], Hole)
        narrow = bool(spelled or self.rules[0].constraints or (shaped and self.conditions))
        return narrow and not any(map(flags_a_whole_kind, self.rules))

    def narrowed(self, conditions: Sequence[Condition]) -> "Variant":
        rules = self.rules
        for condition in conditions:
            rules = tuple(constrained(rule, condition) for rule in rules)
        return replace(self, rules=rules, conditions=(*self.conditions, *conditions))
