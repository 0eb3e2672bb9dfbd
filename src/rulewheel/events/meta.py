"""What a step of the meta-loop concludes."""

from typing import Any, Literal

from pydantic import Field

from rulewheel.domain.values import Name, Value


class MetaRuleEvaluated(Value):
    kind: Literal["meta.rule.evaluated"] = "meta.rule.evaluated"
    name: Name
    severity: Literal["pass", "warn", "fail"]
    details: dict[str, Any] = Field(default_factory=dict)
    blocking: bool = Field(False, description="It failed, and is configured as `fail`.")
    error: str | None = Field(None, description="Why the rule gave no verdict, which is a failure.")


class MetaRuleSkipped(Value):
    kind: Literal["meta.rule.skipped"] = "meta.rule.skipped"
    name: Name
    reason: str
    details: dict[str, Any] = Field(default_factory=dict)


class MetaProposalEmitted(Value):
    kind: Literal["meta.rule.proposal_emitted"] = "meta.rule.proposal_emitted"
    name: Name
    proposal_id: Name
    summary: str = ""


class MetaProposalBlocked(Value):
    """It did not enter the queue. A later step may yet emit it."""

    kind: Literal["meta.rule.proposal_blocked"] = "meta.rule.proposal_blocked"
    name: Name
    proposal_id: Name
    summary: str = ""


MetaDecision = MetaRuleEvaluated | MetaRuleSkipped | MetaProposalEmitted | MetaProposalBlocked
