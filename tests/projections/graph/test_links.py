import pytest

from rulewheel.decisions.proposal_commands import proposal_named
from rulewheel.events.inputs import ApproveProposal, Changes, ProposeRule, UnlinkRules
from rulewheel.learning.comparing.scope_overlap import lies_within, may_overlap
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.state.commands import Outcome
from tests.support.graphs import (
    ACTOR,
    adopt,
    approve,
    command,
    link,
    pattern,
    prose,
    rule_id_of,
    swap,
)
from tests.support.pipeline import PROJECT, Pipeline
from tests.support.samples import day, utcnows

ANY_CALL = pattern("No requests.", "requests.$M($$$)", "requests.post(u)", "http.post(u)")
GET = pattern("No get.", "requests.get($$$)", "requests.get(u)", "http.get(u)")
A, B, C = map(prose, ("Keep commits small.", "Name the units.", "Explain why."))


def links(pipeline: Pipeline) -> list[tuple[str, ...]]:
    with pipeline.store.reading(PROJECT) as state:
        return [one.key for one in state.links.all()]


def outcome(pipeline: Pipeline, command_id: str) -> Outcome | None:
    with pipeline.store.reading(PROJECT) as state:
        return state.commands.outcome(command_id)


@pytest.mark.parametrize("order", [1, -1])
def test_a_narrower_check_refines_a_wider_one_whichever_came_first(pipeline, order):
    adopt(pipeline, *[ANY_CALL, GET][::order])
    assert links(pipeline) == [(rule_id_of(GET), "REFINES", rule_id_of(ANY_CALL))]


def test_the_same_check_refines_only_from_a_narrower_scope(pipeline):
    changes = ({"statement": "Again."}, {"scope": ("app/**",)})
    first, twin, narrow = adopt(pipeline, GET, *(GET.model_copy(update=c) for c in changes))
    assert set(links(pipeline)) == {(narrow, "REFINES", first), (narrow, "REFINES", twin)}


def test_a_rule_that_flags_what_another_asks_for_conflicts_with_it(pipeline):
    ids = adopt(pipeline, GET, pattern("No http.", "http.get($$$)", "http.get(u)", "fetch(u)"))
    assert links(pipeline) == [(min(ids), "CONFLICTS_WITH", max(ids))]


def test_opposite_rules_for_different_folders_do_not_conflict(pipeline):
    adopt(pipeline, swap("pip", "uv", "web/**"), swap("uv", "pip", "jobs/**"))
    assert links(pipeline) == []


@pytest.mark.parametrize(
    ("one", "other", "overlap", "within"),
    [
        ("", "", True, True),
        ("app/**", "", True, True),
        ("", "app/**", True, False),
        ("app/http/*.py", "app/**", True, True),
        ("app/**/*.py", "*.py", True, True),
        ("app/**", "*.py", True, False),
        ("app/", "/app", True, False),
        ("app/**", "apps/**", False, False),
        ("*.py", "*.ts *.tsx", False, False),
        ("test_*.py", "*.py", True, True),
        ("*.[ch]", "*.c", True, False),
        ("src/*/models/**", "src/billing/**", True, False),
        ("tests/**", "!tests/**", False, False),
        ("*.py", "!tests/**", True, False),
        ("app/**", "!tests/**", True, True),
        ("tests/**", "** !tests/** tests/keep.py", True, False),
    ],
)
def test_scopes_are_compared_by_their_globs(one, other, overlap, within):
    one, other = tuple(one.split()), tuple(other.split())
    assert may_overlap(one, other) is may_overlap(other, one) is overlap
    assert lies_within(one, other) is within


@pytest.mark.parametrize("entered", [False, True])
def test_a_revision_withdraws_only_the_detected_links_that_it_ends(pipeline, entered):
    def approve_for(*scope: str) -> str:
        (proposal,) = pipeline.pending()
        pipeline.review.edit(proposal, Changes(scope=scope))
        return approve(pipeline, proposal.id)[0]

    pipeline.ingest(utcnows())
    learned = approve_for("app/**")
    naive = pattern("Stay naive.", "datetime.now(UTC)", "datetime.now(UTC)", "clock()", "app/**")
    (other,) = adopt(pipeline, naive)
    found = links(pipeline)
    assert [relation for _, relation, _ in found] == ["CONFLICTS_WITH"]
    if entered:
        command(pipeline, link(other, "CONFLICTS_WITH", learned))
    pipeline.ingest(utcnows(first=3, occurred_at=day(40)))
    approve_for("jobs/**")
    assert links(pipeline) == (found if entered else [])


def test_a_self_link_and_a_cycle_are_refused_on_the_record(pipeline):
    a, b, c = adopt(pipeline, A, B, C)
    fine = [link(a, "DEPENDS_ON", b), link(b, "DEPENDS_ON", c), link(c, "OVERRIDES", a)]
    *_, cycle, own = command(pipeline, *fine, link(c, "DEPENDS_ON", a), link(a, "SUCCEEDS", a))
    assert "cycle" in outcome(pipeline, cycle).refusal
    assert "itself" in outcome(pipeline, own).refusal
    assert set(links(pipeline)) == {one.link.key for one in fine}


def test_links_wait_for_both_rules_and_then_apply_in_their_order(pipeline):
    a, b = rule_id_of(A), rule_id_of(B)
    removal = UnlinkRules(**dict(link(b, "CONFLICTS_WITH", a)))
    sent = command(pipeline, link(a, "SUCCEEDS", b), link(a, "CONFLICTS_WITH", b), removal)
    assert outcome(pipeline, sent[0]) == Outcome(waits_for=min(a, b))
    adopt(pipeline, *sorted((A, B), key=rule_id_of))
    assert links(pipeline) == [(a, "SUCCEEDS", b)]
    assert [outcome(pipeline, id_) for id_ in sent] == [Outcome()] * 3


def test_a_link_waits_for_an_approval_that_waits_for_its_proposal(pipeline, open_pipeline):
    proposing, elsewhere = ProposeRule(actor=ACTOR, content=B), open_pipeline()
    command(elsewhere, proposing)
    digest = elsewhere.pending()[0].digest
    approval = ApproveProposal(actor=ACTOR, proposal_id=proposal_named(proposing), digest=digest)
    (a,) = adopt(pipeline, A)
    command(pipeline, link(a, "SUCCEEDS", rule_id_of(B)), approval, proposing)
    assert links(pipeline) == [(a, "SUCCEEDS", rule_id_of(B))]


def test_a_link_changes_the_digest_and_tells_followers_of_both_rules(pipeline):
    a, b, _ = adopt(pipeline, A, B, C)
    before = pipeline.digest()
    command(pipeline, link(a, "SUCCEEDS", b))
    assert pipeline.digest() != before
    with pipeline.store.reading(PROJECT) as state:
        changed = state.documents.changed(state.steps.last() - 1, 10)
    assert {entry.document.id for entry in changed} == {a, b}
    command(pipeline, UnlinkRules(**dict(link(a, "SUCCEEDS", b))))
    assert pipeline.digest() == before


def test_a_rebuild_restores_links_without_detecting_them(pipeline, monkeypatch):
    adopt(pipeline, ANY_CALL, GET)
    before = links(pipeline), pipeline.digest()
    monkeypatch.delattr("rulewheel.learning.comparing.conflicts.backtest_examples")
    with pipeline.store.writing(PROJECT) as writer:
        refold(writer)
    assert (links(pipeline), pipeline.digest()) == before
