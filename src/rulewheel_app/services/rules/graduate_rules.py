"""Running graduation when a person asks."""

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.proposals import Origin
from rulewheel.events.decisions import MaturityChanged, ProposalDrafted
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace

Move = MaturityChanged | ProposalDrafted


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
