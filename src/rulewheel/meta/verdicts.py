"""A meta rule, and what it answers."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, Self, TypedDict, Unpack, runtime_checkable

from pydantic import ConfigDict, Field

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.domain.rules import AnyCheck, Rationale, RuleContent
from rulewheel.domain.values import Name, Value
from rulewheel.meta.context import MetaLoopContext

Severity = Literal["pass", "warn", "fail", "skip"]
NO_OBSERVATIONS = "no_observations"


class NewRule(RuleContent):
    """Proposes a rule. It stays one proposal however its rationale and examples vary."""

    model_config = ConfigDict(extra="forbid")

    check: AnyCheck = Guidance()


class Retirement(Value):
    """Proposes to retire a rule."""

    model_config = ConfigDict(extra="forbid")

    rule_id: Name
    reason: Rationale = ""


class _Grounds(TypedDict, total=False):
    rule: str | None
    details: Mapping[str, Any] | None
    proposal: NewRule | Retirement | None
    proposals: Iterable[NewRule | Retirement]


class RuleVerdict(Value):
    """Build one with `pass_`, `warn`, `fail` or `skip`."""

    severity: Severity
    rule: str | None = None
    details: dict[Any, Any] = Field(default_factory=dict)
    reason: str | None = None
    proposals: tuple[NewRule | Retirement, ...] = ()

    @property
    def proposal(self) -> NewRule | Retirement | None:
        return next(iter(self.proposals), None)

    @classmethod
    def pass_(cls, **grounds: Unpack[_Grounds]) -> Self:
        return cls._of("pass", **grounds)

    @classmethod
    def warn(cls, **grounds: Unpack[_Grounds]) -> Self:
        return cls._of("warn", **grounds)

    @classmethod
    def fail(cls, **grounds: Unpack[_Grounds]) -> Self:
        return cls._of("fail", **grounds)

    @classmethod
    def skip(
        cls, reason: str, *, rule: str | None = None, details: Mapping[str, Any] | None = None
    ) -> Self:
        """For too little data, which must never look like a pass."""
        explained = {**(details or {}), "reason": reason}
        return cls(severity="skip", rule=rule, reason=reason, details=explained)

    @classmethod
    def _of(
        cls,
        severity: Severity,
        rule: str | None = None,
        details: Mapping[str, Any] | None = None,
        proposal: NewRule | Retirement | None = None,
        proposals: Iterable[NewRule | Retirement] = (),
    ) -> Self:
        asked = (*proposals,) if proposal is None else (proposal, *proposals)
        return cls(severity=severity, rule=rule, details=dict(details or {}), proposals=asked)


@runtime_checkable
class MetaRule(Protocol):
    """Its constructor takes the `params` of its setting."""

    @property
    def name(self) -> str: ...

    async def evaluate(self, context: MetaLoopContext) -> RuleVerdict: ...
