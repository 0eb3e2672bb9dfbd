"""The one place that builds a deployment from its settings."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pydantic import SecretStr

from rulewheel.domain.edits import Edit
from rulewheel.domain.model_ports import Embedder, RemoteReader
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.search import Search
from rulewheel.domain.worker_roles import Role
from rulewheel.errors import BadInputError, OutageError, WrongCallError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import INPUTS, Event, Payload, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.wire import decode
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.embedded_log import EmbeddedLog
from rulewheel_app.deployment.log import Log
from rulewheel_app.local.private_home import close_to_others, create_private
from rulewheel_projections.sql.arrivals import Arrival, arrivals
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.dead_letters import DeadLetters
from rulewheel_projections.sql.inbox import Inbox
from rulewheel_projections.sql.screening import screen, screen_name
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context, Progress

if TYPE_CHECKING:
    from rulewheel.domain.graph import Graph
    from rulewheel.kafka.broker import Broker
    from rulewheel_projections.graph.neo4j import Neo4jGraph
    from rulewheel_projections.projection import Projection
    from rulewheel_projections.search.server import ServerSearch

DATABASE_FILE = "rulewheel.db"
_SECONDS_FOR_A_SERVER = 5


def now() -> datetime:
    return datetime.now(UTC)


class Deployment:
    """Models, processors and servers' clients are loaded on first use: reading needs none."""

    def __init__(
        self,
        settings: Settings,
        notify: Callable[[str], None],
        clock: Callable[[], datetime] = now,
        folder: Path | None = None,
        database: Database | None = None,
    ) -> None:
        """Drafts are tried on the repository around `folder`, by default the current one."""
        self._folder = folder or Path()
        self.settings = settings
        self.notify = notify
        self.clock: Callable[[], datetime] = (lambda: at) if (at := settings.at) else clock
        self.database = database or _database(settings)
        self.inbox = Inbox(self.database)
        self.dead_letters = DeadLetters(self.database, publish=bool(settings.kafka_servers))
        self.log: Log
        if settings.kafka_servers:
            self.store, self.log = _on_kafka(settings, self.database)
        else:
            self.store = Store(self.database)
            self.log = EmbeddedLog(self.inbox, lambda: self.context, settings.batch_size)

    @classmethod
    def in_memory(cls, settings: Settings, notify: Callable[[str], None]) -> "Deployment":
        """With an empty journal, which needs no disk."""
        return cls(settings, notify, database=Database.in_memory())

    def append(self, events: Sequence[Event[Payload]]) -> None:
        """The events must have been admitted. When it returns, they are durable."""
        if self.settings.at and self.settings.kafka_servers:  # a worker has the real time
            events = [replace(event, simulated=True) for event in events]
        self.log.append(events)

    def screen(self, event: Event[Payload]) -> None:
        """Raises BadInputError for a new event with a wrong clock or a stray space."""
        screen(self.store, event, self.clock())

    def screen_name(self, project: str) -> None:
        try:
            screen_name(self.store, project)
        except BadInputError as error:
            raise WrongCallError(str(error)) from error

    def settle(
        self, project: str, progress: Progress = lambda *_: None, topics: Collection[Topic] = INPUTS
    ) -> None:
        """Return once what was appended to these topics is applied, and its proposals exist."""
        self.log.settle(project, progress, topics)

    @cached_property
    def projections(self) -> dict[str, "Projection"]:
        """The search and graph servers that are set, by name."""
        servers = self._search_server, self._graph_server
        return {server.name: server for server in servers if server}

    @property
    def followers(self) -> list[str]:
        return (
            [Role.DRAFTING, Role.WORDING, *self.projections] if self.settings.kafka_servers else []
        )

    def search(self, project: str) -> Search:
        from rulewheel_projections.search.sql import SqlSearch

        if self._search_server is None:
            return SqlSearch(self.database)
        self._caught_up(self._search_server.name, project)
        return self._search_server

    def graph(self, project: str) -> "Graph":
        from rulewheel_projections.graph.sql import SqlGraph

        if self._graph_server is None:
            return SqlGraph(self.database)
        self._caught_up(self._graph_server.name, project)
        return self._graph_server

    @cached_property
    def _search_server(self) -> "ServerSearch | None":
        settings = self.settings
        if not settings.search_url:
            return None
        from rulewheel_projections.search.server import SearchAddress, ServerSearch

        address = SearchAddress(
            url=settings.search_url,
            engine=settings.search_engine,
            user=settings.search_user,
            password=_revealed(settings.search_password),
            api_key=_revealed(settings.search_api_key),
            ca_file=settings.search_ca_file,
        )
        return ServerSearch(address, settings.namespace)

    @cached_property
    def _graph_server(self) -> "Neo4jGraph | None":
        settings = self.settings
        if not settings.graph_url:
            return None
        from rulewheel_projections.graph.neo4j import GraphAddress, Neo4jGraph

        password = _revealed(settings.graph_password)
        address = GraphAddress(
            settings.graph_url, settings.graph_user, password, settings.graph_database
        )
        return Neo4jGraph(address, settings.namespace)

    def _caught_up(self, name: str, project: str) -> None:
        """So that a command reads its own writes from a server too."""
        from rulewheel_app.deployment.kafka_log import count_down, steps_behind

        if not count_down(steps_behind(self.store, name, project), _SECONDS_FOR_A_SERVER):
            self.notify(f"The {name} server is behind, so the newest changes may be missing.")

    def arrivals(
        self, project: str, events: Sequence[Event[CorrectionCaptured]]
    ) -> list[Arrival[CorrectionCaptured]]:
        """What each correction would be, if it were sent after all that is waiting."""
        records = self.log.waiting(project, [event.id for event in events])
        waiting = cast("list[Event[CorrectionCaptured]]", list(map(decode, records)))
        with self.store.reading(project) as state:
            return arrivals(state.journal, events, waiting)

    @cached_property
    def context(self) -> Context:
        return Context(
            store=self.store,
            set_aside=self._set_aside,
            clock=self.clock,
            notify=self.notify,
            thresholds=self.settings.thresholds,
            sweep_at=self.settings.sweep_at,
            bar=self.settings.bar,
            meta_loop=self.settings.meta_loop,
            graph_refresh=self.settings.graph_refresh,
            embedder=_embedder(self.settings, self.notify),
            reader=hosted_reader(self.settings, self.settings.model_timeout),
            gist=self._gist,
            try_out=self._try_out,
            describe=self._describe,
            covering=self._covering,
        )

    def _gist(self, edit: Edit) -> str:
        if self.settings.embedder.strip().lower() in ("minilm", "none"):
            return edit.gist
        from rulewheel.learning.splitting.file_edits import public_gist

        return public_gist(edit)  # it leaves the machine

    def _try_out(self, project: str, content: RuleContent) -> Trial | None:
        from rulewheel_app.checking.repository_trial import RepositoryTrial

        repository = RepositoryTrial.of(self.settings, self._folder.resolve(), project)
        return repository.run(content) if repository else None

    def _covering(self, project: str, content: RuleContent) -> str | None:
        """One person's rules, or one checkout's packs, say nothing for a shared database."""
        from rulewheel_app.destinations.covering_rule import covering_rule
        from rulewheel_projections.sql.tokens import Tokens

        is_shared = self.settings.database_url or Tokens(self.database).all()
        if is_shared or project == PERSONAL_PROJECT:
            return None
        return covering_rule(self.settings.home, self._folder.resolve(), project, content)

    def _describe(self, project: str) -> dict[str, Any]:
        from rulewheel_app.checking.repository_trial import RepositoryTrial
        from rulewheel_app.repo.outline import outline_of

        repository = RepositoryTrial.of(self.settings, self._folder.resolve(), project)
        return outline_of(repository.top) if repository else {}

    def _set_aside(self, letters: Sequence[DeadLetter]) -> None:
        self.dead_letters.add(letters)
        for letter in letters:
            self.notify(f"Set aside {letter.origin}: {letter.reason}")

    def close(self) -> None:
        for projection in self.projections.values():
            projection.close()
        self.log.close()
        self.database.close()


def broker_of(settings: Settings) -> "Broker":
    from rulewheel.kafka.broker import Broker

    if not settings.kafka_servers:
        raise WrongCallError("that needs Kafka: set kafka_servers")
    return Broker(
        servers=settings.kafka_servers,
        namespace=settings.namespace,
        security=settings.kafka_security,
        sasl_mechanism=settings.kafka_sasl_mechanism,
        user=settings.kafka_user,
        password=_revealed(settings.kafka_password),
        ca_file=settings.kafka_ca_file,
        cert_file=settings.kafka_cert_file,
        key_file=settings.kafka_key_file,
        timeout_seconds=settings.kafka_timeout,
    )


def create_missing_topics(settings: Settings) -> list[str]:
    from rulewheel.kafka.topics import create_topics

    return create_topics(broker_of(settings), settings.kafka_partitions, settings.kafka_replication)


def _on_kafka(settings: Settings, database: Database) -> tuple[Store, Log]:
    from rulewheel_app.deployment.kafka_log import ClusterLog
    from rulewheel_streams.runners.stale_database_guard import Attachment

    broker = broker_of(settings)
    store = Store(database, publish=True, guard=Attachment(database, broker).require)
    return store, ClusterLog(broker, store, settings.wait_timeout, bool(settings.model))


def _database(settings: Settings) -> Database:
    if settings.kafka_servers and not settings.database_url:
        raise WrongCallError("kafka_servers needs database_url: workers share one Postgres")
    if (settings.search_url or settings.graph_url) and not settings.kafka_servers:
        raise WrongCallError("search_url and graph_url need kafka_servers: workers fill them")
    file = settings.home / DATABASE_FILE
    close_to_others(settings.home, file)
    if settings.database_url:
        return Database.on_postgres(settings.database_url.get_secret_value())
    try:
        create_private(file)
    except OSError as error:
        raise OutageError(f"cannot use {settings.home} as the home: {error.strerror}") from error
    return Database.at(file)


def _embedder(settings: Settings, notify: Callable[[str], None]) -> Embedder | None:
    from rulewheel_app.models.embedder_cooldown import EmbedderWithCooldown
    from rulewheel_app.models.endpoint import parse_endpoint
    from rulewheel_app.models.hosted_embedder import HostedEmbedder
    from rulewheel_app.models.minilm import MiniLM

    choice = settings.embedder.strip()
    if choice.lower() == "none":
        return None
    if choice.lower() == "minilm":
        return EmbedderWithCooldown(MiniLM(settings.minilm_folder, notify))
    if ":" not in choice:
        raise WrongCallError("the embedder must be minilm, none, gemini:MODEL or openai:MODEL")
    key = _revealed(settings.embedder_key)
    endpoint = parse_endpoint(choice, settings.embedder_url, key, settings.model_timeout)
    return EmbedderWithCooldown(HostedEmbedder(endpoint))


def hosted_reader(settings: Settings, seconds: float) -> RemoteReader | None:
    from rulewheel_app.models.endpoint import parse_endpoint
    from rulewheel_app.models.hosted_reader import HostedReader

    if not settings.model:
        return None
    key = _revealed(settings.model_key)
    return HostedReader(parse_endpoint(settings.model, settings.model_url, key, seconds))


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
