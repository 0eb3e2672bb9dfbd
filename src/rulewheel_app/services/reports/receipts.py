"""What became of an event, for the service that sent it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from rulewheel.domain.corrections import CorrectionStatus
from rulewheel.domain.values import Value
from rulewheel.errors import NotFoundError, WrongCallError
from rulewheel.events.answers import AnswerOnProposal, AnswerOnWords
from rulewheel.events.dead_letter import DeadLetter, dead_letter
from rulewheel.events.envelope import INPUTS, Event, Payload, Topic
from rulewheel.events.forget import Tombstone
from rulewheel.events.identity import Identity
from rulewheel.events.inputs import Command
from rulewheel.events.verdicts import Report, rules_named_in
from rulewheel.events.wire import addressing_of, decode
from rulewheel.ids import content_id
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_projections.sql.arrivals import CLASH, projects_holding, stored_as
from rulewheel_projections.sql.fold_reports import full_rule_ids
from rulewheel_projections.sql.screening import owner_of
from rulewheel_projections.sql.state.project import Project

_WORST_FIRST = ("refused", "waiting", "applied")
_UNFORESEEN = re.compile(r"[A-Z]\w+: ")
_QUOTED = re.compile(r"`.*`", re.DOTALL)


class LedTo(Value):
    correction_id: str | None = Field(None, description="The id that people know it by.")
    correction_status: CorrectionStatus | None = None
    proposal_ids: tuple[str, ...] = ()
    rule_ids: tuple[str, ...] = ()
    changes: tuple[str, ...] = Field((), description="The types of a command's public changes.")


class Receipt(Value):
    """It holds none of the event's text."""

    id: str
    source: str
    project: str | None = None
    topic: Topic | None = None
    status: Literal["waiting", "applied", "refused"]
    reason: str | None = Field(None, description="Why it was refused, or why it waits.")
    waits_for: tuple[str, ...] = Field((), description="Proposals or rules that have not come.")
    led_to: LedTo | None = None
    conflict: str | None = Field(None, description="Other data under this id was refused.")


@dataclass(frozen=True)
class Inquiry:
    """`may_see` takes a project. `reads_evidence` lets a reason quote a rule's examples."""

    sent: Identity
    may_see: Callable[[str], bool]
    topic: Topic | None = None
    reads_evidence: bool = True

    def concerns(self, project: str | None, topic: Topic | None) -> bool:
        """A record may name no project, and then it reveals none."""
        return (project is None or self.may_see(project)) and self.topic in (
            None,
            topic or self.topic,
        )

    def receipt(self, project: str | None, topic: Topic | None, **fields: object) -> Receipt:
        known = {"id": self.sent.id, "source": self.sent.source, "project": project, "topic": topic}
        return Receipt.model_validate(known | fields)


def receipt_for(deployment: Deployment, inquiry: Inquiry) -> Receipt:
    """Raises NotFoundError only when it is certain that no such event is stored or waits."""
    if stored := _stored(deployment, inquiry):
        return stored
    waiting = deployment.log.look_for(inquiry.sent)
    if stored := _stored(deployment, inquiry):  # it may have left the log meanwhile
        return stored
    # Before the letters: a refused event may have been mended and sent again.
    for project, topic in waiting.found:
        if inquiry.concerns(project, topic):
            reason = "it is in the log, and has yet to be processed"
            return inquiry.receipt(project, topic, status="waiting", reason=reason)
    if letters := _letters(deployment, inquiry):
        letter = letters[-1]
        return inquiry.receipt(letter.project, letter.topic, status="refused", reason=_why(letter))
    if not waiting.is_certain:
        reason = "it has not been processed, and may be among the events that wait"
        return inquiry.receipt(None, None, status="waiting", reason=reason)
    raise NotFoundError(f"no event {inquiry.sent.id} has come from {inquiry.sent.source}")


def refusal_of(deployment: Deployment, envelope: str, reason: str) -> DeadLetter | None:
    """The letter for an event that was refused at the door. It keeps none of its data."""
    named, sent = addressing_of(envelope)
    if sent is None:
        return None
    project = owner_of(deployment.store, named)
    letter = dead_letter(project, "POST /api/v1/events", reason, envelope, deployment.clock())
    return letter.model_copy(update={"id": content_id(letter.id, reason), "sent_as": sent.mark})


def _stored(deployment: Deployment, inquiry: Inquiry) -> Receipt | None:
    projects = [name for name in deployment.store.projects() if inquiry.may_see(name)]
    topics = [topic for topic in INPUTS if inquiry.topic in (None, topic)]
    found = []
    for project, topic in projects_holding(deployment.database, projects, topics, inquiry.sent):
        with deployment.store.reading(project) as state:
            if event := stored_as(state.journal, topic, inquiry.sent):
                found.append(inquiry.receipt(project, topic, **_outcome(state, event, inquiry)))
    if not found:
        return None
    if len({one.project for one in found}) > 1:
        raise WrongCallError("several projects have an event with that id and source: name one")
    receipt = min(found, key=lambda one: _WORST_FIRST.index(one.status))
    own = (one.reason for one in _letters(deployment, inquiry) if one.project == receipt.project)
    return receipt.model_copy(update={"conflict": next(filter(CLASH.match, own), None)})


def _outcome(state: Project, event: Event[Payload], inquiry: Inquiry) -> dict[str, object]:
    if isinstance(event.data, Tombstone):
        return {"status": "refused", "reason": "it was forgotten, and is never taken again"}
    if isinstance(event.data, Command):
        return _of_command(state, event, inquiry.reads_evidence)
    if isinstance(event.data, Report):
        return _of_report(state, event.data)
    summary = state.corrections.get(event.id)
    proposals = state.proposals.resting_on(event.id)
    rules = {one.rule_id for one in proposals if one.rule_id}
    led_to = LedTo(
        correction_id=event.id,
        correction_status=summary.status if summary else None,
        proposal_ids=tuple(one.id for one in proposals),
        rule_ids=tuple(sorted(rules.union(summary.matched_rule_ids if summary else ()))),
    )
    return {"status": "applied", "led_to": led_to}


def _of_command(state: Project, event: Event[Payload], quotes: bool) -> dict[str, object]:
    outcome = state.commands.outcome(event.id)
    if outcome and outcome.waits_for:
        reason = "it names a proposal or a rule that the project does not have yet"
        return {"status": "waiting", "reason": reason, "waits_for": [outcome.waits_for]}
    if outcome and (refusal := outcome.refusal):
        if not quotes and isinstance(event.data, AnswerOnWords | AnswerOnProposal):
            refusal = "the answer did not pass its tests, and a reader's token shows why"
        return {"status": "refused", "reason": refusal if quotes else _QUOTED.sub("…", refusal)}
    step = state.commands.step_of(event.id)
    changes = [decode(body).data for body in state.feed.between(step, step)]

    def named(field: str) -> tuple[str, ...]:
        ids = (getattr(one, field, None) for one in (event.data, *changes))
        return tuple(dict.fromkeys(filter(None, ids)))

    kinds = tuple(change.TYPE for change in changes)
    led_to = LedTo(proposal_ids=named("proposal_id"), rule_ids=named("rule_id"), changes=kinds)
    return {"status": "applied", "led_to": led_to}


def _of_report(state: Project, report: Report) -> dict[str, object]:
    named = set(rules_named_in(report))
    known = full_rule_ids(state, named) | {id_: id_ for id_ in named if state.rules.get(id_)}
    led_to = LedTo(rule_ids=tuple(sorted(set(known.values()))))
    if missing := sorted(named - known.keys()):
        reason = "it is stored, and what it says of these rules counts once the project has them"
        return {"status": "waiting", "reason": reason, "waits_for": missing, "led_to": led_to}
    return {"status": "applied", "led_to": led_to}


def _letters(deployment: Deployment, inquiry: Inquiry) -> list[DeadLetter]:
    letters = deployment.dead_letters.sent_as(inquiry.sent)
    return [one for one in letters if inquiry.concerns(one.project, one.topic)]


def _why(letter: DeadLetter) -> str:
    """Admission never quotes a value. A processor's failure may."""
    if CLASH.match(letter.reason) or not (letter.event or _UNFORESEEN.match(letter.reason)):
        return letter.reason
    return f"it could not be processed: an operator finds the cause in dead letter {letter.id}"
