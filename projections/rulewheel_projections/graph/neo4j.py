"""The graph in Neo4j: a projection of the state, which also answers the graph's questions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self

from pydantic import ValidationError

from rulewheel.domain.graph import Conflicts, Hotspots, Lineage
from rulewheel.errors import RulewheelError
from rulewheel.measures.figures import RuleFigures
from rulewheel_projections.graph import cypher_figures, cypher_queries, cypher_writes
from rulewheel_projections.graph.connection import Cypher, GraphAddress, Server
from rulewheel_projections.graph.records import records_of
from rulewheel_projections.projection import Key, Record, Update
from rulewheel_projections.sql.state.documents import StampedDocument
from rulewheel_projections.sql.state.project import Project

__all__ = ["GraphAddress", "Neo4jGraph"]
# Only `prepare` makes it, so its absence shows a wipe even after later writes.
_MARKER = "(n:RulewheelNamespace {namespace: $namespace})"


class Neo4jGraph:
    name = "graph"

    def __init__(self, address: GraphAddress, namespace: str) -> None:
        self._server = Server(address, namespace)
        self._constrained = False

    def lineage(self, project: str, rule_id: str) -> Lineage:
        with self._asking(project) as cypher:
            return cypher_queries.lineage(cypher, project, rule_id)

    def conflicts(self, project: str) -> Conflicts:
        with self._asking(project) as cypher:
            return cypher_queries.conflicts(cypher)

    def hotspots(self, project: str, limit: int) -> Hotspots:
        with self._asking(project) as cypher:
            return cypher_queries.hotspots(cypher, limit)

    def prepare(self, if_empty: Callable[[], None]) -> None:
        with self._server.transaction(write=True) as cypher:
            empty = not cypher.run(f"MATCH {_MARKER} RETURN 1")
        if empty or not self._constrained:
            with self._server.transaction(write=True) as cypher:
                for constraint in cypher_writes.CONSTRAINTS:
                    cypher.run(constraint)
            self._constrained = True
        if empty:
            if_empty()
            with self._server.transaction(write=True) as cypher:
                cypher.run(f"MERGE {_MARKER}")

    def records(self, state: Project, entries: Sequence[StampedDocument]) -> list[Record]:
        return records_of(state, entries)

    def write(self, project: str, updates: Sequence[Update]) -> None:
        with self._server.transaction(project, write=True) as cypher:
            cypher_writes.write(cypher, updates)

    def scan(self, project: str) -> Iterator[tuple[Key, Record]]:
        with self._server.transaction(project, write=True, long=True) as cypher:
            yield from cypher_writes.scan(cypher)

    def projects(self) -> list[str]:
        with self._server.transaction(write=True) as cypher:
            return cypher_writes.projects(cypher)

    def positions(self, project: str | None = None) -> dict[str, int]:
        one = ", project: $project" * (project is not None)
        with self._server.transaction(project, write=True) as cypher:
            rows = cypher.run(
                f"""MATCH (n:RulewheelPosition {{namespace: $namespace{one}}})
                RETURN n.project, n.step"""
            )
        return {name: step for name, step in rows if isinstance(step, int)}

    def advance(self, project: str, since: int, reached: int) -> None:
        with self._server.transaction(project, write=True) as cypher:
            cypher.run(
                f"""MERGE (n:RulewheelPosition {{{cypher_writes.HERE}}})
                WITH n WHERE $since = 0 OR n.step >= $since SET n.step = $reached""",
                since=since,
                reached=reached,
            )

    def write_figures(
        self, project: str, rules: Sequence[RuleFigures], lessons: Mapping[str, str]
    ) -> int:
        """`lessons` are by rule. Any other rule loses its figures. Returns how many changed."""
        with self._server.transaction(project, write=True) as cypher:
            return cypher_figures.write_figures(cypher, rules, lessons)

    def date_figures(self, moment: datetime) -> None:
        with self._server.transaction(write=True) as cypher:
            cypher.run(f"MATCH {_MARKER} SET n.figures_at = $moment", moment=moment.astimezone(UTC))

    def figures_at(self) -> datetime | None:
        with self._server.transaction(write=True) as cypher:
            rows = cypher.run(f"MATCH {_MARKER} RETURN n.figures_at")
        return next((moment.to_native() for (moment,) in rows if moment), None)

    def stand_in(self, label: str) -> Self:
        return self

    def switch_to(self, label: str) -> None:
        """A rebuild writes in place, so there is nothing to switch."""

    def close(self) -> None:
        self._server.close()

    @contextmanager
    def _asking(self, project: str) -> Iterator[Cypher]:
        try:
            with self._server.transaction(project) as cypher:
                yield cypher
        except ValidationError as error:
            raise RulewheelError(
                "the graph holds a damaged node: `rulewheel reconcile graph` mends it"
            ) from error
