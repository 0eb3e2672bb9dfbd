"""One person at work on one project."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from rulewheel.errors import RulewheelError
from rulewheel.events.envelope import INPUTS, Event, Payload, Topic
from rulewheel.events.inputs import Command, EditProposal
from rulewheel.events.operator_acts import Housekeeping
from rulewheel.ids import content_id
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.context import Progress

_Data = TypeVar("_Data", bound=Payload)


@dataclass(frozen=True)
class Workspace:
    deployment: Deployment
    project: str
    actor: str
    folder: Path | None = None  # where the command or the server runs
    owns_chats: bool = False  # the actor is the person whose chats lie on this machine
    by_token: bool = False
    has_personal_rules: bool = False  # the actor's own, in this machine's home, count here

    @property
    def team(self) -> str | None:
        """A server's own setting says nothing of whoever holds a token."""
        return None if self.by_token else self.deployment.settings.team

    # With it, a service that is `served` runs there. It takes the name and the arguments as JSON.
    server: Callable[[str, bytes], bytes] | None = None

    def reading(self) -> AbstractContextManager[Project]:
        return self.deployment.store.reading(self.project)

    def settle(self, progress: Progress) -> None:
        """Return once what was appended is applied, and its proposals exist."""
        self.deployment.settle(self.project, progress)

    def settle_all(
        self,
        progress: Progress = lambda *_: None,
        topics: Collection[Topic] = INPUTS,
        others_too: bool = False,
    ) -> None:
        """The same, for all that anyone has appended so far, to this project or to others too."""
        self.deployment.log.expect_all(self.project, others_too)
        self.deployment.settle(self.project, progress, topics)

    def bookmarks(self, *subject: object) -> Bookmarks:
        return Bookmarks(self.deployment.database, self.project, *subject)

    def failures(self) -> int:
        """How many of the events that were just applied were set aside."""
        return self.deployment.log.failures(self.project)

    def unfinished(self) -> int:
        """Events and drafts that wait, after `--no-wait` or an interruption."""
        with self.reading() as state:
            due = state.clusters.due(self.deployment.settings.min_corrections)
        return self.deployment.log.backlog(self.project) + len(due)

    def has_directives(self) -> bool:
        with self.reading() as state:
            return bool(state.directives.paths())

    def is_known(self) -> bool:
        """Not by its journal: the daily jobs write to that of any project that is named."""
        with self.reading() as state:
            known = state.proposals.count(None) or state.corrections.total()
        return bool(known or self.unfinished())

    def append(self, data: _Data, id_: str, source: str = Event.source) -> Event[_Data]:
        """As of now. When it returns, the event is redacted and durable."""
        from rulewheel.events.admission import admit  # slow to load, and of no use for reading

        event = admit(Event(id_, self.project, self.deployment.clock(), data, source))
        self.deployment.append([event])
        return event

    def announce(self, act: Housekeeping) -> None:
        """An operator's act takes effect at once. It goes to Kafka only for a restore."""
        if self.deployment.settings.kafka_servers:
            event = Event(uuid4().hex[:16], self.project, self.deployment.clock(), act)
            self.deployment.append([event])

    def send(self, command: Command) -> Event[Command]:
        """Append a command without waiting for it."""
        with self.reading() as state:
            # The same words at a later step are a new command: an edit may be undone and redone.
            id_ = content_id(command.TYPE, command.model_dump(mode="json"), state.steps.last())
        return self.append(command, id_)

    def carry_out(self, command: Command) -> Event[Command]:
        """Send a command and wait for it. A refusal is on the record, and is raised."""
        event = self.send(command)
        # Only an edit leaves something to draft, and a backfill may keep the drafter busy.
        topics = INPUTS if isinstance(command, EditProposal) else [Topic.APPROVALS]
        self.deployment.settle(self.project, topics=topics)
        with self.reading() as state:
            outcome = state.commands.outcome(event.id)
        if outcome is None:
            raise RulewheelError("the command was set aside: see `rulewheel dead-letters list`")
        if outcome.waits_for:
            raise RulewheelError(
                f"the command waits for {outcome.waits_for}, which is not there now"
            )
        if outcome.refusal:
            raise RulewheelError(outcome.refusal)
        return event
