"""What happens to a draft while the world moves on around it."""

from collections.abc import Callable
from typing import Any

import pytest

from rulewheel.errors import BadInputError, OutageError
from rulewheel.events.wire import decode, encode
from rulewheel_streams.processors.corrections import process_corrections
from rulewheel_streams.processors.draft import draft, due_clusters
from rulewheel_streams.processors.load_lessons import Lessons
from tests.support.pipeline import PROJECT, Pipeline, captured
from tests.support.samples import utcnow, utcnows


class Interrupted(Lessons):
    def __init__(self, interruption: Callable[[Any], object]) -> None:
        super().__init__()
        self._interruption = interruption

    def load(self, project: Any, *arguments: Any) -> Any:
        self._interruption(project)
        return super().load(project, *arguments)


def ripe_cluster(pipeline: Pipeline) -> str:
    process_corrections(pipeline.context, PROJECT, [captured(row) for row in utcnows()])
    (cluster_id,) = due_clusters(pipeline.context, PROJECT)
    return cluster_id


def test_a_cluster_that_grows_during_its_draft_gets_that_draft_and_then_another(
    pipeline: Pipeline,
) -> None:
    def grow(_: object) -> None:
        process_corrections(pipeline.context, PROJECT, [captured(utcnow(3))])

    draft(pipeline.context, PROJECT, ripe_cluster(pipeline), Interrupted(grow))
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [3]

    pipeline.settle(PROJECT)
    assert [proposal.evidence_count for proposal in pipeline.pending()] == [4]


def test_an_outage_during_a_draft_leaves_it_due(pipeline: Pipeline) -> None:
    cluster_id = ripe_cluster(pipeline)
    failing = Interrupted(lambda project: project.connection.exec_driver_sql("SELECT * FROM lost"))

    with pytest.raises(OutageError):
        draft(pipeline.context, PROJECT, cluster_id, failing)

    assert due_clusters(pipeline.context, PROJECT) == [cluster_id]


def test_a_time_that_could_not_be_read_back_is_refused() -> None:
    record = encode(captured(utcnow(0, occurred_at="1970-01-01T00:00:00+01:00")))

    with pytest.raises(BadInputError, match="1970"):
        decode(record)
