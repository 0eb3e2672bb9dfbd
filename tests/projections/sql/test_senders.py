"""An event's identity is its source and its id."""

from dataclasses import replace

from rulewheel.events.envelope import Event
from rulewheel.events.forget import ForgetCorrections, ForgetProject
from rulewheel.events.inputs import WidenWindow
from rulewheel.events.verdicts import TaskFinished
from rulewheel_app.services.workspace import Workspace
from tests.support.pipeline import PROJECT, Pipeline, captured
from tests.support.samples import START, remark


def said(source: str, text: str) -> Event:
    return replace(captured(remark(0, text)), id="1", source=source)


def task(source: str, outcome: str = "succeeded") -> Event:
    return Event("1", PROJECT, START, TaskFinished(outcome=outcome), source)


def texts(pipeline: Pipeline) -> set[str]:
    with pipeline.store.reading(PROJECT) as state:
        return {state.correction(id_).content.text for id_ in pipeline.corrections()}


def tasks(pipeline: Pipeline) -> int:
    with pipeline.store.reading(PROJECT) as state:
        return len(state.activity.between(TaskFinished.TYPE, START.replace(year=2000), START))


BOTH = said("shop", "Run the tests."), said("billing", "Mind the ledger.")


def test_two_services_may_use_one_id_and_each_counts_once(pipeline: Pipeline) -> None:
    widen = WidenWindow(actor="ann", repo="r", days=30)
    commands = [Event("1", PROJECT, START, widen, source) for source in ("shop", "billing")]
    events = [*BOTH, task("shop"), task("billing"), *commands]
    pipeline.send(*events)
    digest = pipeline.digest()
    pipeline.send(*reversed(events))

    assert texts(pipeline) == {"Run the tests.", "Mind the ledger."}
    assert "1" in pipeline.corrections()
    with pipeline.store.reading(PROJECT) as state:
        assert (tasks(pipeline), state.audit.count(None, "ann")) == (2, 2)
    assert (pipeline.digest(), pipeline.dead_letters.of(PROJECT)) == (digest, [])


def test_reports_with_one_id_give_the_same_digest_in_either_order(pipeline: Pipeline) -> None:
    events = task("shop"), task("billing", "failed")
    for project, order in (("a", events), ("b", events[::-1])):
        for event in order:
            pipeline.send(replace(event, project=project), project=project)
    assert pipeline.digest("a") == pipeline.digest("b") != pipeline.digest("empty")


def test_other_content_under_one_identity_is_set_aside_even_in_one_batch(
    pipeline: Pipeline,
) -> None:
    pipeline.send(BOTH[0], said("shop", "Something else."), task("shop"), task("shop", "failed"))

    assert (texts(pipeline), tasks(pipeline)) == ({"Run the tests."}, 1)
    assert {letter.reason for letter in pipeline.dead_letters.of(PROJECT)} == {
        "a different correction already has the id 1",
        "a different event already has the id 1",
    }


def test_forgetting_an_id_refuses_it_from_its_sender_alone(pipeline: Pipeline) -> None:
    workspace = Workspace(pipeline, PROJECT, "ann")
    pipeline.send(BOTH[0], task("shop"))
    workspace.carry_out(ForgetCorrections(actor="ann", correction_ids=("1",)))
    pipeline.send(*BOTH)
    assert texts(pipeline) == {"Mind the ledger."}

    pipeline.append([said("mail", "Still waiting."), task("mail")])
    workspace.carry_out(ForgetProject(actor="ann"))
    pipeline.send(*BOTH, said("mail", "Still waiting."), task("shop"), task("mail"), task("new"))
    assert (texts(pipeline), tasks(pipeline)) == (set(), 1)
