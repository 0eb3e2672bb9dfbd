"""For services that publish corrections, verdicts, activity and approvals."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal, Self, TypeVar

from rulewheel.domain.corrections import Content
from rulewheel.domain.values import invalid_as
from rulewheel.errors import BadInputError
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import ApproveProposal, CorrectionCaptured, DismissProposal
from rulewheel.events.screening import screen
from rulewheel.events.verdicts import (
    Activity,
    RulesDelivered,
    SpendRecorded,
    TaskFinished,
    ToolFailed,
    Verdict,
    VerdictsRecorded,
)
from rulewheel.events.wire import decode
from rulewheel.ids import content_id
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.producer import Message, Producer

P = TypeVar("P", bound=Payload)


class Client:
    """Each call returns the event's id once Kafka has confirmed it, redacted and within the limit.

    BadInputError means that nothing was sent. After an OutageError, make the same call again:
    an event that arrives twice is applied once.
    """

    def __init__(
        self, broker: Broker | str, project: str, source: str = "rulewheel/client"
    ) -> None:
        self._producer = Producer(Broker(broker) if isinstance(broker, str) else broker)
        self._project = project
        self._source = source

    def correct(
        self,
        content: Content,
        *,
        id: str,
        occurred_at: datetime | None = None,
        repo: str | None = None,
        author: str | None = None,
        reacted_to: str | None = None,
        agent: str | None = None,
        model: str | None = None,
        team: str | None = None,
    ) -> str:
        """Take `id` from the source, such as a conversation and its turn, never from the clock."""
        origin = {"repo": repo, "author": author, "reacted_to": reacted_to}
        origin |= {"agent": agent, "model": model, "team": team}
        return self._send(_valid(CorrectionCaptured, content=content, **origin), id, occurred_at)

    def record(self, verdicts: Sequence[Verdict], *, occurred_at: datetime | None = None) -> str:
        """Several to a call cost little more than one."""
        return self._send(_valid(VerdictsRecorded, verdicts=verdicts), None, occurred_at)

    def record_task(
        self,
        outcome: Literal["succeeded", "failed"],
        *,
        id: str,
        task: str | None = None,
        agent: str | None = None,
        conversation: str | None = None,
        occurred_at: datetime | None = None,
    ) -> str:
        """`id` tells one outcome from the next. Take it from the source, such as a run's id."""
        who = {"agent": agent, "conversation": conversation}
        return self._note(_valid(TaskFinished, outcome=outcome, task=task, **who), id, occurred_at)

    def record_tool_failure(
        self,
        tool: str,
        *,
        id: str,
        call: str | None = None,
        agent: str | None = None,
        conversation: str | None = None,
        occurred_at: datetime | None = None,
    ) -> str:
        """Retries share their `call`, and each has its own `id`."""
        who = {"agent": agent, "conversation": conversation}
        return self._note(_valid(ToolFailed, tool=tool, call=call, **who), id, occurred_at)

    def record_spend(
        self,
        amount: float,
        *,
        id: str,
        budget: float | None = None,
        agent: str | None = None,
        conversation: str | None = None,
        occurred_at: datetime | None = None,
    ) -> str:
        """`budget` is what it was expected to cost."""
        who = {"agent": agent, "conversation": conversation}
        spend = _valid(SpendRecorded, amount=amount, budget=budget, **who)
        return self._note(spend, id, occurred_at)

    def record_delivery(
        self,
        rule_ids: Sequence[str],
        *,
        conversation: str,
        agent: str | None = None,
        occurred_at: datetime | None = None,
    ) -> str:
        """That these rules reached an agent. The ids are the full ones."""
        sent = _valid(RulesDelivered, rule_ids=rule_ids, conversation=conversation, agent=agent)
        return self._send(sent, None, occurred_at)

    def approve(
        self,
        proposal_id: str,
        *,
        digest: str,
        actor: str,
        enforce: bool = False,
        id: str | None = None,
    ) -> str:
        """`digest` is that of the preview which the person saw. A stale one is refused later.

        The same call is the same command. To ask again after a refusal, give it a new `id`.
        """
        command = _valid(
            ApproveProposal, proposal_id=proposal_id, digest=digest, actor=actor, enforce=enforce
        )
        return self._send(command, id)

    def dismiss(
        self, proposal_id: str, *, actor: str, reason: str | None = None, id: str | None = None
    ) -> str:
        command = _valid(DismissProposal, proposal_id=proposal_id, actor=actor, reason=reason)
        return self._send(command, id)

    def close(self) -> None:
        self._producer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _note(self, activity: Activity, id_: str, time: datetime | None) -> str:
        """One run's id may serve for both its outcome and its spend."""
        if not id_:
            raise BadInputError("id: must not be empty")
        return self._send(activity, content_id(activity.TYPE, id_), time)

    def _send(self, data: Payload, id_: str | None = None, time: datetime | None = None) -> str:
        id_ = content_id(data.TYPE, data.model_dump(mode="json")) if id_ is None else id_
        event = admit(Event(id_, self._project, time or datetime.now(UTC), data, self._source))
        message = Message.of(event)
        # A bad id or time is refused here, not by a worker.
        screen(decode(message.value), datetime.now(UTC))
        self._producer.send([message])
        return id_


def _valid(payload: type[P], **fields: Any) -> P:
    with invalid_as(BadInputError):
        return payload(**fields)
