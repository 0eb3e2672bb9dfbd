from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import uuid4

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import Verdict, VerdictsRecorded
from rulewheel.ids import content_id
from rulewheel_projections.reconcile import state_drift
from rulewheel_projections.sql.schema import STATE
from tests.support.pipeline import PROJECT, Pipeline, verdict
from tests.support.samples import START, utcnows

NEXT_DAY, LATER = START + timedelta(days=1), START + timedelta(days=9)
VERDICTS = st.tuples(
    st.sampled_from("rs"),
    st.sampled_from("xyz"),
    st.lists(st.sampled_from("abc"), max_size=3),
    st.sampled_from([0, 1, 24, 50]),
)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(VERDICTS, min_size=1, max_size=6), st.data())
def test_verdicts_commute(pipeline: Pipeline, verdicts: list[Any], data: st.DataObject) -> None:
    at_once, shuffled = uuid4().hex, uuid4().hex
    pipeline.store.add_verdicts(at_once, [verdict(*one, project=at_once) for one in verdicts])
    for one in data.draw(st.permutations(verdicts + verdicts[:2])):
        pipeline.store.add_verdicts(shuffled, [verdict(*one, project=shuffled)])
    assert pipeline.digest(at_once) == pipeline.digest(shuffled)
    with pipeline.store.reading(shuffled) as state:
        evaluations, findings = state.verdicts.counts(), state.findings.counts()
        results, use = state.verdicts.results(), state.verdicts.use(None, NEXT_DAY, LATER)
    with pipeline.store.reading(at_once) as state:
        assert state.verdicts.use(None, NEXT_DAY, LATER) == use
    early = {one[:2] for one in verdicts if one[3] < 24}
    assert sum(one.lately for one in use.values()) == len({one[:2] for one in verdicts} - early)
    assert sum(map(sum, results.values())) == len({(*one[:2], not one[2]) for one in verdicts})
    assert sum(evaluations.values()) == len({one[:2] for one in verdicts})
    assert sum(findings.values()) == len({(one[0], id_) for one in verdicts for id_ in one[2]})


def test_a_rule_that_passes_adds_no_row_and_counts_once_under_any_event(pipeline: Pipeline) -> None:
    def passing(id_, evaluations, rules):
        each = (
            Verdict(evaluation_id=f"e{e}", rule_id=content_id(r))
            for e in evaluations
            for r in rules
        )
        return Event(id_, PROJECT, START, VerdictsRecorded(verdicts=tuple(each)))

    def rows():
        return sum(pipeline.database.read(select(func.count()).select_from(t))[0][0] for t in STATE)

    pipeline.send(first := passing("first", range(10), range(50)))
    before, digest = rows(), pipeline.digest()
    pipeline.send(replace(first, id="again"))
    assert (rows(), pipeline.digest()) == (before, digest)

    pipeline.send(passing("more", range(5, 20), range(50)))

    assert rows() == before + 10
    with pipeline.store.reading(PROJECT) as state:
        assert set(state.verdicts.counts().values()) == {20}
        assert state.journal.get(first.data.TOPIC, "first") == first


def test_a_short_id_names_its_rule_whichever_comes_first(pipeline: Pipeline) -> None:
    pipeline.ingest(utcnows())
    (proposal,) = pipeline.pending()
    rule_id = content_id("rule", proposal.id)
    pipeline.send(verdict(rule_id[:8], "early", ["one"]))
    pipeline.review.approve(proposal, proposal.digest)

    pipeline.send(verdict(rule_id[:8], "late", ["two"]), verdict(rule_id, "early", ["one"]))

    with pipeline.store.reading(PROJECT) as state:
        assert (state.verdicts.counts(), state.findings.counts()) == ({rule_id: 2}, {rule_id: 2})
    assert state_drift(pipeline.store, PROJECT, lambda _: None) == []
