"""MCP on standard input and output, for the agent that started this process."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import ClassVar
from uuid import uuid4

from mcp.server.mcpserver import Context

from rulewheel.errors import RulewheelError, cause_of
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import Command
from rulewheel_app.config.identity import actor_of, project_of
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.json_logs import log_as_json
from rulewheel_app.mcp.server import create_server
from rulewheel_app.services.admin.trust import require_trusted
from rulewheel_app.services.spool.team_member import TeamMember
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import say


def run_stdio(settings: Settings, folder: Path) -> None:
    require_trusted(folder)  # the agent started this, perhaps in a stranger's clone
    log_as_json()
    deployment = (
        _ForTheTeam(settings, say, folder) if settings.server_url else Deployment(settings, say)
    )
    with closing(deployment), ThreadPoolExecutor(1) as drains:
        identity = project_of(settings, folder), actor_of(settings, folder)
        create_server(
            _Stdio(Workspace(deployment, *identity, folder, has_personal_rules=True), drains)
        ).run("stdio")


class _Stdio:
    """The process is one conversation, and its caller is the person who runs the agent."""

    is_local: ClassVar[bool] = True

    def __init__(self, workspace: Workspace, drains: Executor) -> None:
        self._workspace = workspace
        self._drains = drains
        self._conversation = uuid4().hex

    def workspace(self, context: Context, writing: bool, reviewing: bool) -> Workspace:
        return self._workspace

    def conversation(self, workspace: Workspace) -> str:
        return self._conversation

    def wake(self, project: str) -> None:
        deployment = self._workspace.deployment
        if not deployment.settings.kafka_servers:  # a cluster has workers for that
            self._drains.submit(deployment.settle, project).add_done_callback(_mention_failure)


def _mention_failure(drain: Future[None]) -> None:
    if isinstance(error := drain.exception(), Exception):
        say(f"What was recorded waits for `rulewheel drain`: {cause_of(error)}")


class _ForTheTeam(TeamMember):
    """Corrections too are spooled, so that the server's outage holds no agent up."""

    def append(self, events: Sequence[Event[Payload]]) -> None:
        if any(isinstance(event.data, Command) for event in events):
            raise RulewheelError("the team's server keeps the proposals: use report_correction")
        super().append(events)

    def send(self, events: Sequence[Event[Payload]]) -> None:
        self.spool(events)
