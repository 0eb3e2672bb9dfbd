"""A person's changes to a rule and to its links. Ids may be unique prefixes."""

from datetime import datetime

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.links import Link, Relation
from rulewheel.domain.proposals import Origin
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.events.decisions import MaturityChanged, ProposalDrafted
from rulewheel.events.inputs import (
    ChangeRule,
    Changes,
    DemoteRule,
    EditRule,
    LinkCommand,
    LinkRules,
    PauseRule,
    PromoteRule,
    RestoreRule,
    RetireRule,
    UnlinkRules,
)
from rulewheel_app.services.review.decide import decide
from rulewheel_app.services.review.read_rules import rule_named
from rulewheel_app.services.review.repository_objections import require_reach
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace

Move = MaturityChanged | ProposalDrafted


class Lifecycle:
    """Each call returns the rule as it then stands."""

    def __init__(self, workspace: Workspace, rule_id: str) -> None:
        self._workspace = workspace
        self.rule = rule_named(workspace, rule_id)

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

    def pause(self, reason: str, until: datetime | None) -> Rule:
        """For everyone. None ends the pause."""
        return self._change(PauseRule, reason, until=until)

    def retire(self, reason: str) -> Rule:
        return self._change(RetireRule, reason)

    def restore(self, reason: str) -> Rule:
        return self._change(RestoreRule, reason)

    def _change(self, command: type[ChangeRule], reason: str, **fields: object) -> Rule:
        decide(self._workspace, command, rule_id=self.rule.id, reason=reason, **fields)
        return rule_named(self._workspace, self.rule.id)


@served(TokenRole.MAINTAINER, changes_rules=True)
def graduate_now(workspace: Workspace) -> list[Move]:
    """On all that has been appended so far. Returns the moves and the proposals that it made."""
    from rulewheel_streams.jobs.graduation import graduate

    deployment = workspace.deployment
    with workspace.reading() as state:
        before = state.steps.last()
    workspace.settle_all()  # which runs the job too, if it is overdue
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


@served(TokenRole.MAINTAINER)
def change_link(
    workspace: Workspace,
    ends: tuple[str, str],
    relation: Relation,
    reason: str | None,
    remove: bool,
) -> tuple[Link, bool]:
    """Returns the link, and whether it was there before."""
    with workspace.reading() as state:
        rule_id, target_id = map(state.rules.full_id, ends)
        existed = state.links.like(Link.between(rule_id, relation, target_id)) is not None
    kind: type[LinkCommand] = UnlinkRules if remove else LinkRules
    fields = {"rule_id": rule_id, "relation": relation, "target_id": target_id, "reason": reason}
    return decide(workspace, kind, **fields).link, existed
