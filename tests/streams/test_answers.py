"""Answers and unasked forgetting, while people and checks go on working."""

import pytest

from rulewheel.domain.corrections import Remark
from rulewheel.domain.lessons import Quotation, Taught
from rulewheel.domain.proposals import Status
from rulewheel.events.answers import AnswerOnWords
from rulewheel.events.envelope import Event
from rulewheel.events.forget import forgetting_spare
from rulewheel.events.inputs import (
    ApproveProposal,
    Changes,
    CorrectionCaptured,
    DismissProposal,
    EditProposal,
)
from rulewheel.events.verdicts import ToolFailed
from rulewheel.learning.splitting.plain_edits import remark_edits
from tests.support.pipeline import PROJECT, pipelines
from tests.support.samples import START

SAID = "Never run `make deploy`"


@pytest.fixture
def shop(tmp_path):
    with pipelines(tmp_path) as open_one:
        yield open_one()


def send(shop, id_, data):
    shop.send(Event(id_, PROJECT, START, data))


def prompt(text, **fields):
    return CorrectionCaptured(content=Remark(text=text), score=90, **fields)


def answer(id_, quote=None):
    lessons = ()
    if quote:
        content = remark_edits(Remark(text="Never run `make release`"), None, True)[0].taught
        cited = Quotation(correction_id=id_, quote=quote)
        lessons = (Taught(evidence=(cited,), content=content, lasting=True),)
    return AnswerOnWords(actor="ann", reader="a reader", read=(id_,), lessons=lessons)


def forget_spare(shop, id_):
    send(shop, "forget", *forgetting_spare([id_]))


def journal(shop):
    with shop.store.reading(PROJECT) as state:
        return "\n".join(state.journal.bodies())


def test_a_prompt_that_taught_nothing_leaves_the_records_of_the_command_before_it(shop):
    send(shop, "failure", ToolFailed(tool="Bash", call="git push origin"))
    send(shop, "idle", prompt("and the zebra?", tentative=True, last_command="git push origin"))
    send(shop, "answer", answer("idle"))
    forget_spare(shop, "idle")
    assert ("zebra" in journal(shop), "git push origin" in journal(shop)) == (False, True)


def test_a_prompt_that_taught_nothing_leaves_a_rule_approved_before_it_was_forgotten(shop):
    send(shop, "idle", prompt(f"{SAID}. Poor zebra."))
    send(shop, "meant", prompt(SAID))
    send(shop, "answer", answer("idle"))
    (proposal,) = shop.pending()
    changes = Changes(statement="Do not deploy the zebra.")
    send(shop, "edit", EditProposal(actor="ann", proposal_id=proposal.id, changes=changes))
    digest = shop.pending()[0].digest
    send(shop, "approve", ApproveProposal(actor="ann", proposal_id=proposal.id, digest=digest))

    forget_spare(shop, "idle")

    with shop.store.reading(PROJECT) as state:
        rules = [(rule.content.statement, rule.revision) for rule in state.rules.by_id().values()]
    assert (rules, shop.corrections()) == ([(changes.statement, 1)], {"meant"})


def test_a_prompt_that_is_read_just_as_it_expires_keeps_its_lesson(shop):
    send(shop, "late", prompt("why a release?", tentative=True))
    send(shop, "answer", answer("late", "release"))
    forget_spare(shop, "late")
    assert (shop.corrections(), len(shop.pending())) == ({"late"}, 1)


def test_an_answer_does_not_replace_what_a_person_edited_while_the_reader_read(shop):
    send(shop, "said", prompt(SAID))
    changes = Changes(statement="Mine.")
    send(shop, "edit", EditProposal(actor="ann", proposal_id=shop.pending()[0].id, changes=changes))
    send(shop, "answer", answer("said", "deploy"))
    assert [one.draft.content.statement for one in shop.pending()] == ["Mine."]


def test_an_answer_does_not_bring_back_what_a_person_dismissed_while_the_reader_read(shop):
    send(shop, "said", prompt(SAID))
    send(shop, "dismiss", DismissProposal(actor="ann", proposal_id=shop.pending()[0].id))
    send(shop, "answer", answer("said", "deploy"))
    with shop.store.reading(PROJECT) as state:
        assert [one.status for one in state.proposals.having(None)] == [Status.DISMISSED]
