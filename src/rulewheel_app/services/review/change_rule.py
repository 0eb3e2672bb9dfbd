"""A person's changes to a rule. Each needs a reason. Ids may be unique prefixes."""

from rulewheel.domain.proposals import Origin
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.domain.values import valid
from rulewheel.events.decisions import MaturityChanged, ProposalDrafted
from rulewheel.events.inputs import (
    ChangeRule,
    Changes,
    DemoteRule,
    EditRule,
    PromoteRule,
    RestoreRule,
    RetireRule,
)
from rulewheel_app.services.review.repository_objections import require_reach
from rulewheel_app.services.workspace import Workspace

Move = MaturityChanged | ProposalDrafted


class Lifecycle:
    """Each call returns the rule as it then stands."""

    def __init__(self, workspace: Workspace, rule_id: str) -> None:
        self._workspace = workspace
        with workspace.reading() as state:
            self.rule = state.rules.named(rule_id)

    def promote(self, reason: str, to: Maturity | None = None) -> Rule:
        """One level up, unless `to` says."""
        return self._change(
            PromoteRule, reason, to=to or self.rule.maturity.above or Maturity.PROVEN
        )

    def demote(self, reason: str, to: Maturity | None = None) -> Rule:
        return self._change(DemoteRule, reason, to=to or Maturity.EXPERIMENTAL)

    def edit(self, reason: str, changes: Changes) -> Rule:
        content = self.rule.content
        require_reach(self._workspace, content, changes, [one.path for one in content.examples])
        return self._change(EditRule, reason, changes=changes)

    def retire(self, reason: str) -> Rule:
        return self._change(RetireRule, reason)

    def restore(self, reason: str) -> Rule:
        return self._change(RestoreRule, reason)

    def _change(self, command: type[ChangeRule], reason: str, **fields: object) -> Rule:
        workspace = self._workspace
        workspace.carry_out(
            valid(command, actor=workspace.actor, rule_id=self.rule.id, reason=reason, **fields)
        )
        with workspace.reading() as state:
            return state.rules.named(self.rule.id)


def graduate_now(workspace: Workspace) -> list[Move]:
    """On all that has been appended so far. Returns the moves and the proposals that it made."""
    from rulewheel_streams.jobs.graduation import graduate

    deployment = workspace.deployment
    with workspace.reading() as state:
        before = state.steps.last()
    deployment.log.expect_all()
    deployment.settle(workspace.project)  # which runs the job too, if it is overdue
    graduate(deployment.context, workspace.project)
    with workspace.reading() as state:
        made = [
            one for step in state.steps.after(before) if not step.cause for one in step.decisions
        ]
    return [
        one
        for one in made
        if isinstance(one, MaturityChanged)
        or (isinstance(one, ProposalDrafted) and one.proposal.origin is Origin.JUDGEMENTS)
    ]
