"""One contract for every form of search."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from rulewheel.domain.search import MARK, UNMARK, Found, Kind, Query
from tests.projections.search.servers import ENGINES, follow, scratch_search, withdraw
from tests.support.pipeline import PROJECT, Pipeline, pipelines
from tests.support.samples import change, remark, timeout, utcnow, utcnows

Find = Callable[[Query], list[Found]]


@pytest.fixture(params=["sqlite", "postgres", *ENGINES])
def form(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def pipeline(form: str, tmp_path: Path) -> Iterator[Pipeline]:
    with pipelines(tmp_path, on_postgres=form == "postgres") as open_one:
        yield open_one()


@pytest.fixture
def find(form: str, pipeline: Pipeline) -> Iterator[Find]:
    if form not in ENGINES:
        yield lambda query: pipeline.search(PROJECT).find(PROJECT, query)
        return
    with scratch_search(form) as (search, _):

        def once_copied(query: Query) -> list[Found]:
            follow(pipeline.store, search)
            return search.find(PROJECT, query)

        yield once_copied


def found(find: Find, text: str, **filters: Any) -> set[str]:
    filters.setdefault("kind", Kind.CORRECTION)
    return {one.document.id for one in find(Query(text, **filters))}


def marked(find: Find, text: str) -> str:
    (one,) = find(Query(text, Kind.CORRECTION))
    return one.highlight.replace(MARK, "[").replace(UNMARK, "]")


def test_every_word_must_start_a_word_of_the_document(pipeline: Pipeline, find: Find) -> None:
    pipeline.ingest([utcnow(0), timeout(0), remark(0, "Größe prüfen, всегда")])
    assert found(find, "UTCN") == found(find, "datetime.utcnow()") == {"utcnow-0"}
    assert found(find, "invoice") == {"utcnow-0", "timeout-0"}
    assert found(find, "invoice requests") == {"timeout-0"}
    assert found(find, "tcnow") == set()
    assert found(find, "größe ВСЕГ") == {"remark-0"}


def test_filters_and_the_project_narrow_a_search(pipeline: Pipeline, find: Find) -> None:
    pipeline.ingest([utcnow(0, repo="web"), utcnow(1, repo="api"), remark(0, "No utcnow.")])
    pipeline.ingest([utcnow(2)], project="other")
    assert found(find, "utcnow") == {"utcnow-0", "utcnow-1", "remark-0"}
    assert found(find, "utcnow", language="python") == {"utcnow-0", "utcnow-1"}
    assert found(find, "", repo="api") == {"utcnow-1"}
    assert found(find, "utcnow", kind=Kind.RULE) == set()
    assert len(found(find, "utcnow", limit=2)) == 2


def test_the_index_follows_an_approval(pipeline: Pipeline, find: Find) -> None:
    pipeline.ingest(utcnows())
    (proposal,) = pipeline.pending()
    assert found(find, "utcnow", kind=None, status="pending") == {proposal.id}
    rule = pipeline.review.approve(proposal, proposal.digest)
    assert found(find, "utcnow", kind=None, status="pending") == set()
    assert found(find, "utcnow", kind=Kind.RULE) == {rule.id}


def test_a_withdrawn_proposal_is_not_found(pipeline: Pipeline, find: Find) -> None:
    pipeline.ingest(utcnows())
    assert found(find, "utcnow", kind=Kind.PROPOSAL)
    withdraw(pipeline.store, PROJECT)
    assert found(find, "", kind=Kind.PROPOSAL) == set()


def test_a_title_outranks_a_text_and_ties_go_by_id(pipeline: Pipeline, find: Find) -> None:
    pipeline.ingest([utcnow(0, id="b"), utcnow(1, id="c", path="app/datetime.py"), timeout(0)])
    assert [one.document.id for one in find(Query("datetime", Kind.CORRECTION))] == ["c", "b"]
    assert [one.document.id for one in find(Query("", Kind.CORRECTION))] == ["b", "c", "timeout-0"]


def test_the_matching_words_are_marked_in_the_real_text(pipeline: Pipeline, find: Find) -> None:
    wrong, right = "__x = os.path.join('<🙂>', foo_bar)", "__x = Path('<🙂>') / foo_bar"
    said = "Run the tests before committing."
    long = "Always " + "very " * 60 + "carefully review."
    rows = [remark(0, said), remark(1, long), remark(2, "ΟΔΟΣ: 测试代码 🙂 größer")]
    pipeline.ingest([*rows, change("paths", 0, wrong, right, path="_a/b.py")])
    assert marked(find, "commit run") == "[Run] the tests before [committing]."
    assert "os.[path].join('<🙂>', foo_[bar])" in marked(find, "bar path")
    assert marked(find, "py") == "_a/b.[py]"
    assert marked(find, "οδος 测试代码 größ") == "[ΟΔΟΣ]: [测试代码] 🙂 [größer]"
    assert marked(find, "careful").endswith("very [carefully]")


def test_query_text_is_never_syntax(pipeline: Pipeline, find: Find) -> None:
    pipeline.ingest([remark(0)])
    for text in ('"tests', "tests*", "-tests", "!tests", "(tests", "tests:*&", "tests\x00"):
        assert found(find, text) == {"remark-0"}, text
    for text in (
        "tests OR absent",
        "tests | absent",
        "title:tests",
        "*",
        "%",
        "'",
        "NEAR(a b)",
        "t" * 2000,
    ):
        assert found(find, text) == set(), text
