"""What a step makes of its rules' verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from rulewheel.domain.proposals import AnalysisType, Draft, Origin, Proposal
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.decisions import ProposalDrafted
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import ProposeRule
from rulewheel.events.meta import (
    MetaDecision,
    MetaProposalBlocked,
    MetaProposalEmitted,
    MetaRuleEvaluated,
    MetaRuleSkipped,
)
from rulewheel.ids import content_id
from rulewheel.learning.synthesis.backtest import backtest_examples
from rulewheel.learning.validity import as_proposed
from rulewheel.meta.details import safe_text
from rulewheel.meta.settings import RuleSetting
from rulewheel.meta.verdicts import NewRule, Retirement, RuleVerdict
from rulewheel.publication.public_rule import public

# The rest enter with later steps, so that no rule floods the queue or outgrows a step.
MOST_PROPOSALS = 10
_LARGEST_RULE = 16 * 1024


@dataclass(frozen=True)
class MetaOutcome:
    """What came of one rule."""

    event: MetaRuleEvaluated | MetaRuleSkipped
    proposals: Sequence[Proposal] = ()


def failure(setting: RuleSetting, cause: str) -> MetaOutcome:
    """A rule that gave no verdict has failed."""
    blocking = setting.severity == "fail"
    return MetaOutcome(
        MetaRuleEvaluated(name=setting.name, severity="fail", blocking=blocking, error=cause)
    )


def result_of(
    setting: RuleSetting, verdict: RuleVerdict, rule: Callable[[str], Rule | None], now: datetime
) -> MetaOutcome:
    """The name is the setting's, whatever the verdict calls itself."""
    name, details = setting.name, verdict.details
    if verdict.severity == "skip":
        return MetaOutcome(MetaRuleSkipped(name=name, reason=verdict.reason or "", details=details))
    try:
        proposals = [
            _adding(asked, now) if isinstance(asked, NewRule) else _retiring(asked, rule, now)
            for asked in verdict.proposals
        ]
    except BadInputError as error:
        return failure(setting, safe_text(f"its proposal cannot be used: {error}"))
    blocking = verdict.severity == setting.severity == "fail"
    event = MetaRuleEvaluated(
        name=name, severity=verdict.severity, details=details, blocking=blocking
    )
    return MetaOutcome(event, [proposal for proposal in proposals if proposal])


def decide_step(
    results: Sequence[MetaOutcome], is_known: Callable[[str], bool]
) -> list[MetaDecision | ProposalDrafted]:
    """A proposal enters the queue once, whatever became of it there."""
    decisions: list[MetaDecision | ProposalDrafted] = [result.event for result in results]
    blocked = any(isinstance(one, MetaRuleEvaluated) and one.blocking for one in decisions)
    taken: set[str] = set()
    for result in results:
        new = {p.id: p for p in result.proposals if p.id not in taken and not is_known(p.id)}
        for proposal in list(new.values())[:MOST_PROPOSALS]:
            taken.add(proposal.id)
            kind = MetaProposalBlocked if blocked else MetaProposalEmitted
            name, summary = result.event.name, _summary(proposal.draft)
            decisions.append(kind(name=name, proposal_id=proposal.id, summary=summary))
            if not blocked:
                decisions.append(ProposalDrafted(proposal=proposal))
    return decisions


def _adding(asked: NewRule, now: datetime) -> Proposal:
    # It is redacted as a person's would be.
    command = ProposeRule(content=RuleContent(**dict(asked)), actor=Origin.META_LOOP)
    content = admit(Event("", "", now, command)).data.content
    if len(content.model_dump_json()) > _LARGEST_RULE:
        raise BadInputError(f"it is larger than {_LARGEST_RULE // 1024} KiB")
    content = as_proposed(content)
    identity = content.model_dump(mode="json", exclude={"rationale", "examples"})
    draft = Draft(content=content, backtest=backtest_examples(content), confidence=1)
    return _proposal(identity, draft, now)


def _retiring(
    asked: Retirement, rule_of: Callable[[str], Rule | None], now: datetime
) -> Proposal | None:
    if (rule := rule_of(asked.rule_id)) is None:
        raise BadInputError(f"there is no rule {asked.rule_id}")
    if rule.retired_at:
        return None
    draft = Draft.on(rule, AnalysisType.RETIRE_RULE, content=rule.content, confidence=1)
    identity = [rule.id, rule.revision, rule.restores]
    return _proposal(identity, draft, now, safe_text(asked.reason) or None)


def _proposal(identity: object, draft: Draft, now: datetime, reason: str | None = None) -> Proposal:
    return Proposal(
        id=content_id(Origin.META_LOOP, draft.analysis_type, identity),
        cluster_id=None,
        origin=Origin.META_LOOP,
        draft=draft,
        created_at=now,
        reason=reason,
    )


def _summary(draft: Draft) -> str:
    return f"{'Retire' if draft.rule_id else 'Add'}: {public(draft.content).statement}"
