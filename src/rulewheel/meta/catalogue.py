"""The registry: the rules that a deployment can opt in to by name."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from rulewheel.errors import WrongCallError
from rulewheel.meta.agent_rules import BudgetDrift, HighFailRate, RepeatedToolFailure
from rulewheel.meta.instantiate import build
from rulewheel.meta.nearest_name import no_such
from rulewheel.meta.upkeep_rules import IdleRule, NoisyRule, RuleRecurrence
from rulewheel.meta.verdicts import MetaRule

BUILT_IN = (HighFailRate, BudgetDrift, RepeatedToolFailure, RuleRecurrence, NoisyRule, IdleRule)
T = TypeVar("T")


class RuleRegistry:
    """Iterating gives the names."""

    def __init__(self, rules: Iterable[object] = ()) -> None:
        self._rules: dict[str, object] = {}
        for rule in rules:
            self.register(rule)

    def register(self, rule: T) -> T:
        """Takes a class or an instance, and returns it. It may replace a built-in rule."""
        name = getattr(rule, "name", None)
        if not isinstance(name, str) or not callable(getattr(rule, "evaluate", None)):
            raise WrongCallError("a meta rule needs a `name` and an `evaluate` method")
        if self._rules.get(name, rule) not in (rule, *BUILT_IN):
            raise WrongCallError(f"another meta rule is already named {name}")
        self._rules[name] = rule
        return rule

    def create(self, name: str, /, **params: Any) -> MetaRule:
        if name not in self._rules:
            raise WrongCallError(no_such("meta rule", name, self._rules))
        return build(self._rules[name], params)

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)


registry = RuleRegistry(BUILT_IN)
