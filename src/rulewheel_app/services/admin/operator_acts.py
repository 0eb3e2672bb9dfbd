"""Discarding letters and revoking tokens: at once here, and on Kafka for a restore."""

from collections.abc import Sequence
from uuid import uuid4

from rulewheel.errors import OutageError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event
from rulewheel.events.operator_acts import (
    MOST_DISCARDED_AT_ONCE,
    Housekeeping,
    LettersDiscarded,
    TokenRevoked,
)
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.tokens import Tokens


def discard(workspace: Workspace, letters: Sequence[DeadLetter]) -> None:
    for start in range(0, len(letters), MOST_DISCARDED_AT_ONCE):
        ids = tuple(one.id for one in letters[start : start + MOST_DISCARDED_AT_ONCE])
        _publish(workspace, LettersDiscarded(letter_ids=ids))
        workspace.deployment.dead_letters.remove(ids)


def revoke(workspace: Workspace, name: str) -> None:
    """The token is refused even if Kafka is down."""
    tokens = Tokens(workspace.deployment.database)
    fingerprint = tokens.fingerprint(name)
    tokens.revoke(fingerprint, workspace.deployment.clock())
    try:
        _publish(workspace, TokenRevoked(fingerprint=fingerprint))
    except OutageError as error:
        raise OutageError(
            f"{name} is revoked, but a restore from a backup would undo that, so revoke it "
            f"again once Kafka answers: {error}"
        ) from error


def _publish(workspace: Workspace, data: Housekeeping) -> None:
    deployment = workspace.deployment
    if deployment.settings.kafka_servers:
        deployment.append([Event(uuid4().hex[:16], workspace.project, deployment.clock(), data)])
