from typing import Any
from uuid import uuid4

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.pipeline import Pipeline, verdict

VERDICTS = st.tuples(
    st.sampled_from("rs"),
    st.sampled_from("xyz"),
    st.lists(st.sampled_from("abc"), max_size=3),
    st.integers(0, 3),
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
    assert sum(evaluations.values()) == len({one[:2] for one in verdicts})
    assert sum(findings.values()) == len({(one[0], id_) for one in verdicts for id_ in one[2]})
