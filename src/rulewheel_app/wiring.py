"""The one place that builds a deployment from its settings."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import SecretStr

from rulewheel.dead_letters import DeadLetter
from rulewheel.errors import OutageError, WrongCallError
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.wire import decode
from rulewheel.models import Embedder, Writer
from rulewheel_app.models.endpoint import parse_endpoint
from rulewheel_app.settings import Settings
from rulewheel_projections.search.documents import Search
from rulewheel_projections.search.sql import SqlSearch
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.inbox import Inbox
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context

if TYPE_CHECKING:
    from rulewheel_streams.in_process import Progress

DATABASE_FILE = "rulewheel.db"


def now() -> datetime:
    return datetime.now(UTC)


class Deployment:
    """Models and processors are loaded on first use, so a command that only reads loads none."""

    def __init__(
        self, settings: Settings, notify: Callable[[str], None], clock: Callable[[], datetime] = now
    ) -> None:
        self.settings = settings
        self.notify = notify
        self.clock = clock
        self.failures = 0  # events that this process could not apply
        self.database = _database(settings)
        self.store = Store(self.database)
        self.inbox = Inbox(self.database)
        self.dead_letters = DeadLetters(self.database)
        self.search: Search = SqlSearch(self.database)

    def append(self, events: Sequence[Event[Payload]]) -> None:
        """The events must have been admitted. When it returns, they are durable."""
        self.inbox.append(events)

    def settle(self, project: str, progress: "Progress" = lambda *_: None) -> None:
        """Return once all that was appended has been processed, and its proposals exist."""
        from rulewheel_streams.in_process import InProcessRunner

        InProcessRunner(self.context, self.inbox, self.settings.batch_size).drain(project, progress)

    def waiting(self, project: str) -> list[bytes]:
        """The project's events that are durable but not yet in the journal."""
        return self.inbox.waiting(project)

    def content_hashes(self, project: str, ids: Sequence[str]) -> dict[str, str]:
        """Of the corrections with these ids, processed or not."""
        events = [decode(record) for record in self.inbox.waiting(project, ids)]
        hashes = {
            e.id: e.data.content_hash for e in events if isinstance(e.data, CorrectionCaptured)
        }
        with self.store.reading(project) as state:
            return hashes | state.corrections.content_hashes(ids)

    @cached_property
    def context(self) -> Context:
        return Context(
            store=self.store,
            set_aside=self._set_aside,
            clock=self.clock,
            notify=self.notify,
            thresholds=self.settings.thresholds,
            sweep_at=self.settings.sweep_at,
            embedder=_embedder(self.settings, self.notify),
            writer=_writer(self.settings),
        )

    def _set_aside(self, letters: Sequence[DeadLetter]) -> None:
        self.dead_letters.add(letters)
        self.failures += len(letters)
        for letter in letters:
            self.notify(f"Set aside {letter.origin}: {letter.reason}")

    def close(self) -> None:
        self.database.close()


def _database(settings: Settings) -> Database:
    if settings.database_url:
        return Database.on_postgres(settings.database_url.get_secret_value())
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise OutageError(f"cannot use {settings.home} as the home: {error.strerror}") from error
    return Database.at(settings.home / DATABASE_FILE)


def _embedder(settings: Settings, notify: Callable[[str], None]) -> Embedder | None:
    from rulewheel_app.models.hosted_embedder import HostedEmbedder
    from rulewheel_app.models.minilm import MiniLM
    from rulewheel_app.models.resting import RestingEmbedder

    choice = settings.embedder.strip()
    if choice.lower() == "none":
        return None
    if choice.lower() == "minilm":
        return RestingEmbedder(MiniLM(settings.minilm_folder, notify))
    if ":" not in choice:
        raise WrongCallError("the embedder must be minilm, none, gemini:MODEL or openai:MODEL")
    key = _revealed(settings.embedder_key)
    endpoint = parse_endpoint(choice, settings.embedder_url, key, settings.model_timeout)
    return RestingEmbedder(HostedEmbedder(endpoint))


def _writer(settings: Settings) -> Writer | None:
    from rulewheel_app.models.hosted_writer import HostedWriter

    if not settings.model:
        return None
    key = _revealed(settings.model_key)
    return HostedWriter(
        parse_endpoint(settings.model, settings.model_url, key, settings.model_timeout)
    )


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
