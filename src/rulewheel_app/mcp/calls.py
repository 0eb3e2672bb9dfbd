"""Who calls a tool, and how a refusal reaches them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from rulewheel.errors import RulewheelError
from rulewheel.text.redaction import redact
from rulewheel_app.checking.excerpts import repo_path_of
from rulewheel_app.config.identity import repository_name
from rulewheel_app.repo.committed_project import top_of
from rulewheel_app.services.workspace import Workspace


class Transport(Protocol):
    # Whether the caller works in the server's own checkout.
    is_local: ClassVar[bool]

    def workspace(self, context: Context, writing: bool, reviewing: bool) -> Workspace:
        """The caller's. Raises RulewheelError if they may not do that."""

    def conversation(self, workspace: Workspace) -> str: ...

    def wake(self, project: str) -> None:
        """Have what was appended applied, without waiting for it."""


@dataclass(frozen=True)
class McpCall:
    """`top` is the server's checkout, if it has one, and `repo` that checkout's name."""

    workspace: Workspace
    top: Path | None
    repo: str | None
    agent: str
    conversation: str

    def path_of(self, given: str) -> str:
        """From the repository's top. Agents mostly give absolute paths."""
        path = repo_path_of(given)
        if self.top and Path(path).is_absolute():
            real = Path(path).resolve()
            if real.is_relative_to(self.top):
                return real.relative_to(self.top).as_posix()
        return path


@dataclass(frozen=True)
class Calls:
    transport: Transport

    @contextmanager
    def answering(
        self, context: Context, writing: bool = False, reviewing: bool = False
    ) -> Iterator[McpCall]:
        try:
            workspace = self.transport.workspace(context, writing, reviewing)
            folder = workspace.folder
            yield McpCall(
                workspace,
                top=folder and top_of(folder),
                repo=repository_name(folder) if folder else None,
                agent=_client_name(context) or "mcp",
                conversation=self.transport.conversation(workspace),
            )
            if writing:
                self.transport.wake(workspace.project)
        except RulewheelError as error:
            raise ToolError(redact(str(error))) from error


def _client_name(context: Context) -> str:
    client = context.session.client_params
    return "".join(filter(str.isprintable, client.client_info.name))[:100] if client else ""
