"""Carrying out a maintainer's command, here or on the team's server."""

from typing import Any, TypeVar

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.values import valid
from rulewheel.errors import BadInputError
from rulewheel.events import inputs
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event
from rulewheel.events.wire import PAYLOADS
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace

C = TypeVar("C", bound=inputs.Command)
_OF_REVIEW = (
    inputs.ProposeRule,
    inputs.EditProposal,
    inputs.ApproveProposal,
    inputs.DismissProposal,
    inputs.ChangeRule,
    inputs.LinkCommand,
)


def admitted(workspace: Workspace, kind: type[C], **fields: object) -> Event[C]:
    """The command as it would be sent now."""
    given = valid(kind, actor=workspace.actor, **fields)
    return admit(Event("-", workspace.project, workspace.deployment.clock(), given))


def decide(workspace: Workspace, kind: type[C], **fields: object) -> C:
    """Returns the command as it was recorded: redacted, and by whom the server knows."""
    command = admitted(workspace, kind, **fields).data
    return kind.model_validate(carry_out(workspace, kind.TYPE, command.model_dump(mode="json")))


@served(TokenRole.MAINTAINER, changes_rules=True)
def carry_out(workspace: Workspace, type_: str, fields: dict[str, Any]) -> dict[str, Any]:
    kind = PAYLOADS.get(type_)
    if kind is None or not issubclass(kind, _OF_REVIEW):
        raise BadInputError("that is no command on a proposal or a rule")
    command = valid(kind, **fields | {"actor": workspace.actor})
    return workspace.carry_out(command).data.model_dump(mode="json")
