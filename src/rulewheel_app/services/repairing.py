"""Rebuilding and reconciling a deployment's stores. Each method yields lines for a person."""

from collections.abc import Iterator, Sequence

from rulewheel.errors import WrongCallError
from rulewheel_app.terminal import counted
from rulewheel_app.wiring import Deployment, broker_of
from rulewheel_projections.rebuild import refill, refold
from rulewheel_projections.reconcile import Drift, server_drift, state_drift
from rulewheel_streams.context import Progress

STATE = "state"
_SERVERS = ("search", "graph")


class Repair:
    """Where no server is set for search or the graph, they are part of the state."""

    def __init__(self, deployment: Deployment, stores: Sequence[str], progress: Progress) -> None:
        if unknown := set(stores) - {STATE, *_SERVERS}:
            raise WrongCallError(f"there is no store {min(unknown)!r}: give state, search or graph")
        self._deployment = deployment
        self._store = deployment.store
        self._progress = progress
        chosen = {
            name if name in deployment.projections else STATE
            for name in stores or (STATE, *_SERVERS)
        }
        self.stores = [name for name in (STATE, *_SERVERS) if name in chosen]

    def rebuild(self) -> Iterator[str]:
        if STATE in self.stores:
            yield from map(self._refold, self._store.projects())
        yield from (self._refill(name) for name in self.stores if name != STATE)

    def restore(self) -> Iterator[str]:
        from rulewheel_streams.replay import replay

        deployment = self._deployment
        done = replay(deployment.context, broker_of(deployment.settings), self._progress)
        steps, inputs = counted(done.steps, "step"), counted(done.inputs, "input")
        yield f"Restored {steps}, and went through {inputs}."
        yield from (self._refill(name) for name in self.stores if name != STATE)

    def drift(self) -> list[Drift]:
        found: list[Drift] = []
        projects = self._store.projects()
        for project in projects if STATE in self.stores else ():
            found += state_drift(
                self._store, project, lambda n: self._progress("Checking state", n, 0)
            )
        for name in self.stores:
            if projection := self._deployment.projections.get(name):
                names = sorted({*projects, *projection.projects()})
                for done, project in enumerate(names):
                    self._progress(f"Checking {name}", done, len(names))
                    found += server_drift(self._store, projection, project)
        return found

    def mend(self, drift: Sequence[Drift]) -> Iterator[str]:
        projects = sorted({one.project for one in drift if one.store == STATE})
        yield from map(self._refold, projects)
        # A server may have copied the state's faults faithfully.
        drifted = {one.store for one in drift}
        servers = [name for name in self.stores if name != STATE and (projects or name in drifted)]
        yield from map(self._refill, servers)

    def _refold(self, project: str) -> str:
        with self._store.writing(project) as writer:
            count = refold(writer, lambda done: self._progress("Rebuilding state", done, 0))
        return f"Rebuilt project {project} from {counted(count, 'event')}."

    def _refill(self, name: str) -> str:
        projection = self._deployment.projections[name]
        refill(
            self._store, projection, lambda _, step: self._progress(f"Rebuilding {name}", step, 0)
        )
        return f"Rebuilt {name}."
