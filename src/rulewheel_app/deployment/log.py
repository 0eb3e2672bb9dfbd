"""What both forms of the log can do."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.identity import Identity
from rulewheel_streams.context import Progress


class Waiting(NamedTuple):
    """The project and the topic of each copy. Unless it `is_certain`, more may wait."""

    found: list[tuple[str | None, Topic]]
    is_certain: bool = True


class Log(Protocol):
    def append(self, events: Sequence[Event[Payload]]) -> None:
        """When it returns, they are durable. Otherwise it raises OutageError."""

    def settle(self, project: str, progress: Progress, topics: Collection[Topic]) -> None:
        """Return once what was appended to these topics is applied, and its proposals exist."""

    def expect_all(self, project: str, others_too: bool) -> None:
        """Have `settle` also wait for what anyone has appended to the project, or to others too."""

    def waiting(self, project: str, ids: Sequence[str] | None = None) -> list[bytes]:
        """Events, or the corrections with these ids, that the log knows are not yet applied."""

    def look_for(self, sent: Identity) -> Waiting:
        """Among the events that are not yet applied."""

    def backlog(self, project: str) -> int: ...

    def unapplied(self) -> int:
        """The events of all projects that wait. It may raise OutageError."""

    def failures(self, project: str) -> int:
        """How many of the events that this process waited for became dead letters."""

    def check(self) -> None:
        """Raise OutageError unless it could take an event."""

    def close(self) -> None: ...
