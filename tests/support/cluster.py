"""A cluster of its own on the local stack: new topics, a new database, and real workers."""

import json
import socket
import subprocess
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from rulewheel.events.envelope import Topic
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.topics import reading
from tests.support.cli import Cli
from tests.support.forks import IN_TESTS, Fork
from tests.support.postgres import scratch_database
from tests.support.stack import variable

PATIENCE_SECONDS = 120
Worker = subprocess.Popen[bytes] | Fork


def eventually(condition: Callable[[], Any]) -> Any:
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def search_settings(engine: str = "elasticsearch") -> dict[str, str]:
    url = variable("OPENSEARCH_URL" if engine == "opensearch" else "SEARCH_URL")
    return {"search_url": url, "search_engine": engine}


def graph_settings() -> dict[str, str]:
    return {
        f"graph_{name}": variable(f"GRAPH_{name.upper()}") for name in ("url", "user", "password")
    }


class Cluster:
    def __init__(self, folder: Path, database_url: str, settings: dict[str, object]) -> None:
        self.namespace = f"test-{uuid.uuid4().hex[:12]}"
        self.broker = Broker(variable("KAFKA_SERVERS"), self.namespace)
        self.database_url = database_url
        own = {
            "kafka_servers": self.broker.servers,
            "kafka_partitions": 2,
            "namespace": self.namespace,
            "database_url": database_url,
            "wait_timeout": PATIENCE_SECONDS,
        }
        self.cli = Cli(folder / "home", folder / "work").using(**own | settings)
        self.workers: list[Worker] = []
        self.forks_workers = IN_TESTS
        self._log = folder / "workers.log"
        self._log.touch()

    def start_worker(self, *options: str, probes: bool = False, **settings: object) -> Worker:
        quiet = () if probes or "--metrics-port" in options else ("--metrics-port", "0")
        cli, arguments = self.cli.using(**settings), ("worker", *options, *quiet)
        if self.forks_workers:
            self.workers.append(Fork(arguments, cli.folder, cli.environment, (self._log,) * 2))
        else:
            with self._log.open("ab") as log:
                streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
                self.workers.append(cli.start(*arguments, **streams))
        return self.workers[-1]

    def stop_workers(self) -> list[int]:
        """Their exit codes."""
        for worker in self.workers:
            worker.terminate()
        codes, self.workers = [worker.wait() for worker in self.workers], []
        return codes

    def sql(self, statement: str) -> list[tuple] | None:
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def await_publishing(self) -> None:
        eventually(lambda: self.sql("SELECT count(*) FROM outbox") == [(0,)])

    def wipe_database(self) -> None:
        """Once all that it holds has been published."""
        self.await_publishing()
        self.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    def topics_holding(self, text: str, topics: Iterable[Topic] = Topic) -> set[Topic]:
        with reading(self.broker) as reader:
            batches = (batch for topic in topics for batch in reader.read(topic, {}, 500))
            return {one.topic for batch in batches for one in batch if text.encode() in one.value}

    def logs(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._log.read_text().splitlines()]

    def close(self) -> None:
        for worker in self.workers:
            worker.kill()
            worker.wait()
        print(self._log.read_text()[-4000:])  # pytest shows it when the test fails
        self.delete_topics()

    def delete_topics(self) -> None:
        from kafka import KafkaAdminClient

        with closing(KafkaAdminClient(**self.broker.client_options())) as admin:
            admin.delete_topics([self.broker.name_of(topic) for topic in Topic])


@contextmanager
def cluster(folder: Path, worker: bool = True, **settings: object) -> Iterator[Cluster]:
    """Pass `**search_settings()` or `**graph_settings()` to use those servers too."""
    with ExitStack() as stack:
        url = stack.enter_context(scratch_database())
        made = stack.enter_context(closing(Cluster(folder, url, settings)))
        made.cli.ok("topics", "create")
        if worker:
            made.start_worker()
        yield made
