from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from rulewheel.domain.search import Document, Kind, Query
from rulewheel.errors import OutageError
from rulewheel_projections.projection import PAGE, Update
from rulewheel_projections.rebuild import refill
from rulewheel_projections.search.index import source_of
from rulewheel_projections.search.server import ServerSearch
from tests.projections.search.servers import ENGINES, Operator, follow, scratch_search, search_at
from tests.support.cluster import search_settings
from tests.support.pipeline import PROJECT, Pipeline, pipelines
from tests.support.projections import prepared
from tests.support.samples import remark

Server = tuple[ServerSearch, Operator]


@pytest.fixture(params=ENGINES)
def server(request: pytest.FixtureRequest) -> Iterator[Server]:
    with scratch_search(request.param) as made:
        yield made


@pytest.fixture
def pipeline(tmp_path: Path) -> Iterator[Pipeline]:
    with pipelines(tmp_path, on_postgres=True) as open_one:
        yield open_one()


def rule(id_: str, title: str | None, sequence: int = 1, project: str = PROJECT) -> Update:
    record = source_of(project, Document(Kind.RULE, id_, title, "", "shadow")) if title else None
    return Update((Kind.RULE, id_), sequence, record)


def titles(search: ServerSearch) -> list[str]:
    return [one.document.title for one in search.find(PROJECT, Query("", kind=None))]


def test_only_preparing_creates_an_index(server: Server) -> None:
    search, operator = server
    assert (list(search.scan(PROJECT)), search.projects()) == ([], [])
    for update in (rule("a", "First"), rule("a", None)):
        with pytest.raises(OutageError, match="require_alias"):
            search.write(PROJECT, [update])
    with pytest.raises(OutageError, match="no index"):
        titles(search)
    assert operator.indices() == {}
    assert [prepared(search), prepared(search)] == [True, False]
    assert list(operator.indices().values()) == [[operator.alias]]


def test_an_older_step_never_overwrites_a_newer_one(server: Server) -> None:
    search, _ = server
    prepared(search)
    search.write(PROJECT, [rule("a", "New", 5), rule("b", None, 5), rule("c", "Damaged", 5)])
    search.write(PROJECT, [rule("a", "Old", 4), rule("b", "Old", 4), rule("c", "Mended", 5)])
    assert titles(search) == ["New", "Mended"]


def test_one_refused_document_fails_the_write(server: Server) -> None:
    search, _ = server
    prepared(search)
    unfit = Update((Kind.RULE, "b"), 1, {"status": {"not": "a keyword"}})
    with pytest.raises(OutageError, match="status"):
        search.write(PROJECT, [rule("a", "Fit"), unfit])


def test_a_scan_gives_back_every_record_of_its_project(server: Server) -> None:
    search, _ = server
    prepared(search)
    updates = [rule(f"{'я' * 250}{number}", "Title") for number in range(PAGE + 1)]
    search.write(PROJECT, updates)
    search.write("other", [rule("a", "Elsewhere", project="other")])
    search.write("emptied", [rule("a", None)])
    assert dict(search.scan(PROJECT)) == {update.key: update.record for update in updates}
    assert search.projects() == ["other", PROJECT]


def test_readers_see_a_twin_only_after_the_switch(server: Server) -> None:
    search, operator = server
    prepared(search)
    search.write(PROJECT, [rule("a", "Old")])
    search.stand_in("next").write(PROJECT, [rule("b", "New")])
    with pytest.raises(OutageError):
        search.switch_to("absent")
    assert titles(search) == ["Old"]
    for _ in range(2):
        search.switch_to("next")
        assert titles(search) == ["New"]
        assert operator.indices() == {f"{operator.alias}.next": [operator.alias]}


def test_a_rebuild_starts_over_if_its_twin_was_deleted(server: Server, pipeline: Pipeline) -> None:
    search, operator = server
    pipeline.ingest([remark(0, "Early.")])

    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        refill(pipeline.store, search, interrupt)
    operator.wipe()
    refill(pipeline.store, search, lambda *_: None)
    assert titles(search) == ["Early."]


def test_the_switch_keeps_what_came_just_before_it(server: Server, pipeline: Pipeline) -> None:
    search, operator = server
    pipeline.ingest([remark(0, "First.")])
    late = [remark(1, "Second."), remark(2, "Third.")]

    def arrive(*_: object) -> None:
        if late:
            pipeline.ingest([late.pop(0)])
            follow(pipeline.store, search)

    class KilledAtTheSwitch(ServerSearch):
        def switch_to(self, label: str) -> None:
            super().switch_to(label)
            raise KeyboardInterrupt

    doomed = KilledAtTheSwitch(operator.address, operator.namespace)
    with closing(doomed), pytest.raises(KeyboardInterrupt):
        refill(pipeline.store, doomed, arrive)
    assert titles(search) == ["First.", "Second.", "Third."]
    refill(pipeline.store, search, arrive)
    assert titles(search) == ["First.", "Second.", "Third."]


def test_the_wrong_engine_is_named() -> None:
    url = search_settings("opensearch")["search_url"]
    with closing(search_at(url, "elasticsearch")) as search:
        for call in (lambda: prepared(search), search.projects, lambda: titles(search)):
            with pytest.raises(OutageError, match="set search_engine to opensearch"):
                call()
