"""What a check flags in a real repository."""

import re
from collections.abc import Callable

from rulewheel.checks.code.syntax_rule import METAVARIABLE, pattern_of
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.proposals import Backtest
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value

_MOST_FILES, _FEW_FILES, _FEW_HITS = 0.5, 5, 20


class Trial(Value):
    """`files` are those that the check applies to, and `searched` those of them that were read."""

    files: int
    searched: int
    files_hit: int
    hits: int
    places: tuple[str, ...]

    def summary(self) -> str:
        unread = self.files - self.searched
        return (
            f"{self.hits:,} hit{'s' * (self.hits != 1)} in {self.files_hit:,} "
            f"of {self.searched:,} file{'s' * (self.searched != 1)} that it applies to"
            + f" ({unread:,} more not searched)"
            * (unread > 0)
        )

    def refutes(self, check: Check, result: Backtest | None) -> bool:
        """What most files do was accepted, unless one named thing is giving way to another."""
        common = self.files_hit > max(_FEW_FILES, _MOST_FILES * self.searched)
        migrates = result is not None and result.fixed * 2 > result.originals and _names(check)
        return common and self.hits > _FEW_HITS and not migrates


# Runs a rule on a project's repository. None where that is not at hand.
TryOut = Callable[[str, RuleContent], Trial | None]


def _names(check: Check) -> bool:
    patterns = (METAVARIABLE.sub("", pattern_of(rule.rule) or "") for rule in check.syntax_rules)
    return all(re.search(r"[A-Za-z]{2}", pattern) for pattern in patterns)
