"""What a person's command does to a proposal."""

from datetime import datetime

from rulewheel.decisions.rule_commands import require_in_force, revised
from rulewheel.domain.proposals import AnalysisType, Draft, Origin, Proposal, Status
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.errors import BadInputError
from rulewheel.events.answers import AnswerOnProposal
from rulewheel.events.decisions import (
    CommandDeferred,
    CommandRefused,
    Decision,
    ProposalApproved,
    ProposalDismissed,
    ProposalDrafted,
    ProposalReworded,
    RuleRetired,
    WordingFailed,
)
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import (
    ApproveProposal,
    Command,
    DismissProposal,
    EditProposal,
    ProposeRule,
)
from rulewheel.ids import content_id
from rulewheel.learning.synthesis.backtest import backtest_examples
from rulewheel.learning.validity import as_proposed, validate_content, with_changes
from rulewheel.personal_names import PERSONAL_MARK, PERSONAL_PROJECT
from rulewheel.publication.offer import offered

STALE_PROPOSAL = "the proposal has changed since it was shown"


def proposal_named(command: Command) -> str:
    if isinstance(command, ProposeRule):
        return content_id("proposal", command.content.model_dump(mode="json"))
    assert isinstance(command, ApproveProposal | DismissProposal | EditProposal | AnswerOnProposal)
    return command.proposal_id


def decide_command(
    event: Event[Command], proposal: Proposal | None, rule: Rule | None
) -> list[Decision]:
    """`proposal` is the one that the command names, and `rule` the one that it would change."""
    command = event.data
    try:
        if isinstance(command, ProposeRule):
            return _propose(command, event.time, proposal)
        if proposal is None:
            return [CommandDeferred(command_id=event.id, proposal_id=proposal_named(command))]
        if isinstance(command, ApproveProposal):
            mark = PERSONAL_MARK * (event.project == PERSONAL_PROJECT)
            return _approve(command, event.time, proposal, rule, mark)
        if isinstance(command, DismissProposal):
            return _dismiss(command, proposal)
        if isinstance(command, AnswerOnProposal):
            return _word(command, proposal)
        assert isinstance(command, EditProposal)
        return _edit(command, proposal)
    except BadInputError as refusal:
        return [CommandRefused(command_id=event.id, reason=str(refusal))]


def _propose(command: ProposeRule, time: datetime, known: Proposal | None) -> list[Decision]:
    if known and known.status is Status.DISMISSED:
        raise BadInputError(f"{known.decided_by} dismissed this very rule, so word it differently")
    if known:
        return []
    content = as_proposed(command.content)
    draft = Draft(content=content, backtest=backtest_examples(content), confidence=1)
    proposal = Proposal(
        id=proposal_named(command),
        cluster_id=None,
        origin=Origin.PERSON,
        draft=draft,
        created_at=time,
    )
    return [ProposalDrafted(proposal=proposal)]


def _approve(
    command: ApproveProposal, time: datetime, proposal: Proposal, rule: Rule | None, mark: str
) -> list[Decision]:
    if proposal.status is Status.APPROVED:
        return []
    _require_pending(proposal)
    _require_seen(command.digest, proposal)
    if rule and rule.revision != proposal.draft.rule_revision:
        raise BadInputError("the rule has changed since the proposal was drafted")
    content = offered(proposal).draft.content
    if rule:
        require_in_force(rule)
        if proposal.draft.analysis_type is AnalysisType.RETIRE_RULE:
            approved = ProposalApproved(proposal_id=proposal.id, actor=command.actor, rule=rule)
            return [approved, RuleRetired(rule_id=rule.id, at=time)]
        narrows = proposal.origin is Origin.JUDGEMENTS and "check" not in proposal.edited_fields
        rule = revised(rule, content, time, narrows)
    else:
        rule = Rule(
            id=mark + content_id("rule", proposal.id),
            content=content,
            proposal_id=proposal.id,
            approved_by=command.actor,
            approved_at=time,
            revised_at=time,
            trial_since=time,
        )
    if command.enforce and rule.can_be_enforced:
        update = {"maturity": Maturity.STABLE, "matured_at": time, "moves": rule.moves + 1}
        rule = rule.model_copy(update=update)
    return [ProposalApproved(proposal_id=proposal.id, actor=command.actor, rule=rule)]


def _dismiss(command: DismissProposal, proposal: Proposal) -> list[Decision]:
    if proposal.status is Status.DISMISSED:
        return []
    _require_pending(proposal)
    _require_seen(command.digest, proposal)
    return [ProposalDismissed(proposal_id=proposal.id, actor=command.actor, reason=command.reason)]


def _edit(command: EditProposal, proposal: Proposal) -> list[Decision]:
    _require_pending(proposal)
    if proposal.draft.analysis_type is AnalysisType.RETIRE_RULE:
        raise BadInputError("a retirement cannot be edited: dismiss it, and edit the rule")
    changes = command.changes.given()
    # The same edit again, as by a double click, overwrites nobody's.
    if any(getattr(proposal.draft.content, name) != new for name, new in changes.items()):
        _require_seen(command.digest, proposal)
    content = with_changes(proposal.draft.content, changes)
    draft = proposal.draft.model_copy(update={"content": content})
    # The drafter tests it again on the whole evidence, where there is any.
    if {"check", "examples"} & changes.keys() or (
        "scope" in changes and proposal.origin is Origin.PERSON
    ):
        draft = draft.model_copy(update={"backtest": backtest_examples(content)})
    edited = tuple(sorted({*proposal.edited_fields, *changes}))
    update = {"draft": draft, "edited_fields": edited}
    return [ProposalReworded(proposal=proposal.model_copy(update=update))]


def _word(answer: AnswerOnProposal, proposal: Proposal) -> list[Decision]:
    _require_pending(proposal)
    if answer.digest != proposal.digest:
        raise BadInputError("the proposal has changed since it was read")
    if answer.content is None:
        return [WordingFailed(proposal_id=proposal.id, reason="the reader gave no lesson")]
    validate_content(answer.content)
    update = {"content": answer.content, "backtest": answer.backtest, "worded_by": answer.reader}
    worded = proposal.model_copy(update={"draft": proposal.draft.model_copy(update=update)})
    return [ProposalReworded(proposal=worded, by_reader=True)]


def _require_seen(digest: str | None, proposal: Proposal) -> None:
    if digest not in (None, proposal.digest):
        raise BadInputError(STALE_PROPOSAL)


def _require_pending(proposal: Proposal) -> None:
    if proposal.status is not Status.PENDING:
        raise BadInputError(f"the proposal was already {proposal.status} by {proposal.decided_by}")
