"""A real deployment with a clock that a test sets, driven by events rather than commands."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from rulewheel.domain.model_ports import Embedder
from rulewheel.domain.proposals import Proposal, Status
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.verdicts import Flagged, Verdict, VerdictsRecorded
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.digest import digest
from tests.support.postgres import scratch_database
from tests.support.samples import START, Row

PROJECT = "shop"


class Pipeline(Deployment):
    def __init__(self, settings: Settings) -> None:
        self.now = START + timedelta(days=30)
        self.notices: list[str] = []
        super().__init__(settings, self.notices.append, lambda: self.now)

    def embed_with(self, embedder: Embedder) -> None:
        self.context = replace(self.context, embedder=embedder)

    def send(self, *events: Event[Payload], project: str = PROJECT) -> None:
        self.append(events)
        self.settle(project)

    def ingest(self, rows: Iterable[Row], project: str = PROJECT) -> None:
        self.send(*(captured(row, project) for row in rows), project=project)

    @property
    def review(self) -> Review:
        return Review(Workspace(self, PROJECT, "maintainer"))

    def pending(self) -> list[Proposal]:
        with self.store.reading(PROJECT) as state:
            return state.proposals.having(Status.PENDING)

    def corrections(self) -> set[str]:
        with self.store.reading(PROJECT) as state:
            return {correction.id for correction in state.corrections.newest()}

    def digest(self, project: str = PROJECT) -> str:
        with self.store.reading(project) as state:
            return digest(state)


Opener = Callable[..., Pipeline]


@contextmanager
def pipelines(folder: Path, on_postgres: bool = False) -> Iterator[Opener]:
    """Yields a function of settings. Each call opens an empty deployment."""
    opened: list[Pipeline] = []

    def open_one(**settings: Any) -> Pipeline:
        url = stack.enter_context(scratch_database(migrated=True)) if on_postgres else None
        home = folder / f"home-{len(opened)}"
        chosen = {"home": home, "database_url": url, "embedder": "none", "model": None} | settings
        opened.append(stack.enter_context(closing(Pipeline(Settings(**chosen)))))
        return opened[-1]

    with ExitStack() as stack:
        yield open_one


def captured(row: Row, project: str = PROJECT) -> Event[CorrectionCaptured]:
    form = "file" if "before" in row else "text" if "text" in row else "preference"
    data = {"content": row | {"form": form}, "repo": row.get("repo")}
    time = datetime.fromisoformat(row["occurred_at"])
    return Event(row["id"], project, time, CorrectionCaptured.model_validate(data))


def verdict(
    rule: str, evaluation: str, findings: Iterable[str], hour: int = 0, project: str = PROJECT
) -> Event[VerdictsRecorded]:
    found = tuple(Flagged(id=id_, path="app.py", line=1, shadow=True) for id_ in findings)
    one = Verdict(evaluation_id=evaluation, rule_id=rule, findings=found)
    id_ = "-".join([rule, evaluation, str(hour), *(flagged.id for flagged in found)])
    return Event(id_, project, START + timedelta(hours=hour), VerdictsRecorded(verdicts=(one,)))
