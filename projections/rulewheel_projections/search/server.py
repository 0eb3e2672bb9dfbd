"""Search on Elasticsearch or OpenSearch: an alias, over an index for each rebuild."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, Self
from uuid import uuid4

from rulewheel.domain.search import Found, Kind, Query
from rulewheel.errors import OutageError
from rulewheel_projections.projection import PAGE, Key, Record, Update
from rulewheel_projections.search import index
from rulewheel_projections.search.connection import (
    Connection,
    SearchAddress,
    SearchRefusedError,
    reason,
)
from rulewheel_projections.search.index import Json
from rulewheel_projections.sql.state.documents import StampedDocument
from rulewheel_projections.sql.state.project import Project

__all__ = ["SearchAddress", "ServerSearch"]

_MISSING, _OUTDATED = 404, 409
_OURS = [{"terms": {"kind": [kind.value for kind in Kind]}}, {"exists": {"field": "id"}}]


class ServerSearch:
    name = "search"

    def __init__(self, address: SearchAddress, namespace: str) -> None:
        self._connection = Connection(address)
        self._live = self._alias = f"{namespace}-documents"

    def find(self, project: str, query: Query) -> list[Found]:
        if query.text.strip() and not query.terms:
            return []
        if (answer := self._search(index.request_for(project, query))) is None:
            raise self._outage(f"it has no index {self._alias} yet. A worker makes and fills it")
        return [index.found_in(hit) for hit in answer["hits"]["hits"]]

    def prepare(self, if_empty: Callable[[], None]) -> None:
        if not any(self._alias in aliases for aliases in self._indices().values()):
            if_empty()
            self._create(self._index(uuid4().hex[:12]))

    def records(self, state: Project, entries: Sequence[StampedDocument]) -> list[Record]:
        return [index.source_of(state.name, entry.document) for entry in entries]

    def write(self, project: str, updates: Sequence[Update]) -> None:
        lines: list[Record] = []
        for update in updates:
            version = {"version": update.sequence, "version_type": "external_gte"}
            # What is gone becomes an empty document. A real deletion would ignore `require_alias`
            # and create the index, and the server would forget its version after a minute.
            lines += [{"index": {"_id": index.id_of(project, *update.key)} | version}]
            lines += [update.record or {}]
        if not lines:
            return
        answer = self._connection.call(
            lambda c: c.bulk(index=self._alias, body=lines, require_alias=True, refresh=True)
        )
        for result in (item["index"] for item in answer["items"]):
            if "error" in result and result["status"] != _OUTDATED:
                raise self._outage(reason(result["error"]))

    def scan(self, project: str) -> Iterator[tuple[Key, Record]]:
        query = {"bool": {"filter": [{"term": {"project": project}}, *_OURS]}}
        request: Json = {"query": query, "sort": ["kind", "id"], "size": PAGE}
        while (answer := self._search(request)) and (hits := answer["hits"]["hits"]):
            for source in (hit["_source"] for hit in hits):
                yield (Kind(source["kind"]), source["id"]), source
            request["search_after"] = hits[-1]["sort"]

    def projects(self) -> list[str]:
        names: list[str] = []
        page: Json = {"size": PAGE, "sources": [{"name": {"terms": {"field": "project"}}}]}
        request = {"size": 0, "aggs": {"projects": {"composite": page}}}
        while answer := self._search(request):
            if not (buckets := answer["aggregations"]["projects"]["buckets"]):
                break
            names += [bucket["key"]["name"] for bucket in buckets]
            page["after"] = buckets[-1]["key"]
        return names

    def stand_in(self, label: str) -> Self:
        # It has an alias too, so that writing to a deleted twin fails rather than making an index.
        twin, name = copy(self), self._index(label)
        twin._alias = self._stand_in_alias(label)
        if name in self._indices():
            self._change([{"add": {"index": name, "alias": twin._alias}}])
        else:
            twin._create(name)
        return twin

    def switch_to(self, label: str) -> None:
        name, alias, indices = self._index(label), self._stand_in_alias(label), self._indices()
        actions: list[Json] = [{"add": {"index": name, "alias": self._live}}]
        if alias in indices.get(name, ()):
            actions.append({"remove": {"index": name, "alias": alias}})
        self._change(actions + [{"remove_index": {"index": i}} for i in indices if i != name])

    def close(self) -> None:
        self._connection.close()

    def _index(self, label: str) -> str:
        """No namespace has a dot, so none can match another's indices."""
        return f"{self._live}.{label}"

    def _stand_in_alias(self, label: str) -> str:
        return f"{self._index(label)}.filling"

    def _indices(self) -> dict[str, list[str]]:
        """Each with its aliases."""
        answer = self._connection.call(lambda c: c.indices.get_alias(index=self._index("*")))
        return {name: list(about["aliases"]) for name, about in answer.items()}

    def _create(self, name: str) -> None:
        body: Json = index.DEFINITION | {"aliases": {self._alias: {}}}
        self._connection.call(lambda c: c.indices.create(index=name, body=body))

    def _change(self, actions: list[Json]) -> None:
        """All or nothing."""
        self._connection.call(lambda c: c.indices.update_aliases(body={"actions": actions}))

    def _search(self, request: Json) -> Json | None:
        """None if there is no index."""

        def ask(client: Any) -> Any:
            return client.search(
                index=self._alias, body=request, allow_partial_search_results=False
            )

        try:
            try:
                return dict(self._connection.call(ask))
            except SearchRefusedError:  # a switch may have deleted the index under this request
                return dict(self._connection.call(ask))
        except SearchRefusedError as error:
            if error.status == _MISSING:
                return None
            raise

    def _outage(self, cause: str) -> OutageError:
        return OutageError(self._connection.failure(cause))
