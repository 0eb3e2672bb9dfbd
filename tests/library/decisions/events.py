"""Events about one rule, by the day on which they occur."""

from datetime import timedelta

from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.rules import RuleContent
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.verdicts import (
    FindingsObserved,
    Flagged,
    Observation,
    Verdict,
    VerdictsRecorded,
)
from rulewheel.ids import content_id
from rulewheel.measures.standing import Standing
from rulewheel_streams.jobs.graduation import graduate
from rulewheel_streams.jobs.standings import standings_of
from tests.support.pipeline import PROJECT, Pipeline
from tests.support.samples import START

LITERAL = CodeCheck(phrases=(Phrase("master", "main"),))


def on(day: float, data: Payload) -> Event[Payload]:
    id_ = content_id(day, data.TYPE, data.model_dump(mode="json"))
    return Event(id_, PROJECT, START + timedelta(days=day), data)


def approved(pipeline: Pipeline, check: Check = LITERAL, statement: str = "Say main.") -> str:
    pipeline.now = START
    preview = pipeline.review.propose(RuleContent(statement=statement, check=check))
    return pipeline.review.approve(pipeline.review.proposal(preview.id), preview.digest).id


def found(rule: str, *ids: str, conversation: str | None = None, **flags: bool) -> VerdictsRecorded:
    findings = tuple(
        Flagged(id=id_, path=f"{id_}.yml", line=1, shadow=True, **flags) for id_ in ids
    )
    return VerdictsRecorded(
        verdicts=(
            Verdict(
                evaluation_id=ids[0], rule_id=rule, findings=findings, conversation=conversation
            ),
        )
    )


def observed(rule: str, basis: str, *ids: str, by_person: bool = True) -> FindingsObserved:
    each = (
        Observation(rule_id=rule, finding_id=id_, basis=basis, by_person=by_person) for id_ in ids
    )
    return FindingsObserved(observations=tuple(each))


def standing_on(pipeline: Pipeline, day: float) -> Standing:
    """After that day's job."""
    pipeline.now = START + timedelta(days=day)
    graduate(pipeline.context, PROJECT)
    with pipeline.store.reading(PROJECT) as state:
        return standings_of(state, pipeline.now, [*state.rules.by_id(retired_too=True).values()])[0]
