"""The SDK's own client, against `rulewheel mcp` in a process of its own."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from tests.app.http.api import started
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.forks import Fork


@dataclass(frozen=True)
class Agent:
    portal: BlockingPortal
    client: Client

    def tools(self) -> list[str]:
        return [tool.name for tool in self.portal.call(self.client.list_tools).tools]

    def call(self, tool: str, **arguments: object) -> Any:
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool: str, **arguments: object) -> str:
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def statements(self, tool: str = "get_rules_for_context", **arguments: object) -> list[str]:
        return [rule["statement"] for rule in self.call(tool, **arguments)["rules"]]


@contextmanager
def _connected(transport: Any, **options: Any) -> Iterator[Agent]:
    client = Client(transport, client_info=Implementation(name="tester", version="1"), **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


@contextmanager
def over_stdio(cli: Cli, *options: str) -> Iterator[Agent]:
    """The client can only start a program. That one passes its streams on to a fork."""
    with TemporaryDirectory() as folder:
        stdin, stdout, log = (Path(folder, name) for name in ("stdin", "stdout", "log"))
        os.mkfifo(stdin)
        os.mkfifo(stdout)
        server = Fork(("mcp", *options), cli.folder, cli.environment, (stdout, log), stdin)
        relay = StdioServerParameters(
            command="sh", args=["-c", "cat stdout & exec cat >stdin"], cwd=folder
        )
        try:
            with _connected(stdio_client(relay, sys.__stderr__)) as agent:
                yield agent
            eventually(lambda: server.poll() is not None)
        finally:
            server.kill()
            server.wait()
            print(log.read_text())  # pytest shows it when the test fails


@contextmanager
def over_http(url: str, headers: dict[str, str] | None = None, **options: Any) -> Iterator[Agent]:
    http = httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60)
    with _connected(streamable_http_client(url, http_client=http), **options) as agent:
        yield agent


def listening(cli: Cli, log: Path) -> AbstractContextManager[str]:
    return started(cli, log, "mcp", "--http")


def add_rule(cli: Cli, statement: str, *options: str) -> str:
    return cli.approve(cli.ok("rules", "add", statement, "--json", *options).json["id"])


def exported(cli: Cli, type_: str) -> list[dict[str, Any]]:
    cli.ok("drain")
    events = map(json.loads, cli.ok("export").stdout.splitlines())
    return [event for event in events if event["type"] == f"rulewheel.{type_}"]
