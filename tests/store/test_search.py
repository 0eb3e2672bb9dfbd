from typing import Any

from rulewheel_projections.search.documents import MARK, UNMARK, Kind, Query
from tests.support.pipeline import PROJECT, Pipeline
from tests.support.samples import remark, timeout, utcnow, utcnows


def found(pipeline: Pipeline, text: str, **filters: Any) -> set[str]:
    query = Query(text, **{"kind": Kind.CORRECTION} | filters)
    return {one.document.id for one in pipeline.search(PROJECT).find(PROJECT, query)}


def test_every_word_must_start_a_word_of_the_document(pipeline: Pipeline) -> None:
    pipeline.ingest([utcnow(0), timeout(0), remark(0, "Größe prüfen, всегда")])
    assert found(pipeline, "UTCN") == found(pipeline, "datetime.utcnow()") == {"utcnow-0"}
    assert found(pipeline, "invoice") == {"utcnow-0", "timeout-0"}
    assert found(pipeline, "invoice requests") == {"timeout-0"}
    assert found(pipeline, "tcnow") == set()
    assert found(pipeline, "größe ВСЕГ") == {"remark-0"}


def test_filters_and_the_project_narrow_a_search(pipeline: Pipeline) -> None:
    pipeline.ingest([utcnow(0, repo="web"), utcnow(1, repo="api"), remark(0, "No utcnow.")])
    pipeline.ingest([utcnow(2)], project="other")
    assert found(pipeline, "utcnow") == {"utcnow-0", "utcnow-1", "remark-0"}
    assert found(pipeline, "utcnow", language="python") == {"utcnow-0", "utcnow-1"}
    assert found(pipeline, "", repo="api") == {"utcnow-1"}
    assert found(pipeline, "utcnow", kind=Kind.RULE) == set()
    assert len(found(pipeline, "utcnow", limit=2)) == 2


def test_the_index_follows_an_approval(pipeline: Pipeline) -> None:
    pipeline.ingest(utcnows())
    (proposal,) = pipeline.pending()
    assert found(pipeline, "utcnow", kind=None, status="pending") == {proposal.id}
    rule = pipeline.review.approve(proposal, proposal.digest)
    assert found(pipeline, "utcnow", kind=None, status="pending") == set()
    assert found(pipeline, "utcnow", kind=Kind.RULE) == {rule.id}


def test_the_matching_words_are_marked(pipeline: Pipeline) -> None:
    pipeline.ingest([remark(0)])
    (one,) = pipeline.search(PROJECT).find(PROJECT, Query("commit", Kind.CORRECTION))
    assert f"before {MARK}committing{UNMARK}" in one.highlight


def test_query_text_is_never_syntax(pipeline: Pipeline) -> None:
    pipeline.ingest([remark(0)])
    for text in ('"tests', "tests*", "-tests", "!tests", "(tests", "tests:*&", "tests\x00"):
        assert found(pipeline, text) == {"remark-0"}, text
    for text in ("tests OR absent", "tests | absent", "title:tests", "*", "%", "'", "NEAR(a b)"):
        assert found(pipeline, text) == set(), text
