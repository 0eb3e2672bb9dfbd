"""Where the spool goes, and the rules come from: this machine's deployment, or a team's server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload
from rulewheel_app.services.workspace import Workspace

if TYPE_CHECKING:
    from rulewheel_app.destinations.bundle import Bundle


class SpoolTarget(Protocol):
    """Each method raises OutageError when it should be tried again later."""

    def send(self, events: Sequence[Event[Payload]]) -> dict[str, str]:
        """When it returns they are durable, but for those it gives a reason for, by id."""

    def set_aside(self, letters: Sequence[DeadLetter]) -> None: ...

    def bundle(self) -> "Bundle": ...

    def signal_weights(self) -> dict[str, float]: ...


@dataclass(frozen=True)
class OwnJournal:
    """Every command has one, and few ask it anything, so it imports late."""

    workspace: Workspace

    def send(self, events: Sequence[Event[Payload]]) -> dict[str, str]:
        self.workspace.deployment.append(events)
        return {}

    def set_aside(self, letters: Sequence[DeadLetter]) -> None:
        self.workspace.deployment.dead_letters.add(letters)

    def bundle(self) -> "Bundle":
        from rulewheel_app.services.sync.rules_in_force import own_bundle

        return own_bundle(self.workspace)

    def signal_weights(self) -> dict[str, float]:
        from rulewheel_app.services.capture.signal_weights import weights_of

        return weights_of(self.workspace)
