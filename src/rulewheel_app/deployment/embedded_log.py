"""The log as a table, drained by the process that waits for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from threading import Lock

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.identity import Identity, sender_of
from rulewheel_app.deployment.log import Waiting
from rulewheel_projections.sql.inbox import Inbox
from rulewheel_streams.context import Context, Progress


class EmbeddedLog:
    def __init__(self, inbox: Inbox, context: Callable[[], Context], batch_size: int) -> None:
        self._inbox = inbox
        self._context = context
        self._batch_size = batch_size
        self._failures = 0
        self._draining = Lock()  # two threads would only repeat each other's work

    def append(self, events: Sequence[Event[Payload]]) -> None:
        self._inbox.append(events)

    def settle(self, project: str, progress: Progress, topics: Collection[Topic]) -> None:
        from rulewheel_streams.runners.in_process import InProcessRunner

        context = self._context()

        def set_aside(letters: Sequence[DeadLetter]) -> None:
            context.set_aside(letters)
            self._failures += len(letters)

        runner = InProcessRunner(
            replace(context, set_aside=set_aside), self._inbox, self._batch_size
        )
        with self._draining:
            runner.drain(project, progress, reads=Topic.CORRECTIONS in topics)

    def expect_all(self, project: str, others_too: bool) -> None:
        """A drain takes all that waits, whoever appended it."""

    def waiting(self, project: str, ids: Sequence[str] | None = None) -> list[bytes]:
        return self._inbox.waiting(project, ids)

    def look_for(self, sent: Identity) -> Waiting:
        events = self._inbox.with_id(sent.id)
        return Waiting([(e.project, e.data.TOPIC) for e in events if sender_of(e) == sent.sender])

    def backlog(self, project: str) -> int:
        return self._inbox.backlog().get(project, 0)

    def unapplied(self) -> int:
        return sum(self._inbox.backlog().values())

    def failures(self, project: str) -> int:
        return self._failures

    def check(self) -> None:
        self._inbox.backlog()

    def close(self) -> None:
        """The database is its owner's to close."""
