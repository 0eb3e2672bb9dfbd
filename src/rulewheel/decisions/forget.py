"""What forgetting makes of each event in the journal. None means that it stays as it is."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from rulewheel.decisions.quotations import Quotes, texts_in
from rulewheel.domain.corrections import Correction, Remark
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value
from rulewheel.events import decisions as d
from rulewheel.events.answers import AnswerOnWords
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import REWRITTEN, TOMBSTONES, Forget, Forgotten, StepErased
from rulewheel.events.inputs import Command
from rulewheel.events.meta import MetaDecision, MetaRuleEvaluated, MetaRuleSkipped
from rulewheel.events.verdicts import (
    ChangeEvaluated,
    FindingsObserved,
    Flagged,
    ToolFailed,
    Verdict,
    VerdictsRecorded,
)
from rulewheel.language.detector.prompt_event import prompt_id
from rulewheel.publication.public_rule import public

_ID = re.compile(r"\b[0-9a-f]{16}\b")
_OPENING_CHARS = 200
_EMPTY = Edit(form="remark", family="", signature="", features={}, gist="", wrong="", right="")


@dataclass
class Trail:
    """All that some corrections have gone into, gathered from the steps in order."""

    correction_ids: Collection[str]
    edits: list[Edit] = field(default_factory=list)
    closed_cluster_ids: Collection[str | None] = ()
    cluster_ids: set[str] = field(default_factory=set)
    proposal_ids: set[str] = field(default_factory=set)
    rule_ids: set[str] = field(default_factory=set)
    statements: set[str] = field(default_factory=set)

    def follow(self, decisions: Iterable[d.Decision]) -> None:
        for decision in decisions:
            match decision:
                case d.EditClustered() if decision.correction_id in self.correction_ids:
                    self.edits.append(decision.edit)
                    self._enter(decision.cluster_id)
                case d.ClustersMerged() if decision.cluster_id in self.cluster_ids:
                    self._enter(decision.into)
                case d.ProposalDrafted(proposal=one) | d.ProposalReworded(proposal=one):
                    if one.cluster_id in self.cluster_ids or one.draft.rule_id in self.rule_ids:
                        self.proposal_ids.add(one.id)
                case d.ProposalApproved() if decision.proposal_id in self.proposal_ids:
                    self.rule_ids.add(decision.rule.id)
                    self._note(decision.rule.content)
                case d.RuleRevised() | d.RuleTakenIn() if decision.rule.id in self.rule_ids:
                    self._note(decision.rule.content)

    def _note(self, content: RuleContent) -> None:
        self.statements |= {content.statement, public(content).statement}

    def _enter(self, cluster_id: str) -> None:
        if cluster_id not in self.closed_cluster_ids:
            self.cluster_ids.add(cluster_id)

    def is_named_in(self, value: Value) -> bool:
        """The meta-loop may name a rule by its statement alone."""
        if isinstance(value, MetaDecision) and any(
            statement in text for text in texts_in(value) for statement in self.statements
        ):
            return True
        named = set(_ID.findall(value.model_dump_json()))
        return any(named & ids for ids in (self.cluster_ids, self.proposal_ids, self.rule_ids))


@dataclass(frozen=True)
class Erasure:
    """`paths`, `evaluation_ids` and the openings of `commands` are the corrections' own."""

    trail: Trail
    quotes: Quotes
    paths: Collection[str]
    commands: Collection[str]
    evaluation_ids: Collection[str]
    withdrawn_ids: Collection[str]
    retired_ids: Collection[str]

    def rewritten(self, event: Event[Payload]) -> Event[Payload] | None:
        return rewritten_as(event, self._cleaned(event.data))

    def _cleaned(self, data: Payload) -> Payload:
        match data:
            case d.Decided():
                decisions = tuple(map(self._decision, data.decisions))
                return data.model_copy(update={"decisions": decisions})
            case AnswerOnWords():
                return self._unquoted(data)
            case Command() | FindingsObserved() if self.trail.is_named_in(data):
                return self.quotes.without(data)
            case VerdictsRecorded():
                return data.model_copy(update={"verdicts": tuple(map(self._bare, data.verdicts))})
            case ToolFailed(call=str(call)) if self._ran(call):
                return data.model_copy(update={"call": None})
            case ChangeEvaluated(diff=str(diff)) if (
                data.evaluation_id in self.evaluation_ids
                or self.quotes.in_code(diff)
                or any(f"/{path}\n" in diff for path in self.paths)
            ):
                return data.model_copy(update={"diff": None})
        return data

    def _unquoted(self, answer: AnswerOnWords) -> AnswerOnWords:
        gone, lessons = self.trail.correction_ids, []
        for lesson in answer.lessons:
            left = tuple(one for one in lesson.evidence if one.correction_id not in gone)
            is_named = left != lesson.evidence or self.trail.is_named_in(lesson)
            content = self.quotes.without(lesson.content) if is_named else lesson.content
            lessons += [lesson.model_copy(update={"evidence": left, "content": content})] * bool(
                left
            )
        return answer.model_copy(update={"lessons": tuple(lessons)})

    def _decision(self, decision: d.Decision) -> d.Decision:
        if isinstance(decision, MetaRuleEvaluated | MetaRuleSkipped) and any(
            map(self._ran, texts_in(decision.details))
        ):
            decision = decision.model_copy(update={"details": {}})
        if not isinstance(decision, d.EditClustered):
            return self.quotes.without(decision) if self.trail.is_named_in(decision) else decision
        if decision.correction_id not in self.trail.correction_ids:
            # Its lesson may have been worded from what is forgotten.
            taught = decision.edit.taught if decision.cluster_id in self.trail.cluster_ids else None
            if not taught:
                return decision
            edit = decision.edit.model_copy(update={"taught": self.quotes.without(taught)})
            return decision.model_copy(update={"edit": edit})
        # It keeps its place, so that the steps after it fold as they did.
        empty = _EMPTY.model_copy(update={"family": decision.edit.family})
        return decision.model_copy(update={"edit": empty})

    def _bare(self, verdict: Verdict) -> Verdict:
        saw_it = verdict.evaluation_id in self.evaluation_ids or verdict.rule_id in self.retired_ids
        findings = tuple(
            one.model_copy(update={"snippet": None}) if saw_it or self._shows(one) else one
            for one in verdict.findings
        )
        return verdict.model_copy(update={"findings": findings})

    def _shows(self, finding: Flagged) -> bool:
        code = finding.snippet or ""
        return finding.path in self.paths or self._ran(code) or self.quotes.in_code(code)

    def _ran(self, text: str) -> bool:
        return opening_of(text) in self.commands


def opening_of(command: str) -> str:
    """Each kind of event cuts a long command in its own place."""
    return " ".join(command.split())[:_OPENING_CHARS]


def emptied(event: Event[Payload]) -> Event[Payload] | None:
    """For a project that is forgotten. Only the record of forgetting stays."""
    data = event.data
    if isinstance(data, d.Decided):
        return rewritten_as(event, data.model_copy(update={"decisions": _erased(data.decisions)}))
    return None if isinstance(data, Forget) else rewritten_as(event, TOMBSTONES[data.TOPIC]())


def tombstone(project: str, topic: Topic, id_: str, time: datetime) -> Event[Payload]:
    return Event(id_, project, time, TOMBSTONES[topic](), REWRITTEN)


def tombstone_of(event: Event[Payload]) -> Event[Payload]:
    return rewritten_as(event, TOMBSTONES[event.data.TOPIC]()) or event


def other_id(correction: Correction) -> str | None:
    """The one that a prompt gets from a source that names no turn."""
    if correction.conversation and isinstance(correction.content, Remark):
        return prompt_id(correction.conversation, None, correction.content.text)
    return None


def _erased(decisions: Collection[d.Decision]) -> tuple[d.Decision, ...]:
    erased = StepErased(
        correction_ids=tuple(
            one.correction_id for one in decisions if isinstance(one, d.CorrectionAnalyzed)
        ),
        proposal_ids=tuple(
            one.proposal.id for one in decisions if isinstance(one, d.ProposalDrafted)
        ),
        rule_ids=tuple(
            one.rule.id for one in decisions if isinstance(one, d.ProposalApproved | d.RuleTakenIn)
        ),
    )
    kept = [one for one in decisions if isinstance(one, Forgotten | StepErased)]
    return (*kept, erased) if erased != StepErased() else tuple(kept)


def rewritten_as(event: Event[Payload], data: Payload) -> Event[Payload] | None:
    sent_by = event.sent_by if event.source == REWRITTEN else event.source
    rewritten = replace(event, data=data, source=REWRITTEN, sent_by=sent_by)
    return None if data == event.data else rewritten
