from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from rulewheel_streams.jobs.sweep import JOB, sweep
from tests.support.pipeline import PROJECT, Pipeline
from tests.support.samples import remark

# They share no word, so on arrival none finds another in the index.
APART = [
    remark(number, text)
    for number, text in enumerate(["Write short summaries.", "Be brief.", "Keep answers concise."])
]


@dataclass
class OneMeaning:
    name: str

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return [[1.0, 0.0] for _ in texts]


def at(day: int, hour: int, minute: int = 0) -> datetime:
    return datetime(2025, 6, day, hour, minute, tzinfo=UTC)


def last_run_by(pipeline: Pipeline, now: datetime) -> datetime | None:
    pipeline.now = now
    pipeline.settle(PROJECT)
    with pipeline.store.reading(PROJECT) as state:
        run = state.jobs.last_run(JOB)
    return run.at if run else None


def test_the_sweep_runs_once_a_day_after_five_and_catches_up(pipeline: Pipeline) -> None:
    assert last_run_by(pipeline, at(1, 12)) == at(1, 12)
    assert last_run_by(pipeline, at(2, 4, 59)) == at(1, 12)
    assert last_run_by(pipeline, at(2, 5)) == at(2, 5)
    assert last_run_by(pipeline, at(2, 23)) == at(2, 5)
    assert last_run_by(pipeline, at(9, 3)) == at(9, 3)
    assert last_run_by(pipeline, at(9, 4)) == at(9, 3)


def test_the_sweep_merges_clusters_that_arrived_apart(pipeline: Pipeline) -> None:
    pipeline.embed_with(OneMeaning("model"))
    pipeline.ingest(APART)
    assert pipeline.pending() == []
    last_run_by(pipeline, at(1, 5))
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [3]


def test_vectors_of_different_models_never_mix(pipeline: Pipeline) -> None:
    for row in APART:
        pipeline.embed_with(OneMeaning(f"model-{row['id']}"))
        pipeline.ingest([row])
    assert sweep(pipeline.context, PROJECT) == 0
