"""A rule's history: each entry of its audit log, with what that changed."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from rulewheel.decisions.evolve_rule import evolved
from rulewheel.decisions.quotations import BLANK
from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.audit import AuditEntry
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.domain.values import Value
from rulewheel.errors import NotFoundError
from rulewheel.events import decisions as d
from rulewheel.publication.public_rule import public
from rulewheel_app.services.review.check_text import check_as_text
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace


class Difference(Value):
    field: str
    old: str
    new: str


class HistoryEntry(AuditEntry):
    version: int | None = Field(description="If it gave the rule other content: which, from 1.")
    content: RuleContent | None = Field(description="That version's.")
    differences: tuple[Difference, ...]
    digest: str | None = Field(description="The rule's, as this left it.")

    @property
    def caption(self) -> str:
        return f"{self.at:%Y-%m-%d %H:%M} UTC, {self.who}: {self.in_words}"


@served(TokenRole.READER)
def rule_history(workspace: Workspace, rule_id: str) -> list[HistoryEntry]:
    """The newest first. It is read from the journal, so what is forgotten there is not in it."""
    with workspace.reading() as state:
        rule_id = state.rules.full_id(rule_id)
        log = state.audit.with_steps(rule_id)
        steps = state.steps.numbered({step for step, one in log if one.may_change_a_rule})
    rule: Rule | None = None
    entries, versions = [], 0
    for step, entry in log:
        before = rule
        if entry.may_change_a_rule and step in steps:
            rule = _after(steps.pop(step).decisions, rule_id, before)
        content = rule.content if rule and (not before or before.content != rule.content) else None
        versions += content is not None
        entries.append(
            HistoryEntry(
                **dict(entry),
                version=versions if content else None,
                content=public(content) if content and content != BLANK else None,
                differences=differences(before, rule) if before and rule else (),
                digest=rule.digest if rule else None,
            )
        )
    return entries[::-1]


def content_at(history: Sequence[HistoryEntry], version: int) -> RuleContent:
    for entry in history:
        if entry.version == version and entry.content:
            return entry.content
    raise NotFoundError(f"the rule's history has no version {version}")


def changes_since(history: Sequence[HistoryEntry], digest: str) -> list[HistoryEntry]:
    """The oldest first. For a digest that the rule never had here, only the last change."""
    changes = [one for one in history if one.differences]
    for number, entry in enumerate(history):
        if entry.digest and digest.startswith(entry.digest):
            return [one for one in history[:number] if one.differences][::-1]
    return changes[:1]


def differences(old: Rule, new: Rule) -> tuple[Difference, ...]:
    if old == new:
        return ()
    before, after = dict(_in_words(old)), dict(_in_words(new))
    return tuple(
        Difference(field=name, old=before[name], new=after[name])
        for name in before
        if before[name] != after[name]
    )


def _after(decisions: Sequence[d.Decision], rule_id: str, rule: Rule | None) -> Rule | None:
    for one in decisions:
        if isinstance(one, d.ProposalApproved | d.RuleRevised | d.RuleTakenIn):
            rule = one.rule if one.rule.id == rule_id else rule
        elif isinstance(one, d.StatusChange) and rule and one.rule_id == rule_id:
            rule = evolved(rule, one)
    return rule


def _in_words(rule: Rule) -> Iterator[tuple[str, str]]:
    content = public(rule.content)
    yield "statement", content.statement
    yield "modality", content.modality
    yield "severity", content.severity
    yield "scope", " ".join(content.scope) or "everywhere"
    yield "rationale", content.rationale
    yield "examples", "\n".join(f"{one.wrong} → {one.right}" for one in content.examples)
    yield "check", check_as_text(content.check)
    yield "maturity", rule.status
    until = rule.paused_until
    yield "pause", f"until {until:%Y-%m-%d %H:%M} UTC" if until else "none"
