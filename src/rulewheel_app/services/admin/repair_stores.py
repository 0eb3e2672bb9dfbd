"""Rebuilding and reconciling a deployment's stores. Each method yields lines for a person."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rulewheel.errors import NotFoundError, RulewheelError, WrongCallError
from rulewheel.events.envelope import Topic
from rulewheel.events.identity import sent_id
from rulewheel_app.deployment.deployment import Deployment, broker_of
from rulewheel_app.terminal import counted
from rulewheel_projections.graph.neo4j import Neo4jGraph
from rulewheel_projections.journal_damage import (
    Damage,
    accept,
    damage_within,
    merged,
    publish_again,
    put_back,
)
from rulewheel_projections.rebuild import refill
from rulewheel_projections.reconcile import Drift, server_drift, state_drift
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Progress

STATE, JOURNAL, TOPICS = "state", "journal", "topics"
_SERVERS = ("search", "graph")
_NOUNS = {
    Topic.DECISIONS: "step",
    Topic.CORRECTIONS: "correction",
    Topic.APPROVALS: "command",
    Topic.VERDICTS: "report",
    Topic.DEAD_LETTERS: "forgotten letter",
}


class StoreRepair:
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
        self._damage: list[Damage] = []
        self._unpublished: list[Damage] = []
        self.stores = [name for name in (STATE, *_SERVERS) if name in chosen]

    def rebuild(self, project: str | None = None) -> Iterator[str]:
        """Search and the graph follow the state, so they are filled again for all projects."""
        if STATE in self.stores:
            projects = self._chosen(project)
            yield from self._mend_journal_if_damaged()
            yield from map(self._refold, projects)
        yield from (self._refill(name) for name in self.stores if name != STATE)

    def restore(self, project: str | None, since: datetime | None) -> Iterator[str]:
        from rulewheel_streams.runners.replay import Selection, replay

        deployment, chosen = self._deployment, Selection(project, since)
        yield from self._mend_journal_if_damaged(restoring=True)
        done = replay(deployment.context, broker_of(deployment.settings), chosen, self._progress)
        steps, inputs = counted(done.steps, "step"), counted(done.inputs, "input")
        if project:
            self._chosen(project)
            yield f"Restored {steps} of project {project}."
        else:
            yield f"Restored {steps}, and went through {inputs}."
        yield from (self._refill(name) for name in self.stores if name != STATE)

    def rehearse_restore(self, project: str | None, since: datetime | None) -> Iterator[str]:
        from rulewheel_streams.runners.replay import Selection, lacking

        broker, chosen = broker_of(self._deployment.settings), Selection(project, since)
        counts = lacking(self._store, broker, chosen, self._progress)
        for name in sorted({name for name, _ in counts}):
            own = (counted(n, _NOUNS[t]) for t in _NOUNS if (n := counts[name, t]))
            yield f"Project {name} would gain {', '.join(own)}."
        if not counts:
            self._chosen(project)
            yield "The database has all that the topics hold."

    def _chosen(self, project: str | None) -> list[str]:
        projects = self._store.projects()
        if project and project not in projects:
            raise NotFoundError(f"there is no project {project}")
        return [project] if project else projects

    def drift(self) -> list[Drift]:
        """The state of a project whose journal is damaged is not judged: it may be right."""
        self._damage = self._journal_damage() if STATE in self.stores else []
        found = list(map(_as_drift, [*self._damage, *self._unpublished]))
        projects, damaged = self._store.projects(), {one.project for one in self._damage}
        for project in sorted({*projects} - damaged) if STATE in self.stores else ():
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
        yield from self._mend_journal()
        for project in sorted({one.project for one in self._unpublished}):
            own = [one for one in self._unpublished if one.project == project]
            with self._store.writing(project) as writer:
                publish_again(writer, own)
            yield f"Queued {counted(len(own), 'event')} of project {project} for Kafka."
        yield from map(self._refold, projects)
        # A server may have copied the state's faults faithfully.
        drifted = {one.store for one in drift}
        servers = [
            name for name in self.stores if name != STATE and ({STATE, JOURNAL, name} & drifted)
        ]
        yield from map(self._refill, servers)
        self._refuse_unmendable()

    def accept_journal(self) -> Iterator[str]:
        """For changed rows of which there is no original."""
        lost = [one for one in self._journal_damage() if one.fault == "stale" and not one.original]
        for project in sorted({one.project for one in lost}):
            own = [one for one in lost if one.project == project]
            with self._store.writing(project) as writer:
                accept(writer, own)
            yield f"Accepted {counted(len(own), 'changed event')} of project {project}."

    def _journal_damage(self, only_if_it_shows: bool = False) -> list[Damage]:
        found: list[Damage] = []
        for project in self._store.projects():
            with self._store.reading(project) as state:
                found += damage_within(state)
        settings = self._deployment.settings
        if settings.kafka_servers and (found or not only_if_it_shows):
            from rulewheel_streams.runners.journal_against_kafka import damage_against_topics

            found += damage_against_topics(self._store, broker_of(settings), self._progress, True)
        self._unpublished = [one for one in found if one.fault == "unpublished"]
        return merged(one for one in found if one.fault != "unpublished")

    def _mend_journal_if_damaged(self, restoring: bool = False) -> Iterator[str]:
        self._damage = self._journal_damage(only_if_it_shows=True)
        yield from self._mend_journal(restoring)
        self._refuse_unmendable()

    def _mend_journal(self, restoring: bool = False) -> Iterator[str]:
        """Each project wholly, or not at all."""
        unmendable = {one.project for one in self._damage if not one.original}
        for project in sorted({one.project for one in self._damage} - unmendable):
            own = [one for one in self._damage if one.project == project]
            with self._store.reading(project) as state:
                last = state.steps.last()
            # A removed step stops all writers, but only an old backup needs the whole replay.
            if not restoring and any((one.step or 0) > last for one in own):
                self._store.guard()
            with Store(self._store.database).writing(project) as writer:
                put_back(writer, own)
                refold(writer)
            yield f"Put {counted(len(own), 'event')} of project {project} back from Kafka."

    def _refuse_unmendable(self) -> None:
        if lost := [_as_drift(one) for one in self._damage if not one.original]:
            first, changed = lost[0], all(one.fault == "stale" for one in lost)
            fault = "was changed" if first.fault == "stale" else "is missing"
            more = f", with {len(lost) - 1:,} more" if lost[1:] else ""
            keep = ", or keep the change with `rulewheel reconcile --accept-journal`" * changed
            raise RulewheelError(
                f"the journal of project {first.project} is damaged, so its state was left alone: "
                f"{first.id} of {first.kind} {fault}{more}, and there is no original. "
                f"Restore the database from a backup{keep}."
            )

    def _refold(self, project: str) -> str:
        with self._store.writing(project) as writer:
            count = refold(writer, lambda done: self._progress("Rebuilding state", done, 0))
        return f"Rebuilt project {project} from {counted(count, 'event')}."

    def _refill(self, name: str) -> str:
        projection = self._deployment.projections[name]
        refill(
            self._store, projection, lambda _, step: self._progress(f"Rebuilding {name}", step, 0)
        )
        if isinstance(projection, Neo4jGraph):
            from rulewheel_streams.jobs.refresh_figures import refresh_figures  # loads numpy

            refresh_figures(self._store, projection, self._deployment.clock)
        return f"Rebuilt {name}."


def _as_drift(damage: Damage) -> Drift:
    name = sent_id(damage.key) if damage.key else f"step {damage.step}"
    if damage.fault == "unpublished":
        return Drift(TOPICS, damage.project, "missing", str(damage.topic), name)
    return Drift(JOURNAL, damage.project, damage.fault, str(damage.topic), name)
