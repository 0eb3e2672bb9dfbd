from datetime import timedelta

import pytest

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.decisions.graduation import needs_of
from rulewheel.events.decisions import MaturityChanged
from rulewheel.events.inputs import DemoteRule, PromoteRule
from rulewheel.events.verdicts import Flagged, RulesDelivered, Verdict, VerdictsRecorded
from rulewheel.measures.standing import Bar
from rulewheel_app.services.doctor.graduations import check_graduations
from rulewheel_app.services.workspace import Workspace
from tests.library.decisions.events import approved, found, observed, on, standing_on
from tests.support.pipeline import PROJECT, Pipeline
from tests.support.samples import START, remark

BY_HAND = {"actor": "lead", "reason": "The team agreed."}


def judge(
    pipeline: Pipeline, rule: str, day: float, true: int, false: int = 0, days: int = 5, **how
) -> None:
    """In five conversations, over so many days."""
    for basis, count in (("fixed", true), ("accepted", false)):
        for part in range(min(count, 5)):
            ids, at = [f"{basis}-{day}-{n}" for n in range(part, count, 5)], day + part % days
            finding = found(rule, *ids, conversation=f"{day}-{part}")
            pipeline.send(on(at, finding), on(at, observed(rule, basis, *ids, **how)))


def deliver(pipeline: Pipeline, rule: str, day: float, count: int, days: int = 5) -> None:
    each = (RulesDelivered(conversation=f"{day}-{n}", rule_ids=(rule,)) for n in range(count))
    pipeline.send(*(on(day + n % days, delivery) for n, delivery in enumerate(each)))


def maturity(pipeline: Pipeline, day: float) -> str:
    return standing_on(pipeline, day).rule.maturity


@pytest.mark.parametrize(
    ("true", "false", "day", "expected"),
    [
        (19, 0, 90, "experimental"),
        (20, 0, 29.9, "experimental"),
        (20, 0, 30, "stable"),
        (19, 1, 90, "experimental"),
        (20, 1, 90, "stable"),
        (20, 0, 59.9, "stable"),
        (20, 0, 60, "proven"),
        (99, 1, 90, "stable"),
        (100, 1, 90, "proven"),
    ],
)
def test_a_rule_graduates_at_the_thresholds_and_not_before(pipeline, true, false, day, expected):
    judge(pipeline, approved(pipeline), 1, true, false)
    assert maturity(pipeline, day) == expected


@pytest.mark.parametrize(("false", "expected"), [(3, "proven"), (4, "experimental")])
def test_a_rule_is_demoted_above_one_false_finding_in_ten(pipeline, false, expected):
    judge(pipeline, rule := approved(pipeline), 1, 27)
    assert maturity(pipeline, 60) == "proven"
    judge(pipeline, rule, 61, 0, false, days=1)
    assert maturity(pipeline, 62) == expected


@pytest.mark.parametrize("how", [{"days": 4}, {"by_person": False}])
def test_evidence_from_too_few_days_or_from_no_person_graduates_nothing(pipeline, how):
    judge(pipeline, approved(pipeline), 1, 20, **how)
    assert maturity(pipeline, 90) == "experimental"


def test_guidance_needs_deliveries_on_several_days_and_never_blocks(pipeline):
    deliver(pipeline, rule := approved(pipeline, Guidance()), 1, 20, days=4)
    assert needs_of(standing_on(pipeline, 40), Bar()).in_words() == "evidence on 1 more day"
    deliver(pipeline, rule, 41, 1)
    graduated = standing_on(pipeline, 42).rule
    assert (graduated.maturity, graduated.blocks) == ("stable", False)


def test_the_job_runs_by_itself_when_it_is_overdue(pipeline):
    judge(pipeline, rule := approved(pipeline), 1, 20)
    pipeline.now = START + timedelta(days=31)
    pipeline.settle(PROJECT)
    with pipeline.store.reading(PROJECT) as state:
        assert state.rules.named(rule).maturity == "stable"
        assert state.audit.newest(rule, None, 1)[0].who == "auto_promote_rules"


def test_what_a_rule_needs_is_exactly_enough(pipeline):
    judge(pipeline, rule := approved(pipeline), 1, 18, 2)
    needs = needs_of(standing_on(pipeline, 10), Bar())
    assert (
        needs.in_words()
        == "21 more true judgements by a person (to get under 5% false) and 20 more days"
    )
    judge(pipeline, rule, 11, 20)
    assert maturity(pipeline, 30) == "experimental"
    judge(pipeline, rule, 12, 1)
    assert maturity(pipeline, 30) == "stable"


def test_the_job_does_not_undo_a_persons_demotion(pipeline):
    judge(pipeline, rule := approved(pipeline), 1, 20)
    assert maturity(pipeline, 60) == "proven"
    pipeline.send(on(61, DemoteRule(rule_id=rule, **BY_HAND)))
    assert maturity(pipeline, 200) == "experimental"


def test_a_persons_promotion_holds_until_the_next_false_finding(pipeline):
    judge(pipeline, rule := approved(pipeline), 1, 17, 3)
    pipeline.send(on(6, PromoteRule(rule_id=rule, to="stable", **BY_HAND)))
    assert maturity(pipeline, 7) == "stable"
    judge(pipeline, rule, 8, 0, 1)
    assert maturity(pipeline, 9) == "experimental"


def test_guidance_graduates_on_deliveries_and_a_recurrence_starts_the_count_again(pipeline):
    pipeline.ingest(remark(day) for day in range(-3, 0))
    pipeline.now, (proposal,) = START, pipeline.pending()
    rule = pipeline.review.approve(proposal, proposal.digest)
    assert not rule.content.check.runs
    deliver(pipeline, rule.id, 1, 20)
    pipeline.ingest([remark(10)])
    deliver(pipeline, rule.id, 11, 19)
    assert maturity(pipeline, 45) == "experimental"
    deliver(pipeline, rule.id, 46, 1)
    assert [maturity(pipeline, day) for day in (47, 69, 70)] == ["stable", "stable", "proven"]
    pipeline.ingest(remark(day) for day in range(71, 76))
    assert maturity(pipeline, 77) == "experimental"


@pytest.mark.parametrize("promoted", [False, True])
def test_guidance_lives_down_its_recurrences_whenever_the_job_ran(pipeline, promoted):
    rule = approved(pipeline, Guidance(), "Run the tests before committing.")
    if promoted:
        pipeline.send(on(0.5, PromoteRule(rule_id=rule, to="proven", **BY_HAND)))
    pipeline.ingest(remark(day) for day in range(1, 6))
    deliver(pipeline, rule, 6, 20)
    assert [maturity(pipeline, 35), maturity(pipeline, 35)] == ["stable", "stable"]


def test_a_job_that_fails_is_reported_and_stops_no_other_work(pipeline, monkeypatch):
    approved(pipeline)
    monkeypatch.setattr("rulewheel_streams.jobs.graduation.graduate", lambda *_: 1 / 0)
    pipeline.now = START + timedelta(days=2)
    pipeline.ingest([remark(1)])
    assert pipeline.corrections() == {"remark-1"}
    assert "graduation job of shop did not run: ZeroDivisionError" in pipeline.notices[-1]


def test_no_narrowing_is_proposed_that_could_not_be_stored(pipeline):
    judge(pipeline, rule := approved(pipeline), 1, 9)
    false = [
        Flagged(id=f"long-{n}", path="x" * 1024, line=1, shadow=True, suppressed=True)
        for n in range(3)
    ]
    verdict = Verdict(evaluation_id="long", rule_id=rule, findings=tuple(false))
    pipeline.send(on(2, VerdictsRecorded(verdicts=(verdict,))))
    assert (standing_on(pipeline, 3).false_findings, pipeline.pending()) == (3, [])


@pytest.mark.parametrize("by_person", [False, True])
def test_doctor_names_a_rule_that_was_promoted_on_obedience_alone(pipeline, by_person):
    judge(pipeline, rule := approved(pipeline), 1, 20, by_person=by_person)
    pipeline.now = START + timedelta(days=61)
    reason = "20 of 20 judged findings were true, in 61 days"
    with pipeline.store.writing(PROJECT) as writer:
        move = MaturityChanged(rule_id=rule, maturity="proven", at=pipeline.now, reason=reason)
        writer.decide([move], pipeline.now)
    workspace = Workspace(pipeline, PROJECT, "lead")

    cures = [result.cure for result in check_graduations(workspace)]

    assert [f"rules demote {rule[:8]}" in cure for cure in cures] == [True] * (not by_person)
    pipeline.send(on(61, PromoteRule(rule_id=rule, to="proven", **BY_HAND)))
    assert list(check_graduations(workspace)) == []
