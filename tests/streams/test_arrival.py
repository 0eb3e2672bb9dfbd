from itertools import permutations

import pytest

from tests.support.pipeline import Opener, Pipeline
from tests.support.samples import day, mixed, utcnow


def test_results_depend_on_neither_batch_size_nor_number_of_ingests(open_pipeline: Opener) -> None:
    one_by_one, rows = open_pipeline(), mixed(6)
    for row in rows:
        one_by_one.ingest([row])
    assert len(one_by_one.pending()) == 4
    for size in (1, 7, 100):
        batched = open_pipeline(batch_size=size)
        batched.ingest(rows)
        assert batched.digest() == one_by_one.digest(), size


@pytest.mark.parametrize("order", list(permutations((0, 7, 14))))
def test_three_within_14_days_ripen_in_any_order(pipeline: Pipeline, order: list[int]) -> None:
    for number in order:
        assert pipeline.pending() == []
        pipeline.ingest([utcnow(number)])
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [3]


def test_three_over_15_days_ripen_only_when_a_late_one_fills_the_gap(pipeline: Pipeline) -> None:
    pipeline.ingest(map(utcnow, (0, 7, 15)))
    assert pipeline.pending() == []
    pipeline.ingest([utcnow(3)])
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [4]


def test_a_backfill_of_last_year_ripens_beside_live_traffic(pipeline: Pipeline) -> None:
    pipeline.ingest([utcnow(30)])
    pipeline.ingest(utcnow(number, occurred_at=day(number - 365)) for number in range(3))
    (proposal,) = pipeline.pending()
    assert proposal.created_at.isoformat() == day(2 - 365)
