"""The hooks in an agent's own settings, which run in every repository."""

from dataclasses import replace
from pathlib import Path

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.installing.agent_setup import user_files_of, why_unread
from rulewheel_app.installing.changes import AgentFileChange, Installer
from rulewheel_app.installing.receipts import Receipts


class UserHooks:
    """`home` is Rulewheel's."""

    def __init__(self, agent: HookedAgent, home: Path, dry_run: bool) -> None:
        self._agent, self._top = agent, Path(agent.home).absolute().parent
        self._installer = Installer(self._top, Receipts(home, self._top), dry_run, user_files_of)
        self.file = self._top / next(iter(user_files_of(agent)))

    def install(self) -> AgentFileChange:
        return replace(self._installer.install([self._agent])[0], path=str(self.file))

    def uninstall(self) -> AgentFileChange:
        return replace(self._installer.uninstall([self._agent])[0], path=str(self.file))

    def why_unread(self) -> str | None:
        return why_unread(self._agent, self._top, str(self.file))
