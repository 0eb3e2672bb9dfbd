import pytest

from rulewheel.events.envelope import Event
from rulewheel.events.forget import ForgetCorrections
from rulewheel.events.inputs import ApproveProposal
from rulewheel_projections.sql.state.commands import Outcome
from tests.support.pipeline import PROJECT, Opener
from tests.support.samples import START, utcnows


@pytest.mark.parametrize("current", [True, False])
def test_an_approval_waits_for_its_proposal(open_pipeline: Opener, current: bool) -> None:
    ahead, behind = open_pipeline(), open_pipeline()
    ahead.ingest(utcnows())
    (proposal,) = ahead.pending()
    digest = proposal.digest if current else "stale"
    command = ApproveProposal(actor="maintainer", proposal_id=proposal.id, digest=digest)
    behind.send(Event("early", PROJECT, START, command))
    with behind.store.reading(PROJECT) as state:
        assert state.commands.outcome("early") == Outcome(waits_for=proposal.id)
    behind.ingest(utcnows())
    with behind.store.reading(PROJECT) as state:
        assert len(state.rules.by_id()) == current
        refusal = None if current else "the proposal has changed since it was shown"
        assert state.commands.outcome("early") == Outcome(refusal=refusal)


def test_a_command_for_a_withdrawn_proposal_is_refused_and_does_not_wait(
    open_pipeline: Opener,
) -> None:
    pipeline = open_pipeline()
    pipeline.ingest(utcnows())
    (proposal,) = pipeline.pending()
    forget = ForgetCorrections(actor="maintainer", correction_ids=("utcnow-0",))
    approve = ApproveProposal(actor="maintainer", proposal_id=proposal.id, digest=proposal.digest)
    pipeline.send(Event("forget", PROJECT, START, forget))
    pipeline.send(Event("late", PROJECT, START, approve))
    with pipeline.store.reading(PROJECT) as state:
        assert state.commands.outcome("late") == Outcome(
            refusal="the proposal was merged or withdrawn"
        )
