"""A namespace of its own on a real search server, and an operator's view of it."""

import json
import socket
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http.client import HTTPConnection
from typing import Any, cast
from urllib.parse import urlsplit

from rulewheel.domain.proposals import Status
from rulewheel.events.decisions import NothingToPropose
from rulewheel_projections.projection import copy_page, prepare
from rulewheel_projections.search.server import SearchAddress, ServerSearch
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.store import Store
from tests.support.cluster import search_settings

ENGINES = ("elasticsearch", "opensearch")


@dataclass(frozen=True)
class Operator:
    """Works on the server directly, behind Rulewheel's back."""

    url: str
    namespace: str
    engine: str = "elasticsearch"

    @property
    def address(self) -> SearchAddress:
        return SearchAddress(self.url, cast(Any, self.engine))

    @property
    def alias(self) -> str:
        return f"{self.namespace}-documents"

    def call(self, method: str, path: str, body: object = None) -> Any:
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as connection:
            content = None if body is None else json.dumps(body)
            connection.request(method, f"/{path}", content, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = json.load(response)
        assert response.status < 300, answer
        return answer

    def indices(self) -> dict[str, list[str]]:
        """Each with its aliases."""
        answer = self.call("GET", f"{self.alias}*/_alias")
        return {name: list(about["aliases"]) for name, about in answer.items()}

    def hits(self, project: str) -> dict[str, Any]:
        request = {"query": {"term": {"project": project}}, "version": True, "size": 1000}
        hits = self.call("POST", f"{self.alias}/_search", request)["hits"]["hits"]
        return {hit["_source"]["id"]: hit for hit in hits}

    def wipe(self) -> None:
        if names := ",".join(self.indices()):
            self.call("DELETE", names)


def search_at(url: str, engine: str, namespace: str = "unused", **more: Any) -> ServerSearch:
    return ServerSearch(SearchAddress(url, cast(Any, engine), **more), namespace)


@contextmanager
def scratch_search(engine: str) -> Iterator[tuple[ServerSearch, Operator]]:
    namespace = f"test-{uuid.uuid4().hex[:12]}"
    operator = Operator(search_settings(engine)["search_url"], namespace, engine)
    try:
        with closing(ServerSearch(operator.address, namespace)) as search:
            yield search, operator
    finally:
        operator.wipe()


@contextmanager
def closed_port() -> Iterator[str]:
    """A URL that refuses connections. The port is held, so that nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def follow(store: Store, search: ServerSearch) -> None:
    """What a worker's search role does."""
    prepare(store, search)
    follower = Follower(store.database, search.name)
    while behind := follower.behind():
        copy_page(store, search, follower, behind[0].project)


def withdraw(store: Store, project: str) -> None:
    """Record the step that drafting does when a cluster no longer supports its proposal."""
    with store.writing(project) as writer:
        (proposal,) = writer.proposals.having(Status.PENDING)
        decision = NothingToPropose(cluster_id=proposal.cluster_id or "", reason="unsupported")
        writer.decide([decision], datetime.now(UTC))
