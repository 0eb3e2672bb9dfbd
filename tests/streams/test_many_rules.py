"""A process keeps the rules that it has read, and its index of them."""

from contextlib import suppress

from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.domain.links import Relation
from rulewheel.domain.rules import RuleContent
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import ApproveProposal, ProposeRule, RetireRule
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.schema import journal
from tests.support.pipeline import PROJECT, Opener, Pipeline
from tests.support.samples import START


def _approve(pipeline: Pipeline, swaps: list[tuple[str, str]]) -> None:
    for old, new in swaps:
        content = RuleContent(statement=f"Use {new}, not {old}.", check=CommandCheck(old, new))
        pipeline.append([Event(old + new, PROJECT, START, ProposeRule(actor="a", content=content))])
    pipeline.settle(PROJECT)
    commands = [
        ApproveProposal(actor="a", proposal_id=one.id, digest=one.digest)
        for one in pipeline.pending()
    ]
    pipeline.send(*(Event(one.proposal_id, PROJECT, START, one) for one in commands))


def _commands(pipeline: Pipeline) -> dict[str, str]:
    with pipeline.store.reading(PROJECT) as state:
        return {rule.content.check.swap[0]: id_ for id_, rule in state.rules.by_id().items()}


def test_a_conflict_is_found_among_many_rules_but_not_with_a_retired_one(
    open_pipeline: Opener,
) -> None:
    pipeline = open_pipeline()
    _approve(pipeline, [(f"old{n}", f"new{n}") for n in range(36)])
    retire = RetireRule(actor="a", rule_id=_commands(pipeline)["old0"], reason="Unneeded.")
    pipeline.send(Event("retire", PROJECT, START, retire))
    _approve(pipeline, [("late", "later")])
    _approve(pipeline, [("new0", "old0"), ("new1", "old1"), ("later", "late")])
    ids = _commands(pipeline)
    with pipeline.store.reading(PROJECT) as state:
        clashes = [one for one in state.links.all() if one.relation is Relation.CONFLICTS_WITH]
    assert {frozenset((one.rule_id, one.target_id)) for one in clashes} == {
        frozenset((ids["old1"], ids["new1"])),
        frozenset((ids["late"], ids["later"])),
    }


def test_the_rules_that_are_read_are_those_that_are_stored(open_pipeline: Opener) -> None:
    pipeline, elsewhere = open_pipeline(), open_pipeline()
    _approve(pipeline, [("npm", "pnpm")])
    _approve(elsewhere, [("pip", "uv")])
    assert [*_commands(pipeline), *_commands(elsewhere)] == ["npm", "pip"]

    with suppress(InterruptedError), pipeline.store.writing(PROJECT) as writer:
        (rule,) = writer.rules.by_id().values()
        writer.rules.put(rule.model_copy(update={"retired_at": START}), writer.steps.last())
        assert not writer.rules.by_id()
        raise InterruptedError
    assert [*_commands(pipeline)] == ["npm"]

    with pipeline.store.writing(PROJECT) as writer:
        writer.connection.execute(journal.delete())
        refold(writer)
    assert not _commands(pipeline)
