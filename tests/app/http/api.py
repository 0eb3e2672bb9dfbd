"""A real server on loopback, and short ways to call it."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

import httpx2
import pytest

from rulewheel.domain.api_tokens import new_secret
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.server.app import create_app
from rulewheel_app.server.run import server_of
from rulewheel_app.services.workspace import Workspace
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.forks import IN_TESTS, Fork
from tests.support.samples import Row, day, utcnows


class Api(httpx2.Client):
    """Paths are under /api/v1, unless they start with a slash."""

    def __init__(self, url: str, secret: str = "", **options: Any) -> None:
        super().__init__(base_url=url, trust_env=False, timeout=120, **options)
        self.secret = secret
        if secret:
            self.headers["Authorization"] = f"Bearer {secret}"

    def request(self, method: str, url: Any, **options: Any) -> httpx2.Response:
        return super().request(method, url if url[0] == "/" else f"/api/v1/{url}", **options)

    def read(self, path: str, **query: Any) -> Any:
        answer = self.get(path, params={**self.params, **query})
        assert answer.status_code == 200, answer.text
        return answer.json()

    def proposal(self, rows: list[Row] | None = None) -> Any:
        """The one pending proposal that the rows make."""
        for row in rows or utcnows():
            self.post("feedback/corrections", json=row).raise_for_status()
        (proposal,) = eventually(lambda: self.read("feedback/proposals", status="pending")["items"])
        return proposal

    def approve(self, proposal: Any, **changes: object) -> httpx2.Response:
        body = {"digest": proposal["digest"]} | changes
        return self.post(f"feedback/proposals/{proposal['id']}/approve", json=body)

    def learn(self) -> str:
        return str(self.approve(self.proposal()).json()["rule_id"])


def event(id_: str, type_: str = "correction.captured", **data: object) -> dict[str, Any]:
    remark = {"content": {"form": "text", "text": "Run the tests before committing."}}
    envelope = {"specversion": "1.0", "id": id_, "source": "tests", "time": day(0)}
    return envelope | {"type": f"rulewheel.{type_}", "data": data or remark}


def bearer(cli: Cli, name: str, role: str, *projects: str) -> dict[str, str]:
    options = [word for project in projects for word in ("--project", project)]
    secret = cli.ok("tokens", "create", name, "--role", role, *options).stdout.strip()
    return {"Authorization": f"Bearer {secret}"}


@contextmanager
def in_thread(
    home: Path, exposed: bool = False, folder: Path | None = None, **settings: Any
) -> Iterator[Api]:
    """Always on loopback: `exposed` only tells the application otherwise."""
    defaults = {name: f.get_default() for name, f in Settings.model_fields.items()}
    chosen = Settings(**defaults | {"home": home, "embedder": "none"} | settings)
    with (
        closing(Deployment(chosen, lambda _: None)) as deployment,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        secret = new_secret()
        workspace = Workspace(deployment, chosen.project or "default", "local", folder)
        server = server_of(create_app(workspace, exposed, secret))
        thread = Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            with Api(url, secret) as api:
                yield api
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def started(cli: Cli, log: Path, *command: str) -> Iterator[str]:
    """The address that it prints."""
    arguments, printed = (*command, "--port", "0"), log.with_suffix(".out")
    with printed.open("wb") as stdout, log.open("wb") as stderr:
        process = (
            Fork(arguments, cli.folder, cli.environment, (printed, log))
            if IN_TESTS
            else cli.start(*arguments, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        )
    try:
        eventually(lambda: "\n" in printed.read_text() or process.poll() is not None)
        yield printed.read_text().partition("\n")[0] or pytest.fail(log.read_text())
    finally:
        process.terminate()
        process.wait()
    assert process.returncode == 0, log.read_text()


@contextmanager
def in_process(cli: Cli, log: Path) -> Iterator[Api]:
    with started(cli, log, "serve") as address:
        url, _, secret = address.partition("?token=")
        with Api(url.removesuffix("/"), secret) as api:
            yield api
