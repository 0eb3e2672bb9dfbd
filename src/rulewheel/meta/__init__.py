"""Rules about how the agents and the rules fare. `docs/guides/meta-rules.md` is the guide.

The names below are public. They load on first use, since every command reads the settings here.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulewheel.checks.code.phrase import Phrase as Phrase
    from rulewheel.checks.code.syntax_rule import SyntaxRule as SyntaxRule
    from rulewheel.checks.kinds.code import CodeCheck as CodeCheck
    from rulewheel.checks.kinds.command import CommandCheck as CommandCheck
    from rulewheel.meta.catalogue import RuleRegistry as RuleRegistry
    from rulewheel.meta.catalogue import registry as registry
    from rulewheel.meta.context import MetaLoopContext as MetaLoopContext
    from rulewheel.meta.context import RuleStanding as RuleStanding
    from rulewheel.meta.context import Spend as Spend
    from rulewheel.meta.context import TaskOutcome as TaskOutcome
    from rulewheel.meta.context import ToolFailure as ToolFailure
    from rulewheel.meta.verdicts import MetaRule as MetaRule
    from rulewheel.meta.verdicts import NewRule as NewRule
    from rulewheel.meta.verdicts import Retirement as Retirement
    from rulewheel.meta.verdicts import RuleVerdict as RuleVerdict

_HOMES = {
    "CodeCheck": "checks.kinds.code",
    "CommandCheck": "checks.kinds.command",
    "Phrase": "checks.code.phrase",
    "SyntaxRule": "checks.code.syntax_rule",
    **dict.fromkeys(("RuleRegistry", "registry"), "meta.catalogue"),
    **dict.fromkeys(
        ("MetaLoopContext", "RuleStanding", "Spend", "TaskOutcome", "ToolFailure"), "meta.context"
    ),
    **dict.fromkeys(("MetaRule", "NewRule", "Retirement", "RuleVerdict"), "meta.verdicts"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulewheel.meta' has no attribute {name!r}")
    return getattr(import_module(f"rulewheel.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
