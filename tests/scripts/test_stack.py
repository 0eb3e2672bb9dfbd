"""Drives `scripts/stack` on stacks of its own, beside the one that the other tests use."""

import os
import signal
import socket
import subprocess
import uuid
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.postgres import scratch_database, server_url
from tests.support.stack import variable

psycopg = pytest.importorskip("psycopg")

SCRIPT = Path(__file__).parents[2] / "scripts" / "stack"


class Stack:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._environment = os.environ | {"RULEWHEEL_STACK_NAME": uuid.uuid4().hex}

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [SCRIPT, *arguments],
            cwd=self._folder,
            env=self._environment,
            capture_output=True,
            text=True,
        )

    def run(self, *arguments: str) -> str:
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def url(self) -> str:
        return self.run("env", "postgres").strip().removeprefix("RULEWHEEL_DATABASE_URL=")

    def process_id(self) -> int:
        return int(self.run("status", "postgres").split()[2].removeprefix("pid="))


@pytest.fixture
def stack(tmp_path: Path) -> Iterator[Stack]:
    # Where the shared stack runs, Postgres is already downloaded.
    server_url()
    stack = Stack(tmp_path)
    yield stack
    stack.run("down", "--purge")


def execute(url: str, statement: str) -> list[tuple[object, ...]]:
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return list(cursor) if cursor.description else []


@pytest.mark.long
def test_up_is_idempotent_and_down_stops_only_its_own_stack(stack: Stack) -> None:
    stack.run("up", "postgres")
    url, process_id = stack.url(), stack.process_id()
    stack.run("up", "postgres")
    assert (stack.url(), stack.process_id()) == (url, process_id)
    facts = "SELECT current_database(), current_setting('is_superuser')"
    assert execute(url, facts) == [("rulewheel", "on")]

    stack.run("down")
    assert stack.run("status", "postgres") == "postgres down\n"
    assert execute(server_url(), "SELECT 1") == [(1,)]

    stack.run("up", "postgres")
    assert execute(stack.url(), "SELECT 1") == [(1,)]


@pytest.mark.long
def test_up_recovers_the_data_after_a_kill(stack: Stack) -> None:
    stack.run("up", "postgres")
    execute(stack.url(), "CREATE TABLE kept AS SELECT 7")
    os.kill(stack.process_id(), signal.SIGKILL)
    stack.run("up", "postgres")
    assert execute(stack.url(), "TABLE kept") == [(7,)]


@pytest.mark.long
def test_up_moves_to_another_port_when_its_own_is_taken(stack: Stack) -> None:
    stack.run("up", "postgres")
    port = urlsplit(stack.url()).port
    stack.run("down")
    with socket.create_server(("127.0.0.1", port)):
        stack.run("up", "postgres")
    assert urlsplit(stack.url()).port != port


@pytest.mark.long
def test_one_server_restarts_on_its_port_while_the_others_run_on(stack: Stack) -> None:
    variable("PROMETHEUS_URL")
    stack.run("up", "postgres", "prometheus")
    variables, process_id = stack.run("env", "postgres", "prometheus"), stack.process_id()
    stack.run("down", "prometheus")
    assert stack.run("status", "prometheus") == "prometheus down\n"
    stack.run("up", "prometheus")
    assert stack.run("env", "postgres", "prometheus") == variables
    assert stack.process_id() == process_id


def test_env_refuses_while_a_server_is_down(stack: Stack) -> None:
    done = stack.attempt("env")
    assert (done.returncode, done.stdout) == (1, "")
    assert "scripts/stack up" in done.stderr


def test_an_unknown_server_is_a_wrong_call(stack: Stack) -> None:
    done = stack.attempt("up", "oracle")
    assert done.returncode == 2
    assert "postgres" in done.stderr


def test_a_scratch_database_is_dropped_even_while_in_use() -> None:
    with scratch_database() as url:
        lingering = psycopg.connect(url)
    lingering.close()
    with pytest.raises(psycopg.OperationalError, match="does not exist"):
        psycopg.connect(url)
