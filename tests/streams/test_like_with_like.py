"""An effect, and the gate, rest only on what was watched."""

from dataclasses import replace
from datetime import timedelta

import pytest

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import RulesDelivered, TaskFinished
from rulewheel_app.services.capture.capture_rows import Capture
from rulewheel_app.services.reports.recurrence_gate import run_gate
from tests.support.pipeline import PROJECT, Pipeline, captured
from tests.support.samples import START, day, remark, timeout, utcnow


def seen(pipeline: Pipeline, source: str, rows: list) -> None:
    pipeline.send(*(replace(captured(row), source=f"rulewheel/{source}") for row in rows))


def tasks(pipeline: Pipeline, days: range) -> None:
    finished = TaskFinished(outcome="succeeded", conversation="one")
    pipeline.send(*(Event(f"t{n}", PROJECT, START + timedelta(days=n), finished) for n in days))


def learned_from(pipeline: Pipeline, source: str) -> None:
    """Six mistakes among twelve others, an approval on day 30, a use, and then it is day 60."""
    seen(pipeline, source, [utcnow(n) for n in range(1, 7)])
    (proposal,) = pipeline.pending()
    seen(pipeline, source, [timeout(n) for n in range(12)])
    rule = pipeline.review.approve(proposal, proposal.digest).id
    pipeline.send(
        Event("d", PROJECT, pipeline.now, RulesDelivered(conversation="c", rule_ids=(rule,)))
    )
    pipeline.now = START + timedelta(days=60)


@pytest.mark.parametrize("with_tasks", [False, True])
def test_prompts_say_nothing_of_a_mistake_that_shows_in_commits(
    pipeline: Pipeline, with_tasks: bool
) -> None:
    tasks(pipeline, range(60 * with_tasks))
    learned_from(pipeline, "git")
    seen(pipeline, "prompt", [remark(n) | {"occurred_at": day(n)} for n in range(31, 60)])

    gate = run_gate(pipeline.review.workspace, settle=True)

    effect = gate.items[0].effect
    assert (effect.trend, effect.ratio, "git" in effect.reason) == ("too_little_data", None, True)
    assert (gate.passed, "`rulewheel import git`" in gate.faults[0]) == (False, True)


def test_an_import_that_finds_nothing_has_looked_but_not_for_ever(pipeline: Pipeline) -> None:
    learned_from(pipeline, "git")
    Capture(pipeline.review.workspace, "rulewheel/git", print).flush()
    assert run_gate(pipeline.review.workspace, settle=True).passed

    pipeline.now += timedelta(days=31)
    assert not run_gate(pipeline.review.workspace, settle=True).passed


def test_another_sources_traffic_does_not_thin_out_the_mistakes(pipeline: Pipeline) -> None:
    learned_from(pipeline, "git")
    seen(pipeline, "git", [*map(utcnow, range(31, 37)), *map(timeout, range(40, 52))])
    seen(pipeline, "prompt", [remark(n) | {"occurred_at": day(n)} for n in (1, *range(31, 60))])

    effect = run_gate(pipeline.review.workspace, settle=True).items[0].effect

    assert (effect.trend, effect.ratio, effect.sources) == ("no_clear_change", 1, ("git",))


def test_hooks_that_work_and_catch_nothing_show_a_fall(pipeline: Pipeline) -> None:
    tasks(pipeline, range(60))
    learned_from(pipeline, "edit")

    gate = run_gate(pipeline.review.workspace, settle=True)

    assert (gate.passed, gate.items[0].effect.trend) == (True, "fell")


def test_the_gate_does_not_pass_with_no_rule_to_look_for(pipeline: Pipeline) -> None:
    seen(pipeline, "git", [utcnow(1)])
    assert not run_gate(pipeline.review.workspace, settle=True).passed
