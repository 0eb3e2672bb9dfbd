"""Running the meta-loop, and looking back at its steps."""

from datetime import datetime
from typing import Any

from pydantic import Field

from rulewheel.domain.values import Value
from rulewheel.events.envelope import Topic
from rulewheel.events.meta import (
    MetaProposalBlocked,
    MetaProposalEmitted,
    MetaRuleEvaluated,
    MetaRuleSkipped,
)
from rulewheel.meta.verdicts import Severity
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.meta import MetaStep


class MetaVerdictView(Value):
    rule: str
    severity: Severity
    details: dict[str, Any]
    blocking: bool = False
    reason: str | None = Field(None, description="Why it skipped.")
    error: str | None = Field(None, description="Why it gave no verdict, which is a failure.")


class MetaProposalView(Value):
    id: str
    rule: str = Field(description="The meta rule that asked for it.")
    summary: str


class MetaStepView(Value):
    sequence: int
    ran_at: datetime
    verdicts: list[MetaVerdictView]
    blocked: bool
    blocked_by: list[str]
    proposals: list[MetaProposalView] = Field(description="Those that entered the queue.")
    blocked_proposals: list[MetaProposalView]


def step_now(workspace: Workspace) -> MetaStepView:
    """One step, whatever the schedule says, on all the activity that has been acknowledged."""
    from rulewheel_streams.jobs.due_jobs import postpone
    from rulewheel_streams.jobs.meta_step import run_step

    deployment, project = workspace.deployment, workspace.project
    postpone(deployment.context, project)  # or settling might run a step of its own first
    workspace.settle_all(topics=[Topic.VERDICTS])
    return _view(run_step(deployment.context, project))


def past_steps(workspace: Workspace, limit: int, offset: int = 0) -> tuple[list[MetaStepView], int]:
    """A page, the newest first, and how many there are in all."""
    with workspace.reading() as state:
        steps = state.meta_steps.newest(limit, offset)
        return [_view(step) for step in steps], state.meta_steps.count()


def _view(step: MetaStep) -> MetaStepView:
    verdicts = [
        _verdict_view(one)
        for one in step.decisions
        if isinstance(one, MetaRuleEvaluated | MetaRuleSkipped)
    ]
    blocked_by = [verdict.rule for verdict in verdicts if verdict.blocking]
    return MetaStepView(
        sequence=step.sequence,
        ran_at=step.ran_at,
        verdicts=verdicts,
        blocked=bool(blocked_by),
        blocked_by=blocked_by,
        proposals=_proposal_views(step, MetaProposalEmitted),
        blocked_proposals=_proposal_views(step, MetaProposalBlocked),
    )


def _verdict_view(event: MetaRuleEvaluated | MetaRuleSkipped) -> MetaVerdictView:
    fields = {"rule": event.name, "severity": "skip"} | event.model_dump(exclude={"kind", "name"})
    return MetaVerdictView.model_validate(fields)


def _proposal_views(
    step: MetaStep, kind: type[MetaProposalEmitted | MetaProposalBlocked]
) -> list[MetaProposalView]:
    return [
        MetaProposalView(id=one.proposal_id, rule=one.name, summary=one.summary)
        for one in step.decisions
        if isinstance(one, kind)
    ]
