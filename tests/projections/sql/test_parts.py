"""Reading a part of a project gives what reading all of it does."""

from datetime import timedelta

import pytest

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.decisions import narrow_rule
from rulewheel.domain.judgements import Judged
from rulewheel.errors import RulewheelError
from rulewheel.events.verdicts import TaskFinished
from rulewheel_app.services.reports.overview import overview_of
from rulewheel_app.services.reports.rule_reports import rule_report, rule_reports
from rulewheel_app.services.rules.change_rule import Lifecycle
from rulewheel_app.services.rules.findings import list_findings
from tests.library.decisions.events import approved, found, observed, on, standing_on
from tests.support.pipeline import PROJECT
from tests.support.samples import START, remark, utcnow, utcnows


def learned(pipeline):
    """On day 30, with a task finished on every day from the first to the 60th."""
    pipeline.ingest(utcnows(first=1))
    pipeline.send(*(on(day, TaskFinished(outcome="succeeded")) for day in range(61)))
    (proposal,) = pipeline.pending()
    return pipeline.review.approve(proposal, proposal.digest).id


def test_a_rules_own_report_is_its_entry_among_all(pipeline):
    rule, workspace = learned(pipeline), pipeline.review.workspace
    for number in range(4):
        approved(pipeline, Guidance(), f"Mind step {number}.")
    pipeline.now = START + timedelta(days=50)
    pipeline.ingest([utcnow(40), utcnow(55)])
    report = rule_report(workspace, rule)
    assert report in rule_reports(workspace)
    assert (report.effect.before.corrections, report.effect.before.activity) == (3, 31)
    assert (report.effect.after.corrections, report.effect.after.activity) == (1, 20)
    assert {one.id: concerns for one, concerns in overview_of(workspace).attention}[rule] == [
        "recurring: corrected 1 more time"
    ]


def test_a_rules_effect_ends_when_it_is_retired(pipeline):
    rule, workspace = learned(pipeline), pipeline.review.workspace
    pipeline.now = START + timedelta(days=45)
    Lifecycle(workspace, rule).retire("The linter has it.")
    pipeline.now = START + timedelta(days=60)
    pipeline.ingest([utcnow(50)])
    after = rule_report(workspace, rule).effect.after
    assert (after.corrections, after.activity) == (0, 15)


def test_pages_of_findings_join_up_and_a_challenge_is_a_concern(pipeline):
    rule, workspace = approved(pipeline), pipeline.review.workspace
    pipeline.send(*(on(day, found(rule, id_)) for day, id_ in enumerate("abcdef")))
    pipeline.send(on(7, observed(rule, "fixed", "b", "e")), on(8, observed(rule, "undone", "e")))
    pipeline.send(on(9, observed(rule, "challenged", "a")))
    pipeline.now = START + timedelta(days=10)

    def pages(status):
        each = [list_findings(workspace, rule, status, 2, offset) for offset in (0, 2, 4)]
        return "".join(one.id for page, _ in each for one in page), each[0][1]

    assert {status: pages(status) for status in (None, *Judged)} == {
        None: ("fedcba", 6),
        Judged.OPEN: ("fdca", 4),
        Judged.TRUE: ("b", 1),
        Judged.FALSE: ("e", 1),
        Judged.CHALLENGED: ("a", 1),
    }
    concerns = rule_report(workspace, rule).concerns
    assert concerns == ("challenged: an agent doubts 1 of its findings",)


def test_pages_of_corrections_join_up_in_order_of_time_and_then_of_id(pipeline):
    pipeline.ingest([utcnow(1), remark(1), utcnow(2), remark(0)])
    with pipeline.store.reading(PROJECT) as state:
        paged = [one.id for offset in (0, 2) for one in state.corrections.newest(2, offset)]
    assert paged == ["utcnow-2", "remark-1", "utcnow-1", "remark-0"]


def test_a_prefix_must_have_the_ids_own_case(pipeline):
    pipeline.ingest([remark(1)])
    with pipeline.store.reading(PROJECT) as state:
        assert state.corrections.full_id("rem") == "remark-1"
        with pytest.raises(RulewheelError, match="no correction REM"):
            state.corrections.full_id("REM")


def test_a_rule_that_cannot_be_narrowed_still_graduates(pipeline, monkeypatch):
    rule, ids = approved(pipeline), [f"f{number}" for number in range(100)]
    pipeline.send(on(1, found(rule, *ids)))
    pipeline.send(*(on(2 + n, observed(rule, "fixed", *ids[3 + n :: 5])) for n in range(5)))
    pipeline.send(on(2, observed(rule, "undone", *ids[:3])))
    monkeypatch.setattr(narrow_rule, "draft_narrowing", lambda *_: 1 / 0)
    assert standing_on(pipeline, 31).rule.maturity == "stable"
    assert f"Rule {rule} could not be narrowed" in pipeline.notices[-1]
