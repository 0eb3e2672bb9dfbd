"""Recording how the agents fare, and which rules reached them."""

from uuid import uuid4

from rulewheel.events.envelope import Topic
from rulewheel.events.verdicts import Activity, Report, RulesDelivered
from rulewheel.ids import content_id
from rulewheel_app.services.workspace import Workspace

_SOURCE = "rulewheel/record"


def record_activity(workspace: Workspace, activity: Activity, id_: str | None, wait: bool) -> str:
    """Without an id from the source, each call is a new occurrence. Returns the event's id."""
    return _record(workspace, activity, content_id(activity.TYPE, id_ or uuid4().hex), wait)


def record_delivery(workspace: Workspace, delivery: RulesDelivered, wait: bool) -> str:
    """Its rule ids may be prefixes."""
    with workspace.reading() as state:
        ids = tuple(sorted(set(map(state.rules.full_id, delivery.rule_ids))))
    delivery = delivery.model_copy(update={"rule_ids": ids})
    id_ = content_id(delivery.TYPE, delivery.model_dump(mode="json"))
    return _record(workspace, delivery, id_, wait)


def _record(workspace: Workspace, report: Report, id_: str, wait: bool) -> str:
    workspace.append(report, id_, _SOURCE)
    if wait:
        workspace.deployment.settle(workspace.project, topics=[Topic.VERDICTS])
    return id_
