"""A correction that a person records by hand."""

from uuid import uuid4

from rulewheel.domain.corrections import Remark
from rulewheel.domain.values import Value, valid
from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.publication.offer import offered
from rulewheel_app.agents.shell_detection import agent_here
from rulewheel_app.config.identity import repository_name
from rulewheel_app.services.capture.outlook import outlook_of
from rulewheel_app.services.workspace import Workspace

SOURCE = "rulewheel/correct"
_NO_CHECK = "It has no check, so agents would only be told it. `rulewheel learn` may find one."


class Proposed(Value):
    id: str
    statement: str
    evidence_count: int


class Recorded(Value):
    """What came of it."""

    id: str
    correction_type: str | None = None
    proposals: tuple[Proposed, ...] = ()
    matched_rule_ids: tuple[str, ...] = ()
    outlook: tuple[str, ...] = ()


def send_correction(workspace: Workspace, text: str, last_command: str | None = None) -> str:
    """It is taken at its word, and not put to the detector. Saying it again is more evidence."""
    if not text.strip():
        raise WrongCallError('say what to correct, such as "use bun instead of npm"')
    data = valid(
        CorrectionCaptured,
        content=valid(Remark, text=text.strip()),
        repo=repository_name(workspace.folder) if workspace.folder else None,
        author=workspace.actor,
        agent=agent_here(),
        team=workspace.team,
        last_command=last_command or None,
    )
    return workspace.append(data, uuid4().hex[:16], SOURCE).id


def outcome_of(workspace: Workspace, correction_id: str) -> Recorded:
    workspace.deployment.settle(workspace.project)
    outlook = outlook_of(workspace, correction_id)
    with workspace.reading() as state:
        if (summary := state.corrections.get(correction_id)) is None:
            raise RulewheelError("the correction was set aside: see `rulewheel dead-letters list`")
        clusters = filter(
            None, map(state.clusters.get, sorted(state.corrections.clusters_of(correction_id)))
        )
        found = filter(None, (state.proposals.get(cluster.proposal_id) for cluster in clusters))
        pending = [offered(proposal) for proposal in found]
        if pending and not any(one.draft.content.check.runs for one in pending):
            outlook.append(_NO_CHECK)
        return Recorded(
            id=correction_id,
            correction_type=summary.correction_type,
            proposals=tuple(
                Proposed(
                    id=p.id, statement=p.draft.content.statement, evidence_count=p.evidence_count
                )
                for p in pending
            ),
            matched_rule_ids=summary.matched_rule_ids,
            outlook=tuple(outlook),
        )
