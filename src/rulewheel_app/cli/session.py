"""One run of the command line: its settings, and the project that it works on."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import OutageError, RulewheelError
from rulewheel.personal_names import PERSONAL_MARK
from rulewheel_app.terminal import counted, say

if TYPE_CHECKING:
    from rulewheel_app.config.settings import Settings
    from rulewheel_app.services.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def to_its_keeper(context: typer.Context, rule_id: str) -> str:
    """A command that names a personal rule works on the personal rules."""
    if rule_id and rule_id.startswith(PERSONAL_MARK):
        turn_personal(context)
    return rule_id


RuleId = Annotated[
    str,
    typer.Argument(metavar="ID", help="A rule's id, or a unique prefix.", callback=to_its_keeper),
]


# These work on the repository's own files, as CI does in a fresh clone.
_NEEDING_NO_TRUST = ("check", "sync", "init", "uninstall", "replace", "detect")
_NEEDING_NO_JOURNAL = ("check", "digest", "export", "forget")
_ON_THE_SERVER = ("proposals", "review", "rules", "findings", "report", "recurrence", "audit")
# These exist to run what the settings name.
_NEEDING_ALL_TRUST = ("serve", "worker", "mcp", "meta")
# Any other command still puts its work in the right place without these.
_DISPENSABLE = ("meta_loop", "model", "embedder", "minilm_folder", "actor")


class Session:
    def __init__(self, flags: Mapping[str, object], command: str | None = None) -> None:
        self.flags = dict(flags)
        self.untrusted: list[str] = []
        self._command = command
        self._said: set[str] = set()

    @cached_property
    def settings(self) -> "Settings":
        from rulewheel_app.config.settings import asking_for_trust, load_trusted_settings

        settings, self.untrusted = load_trusted_settings(Path.cwd(), self.flags)
        if self.untrusted:
            needed = self.lacks_a_server and self._command not in _NEEDING_NO_TRUST
            if needed or self._command in _NEEDING_ALL_TRUST:
                raise RulewheelError(asking_for_trust(self.untrusted))
            if self._command != "init":  # it asks
                say(f"{asking_for_trust(self.untrusted)} Until then that is left out.")
        return settings

    @property
    def here(self) -> "Session":
        """That of the current folder's project."""
        return self

    @property
    def lacks_a_server(self) -> bool:
        """Whether an untrusted setting says where the project is kept."""
        return not all(name.startswith(_DISPENSABLE) for name in self.untrusted)

    @cached_property
    def workspace(self) -> "Workspace":
        """With what the hooks have just captured."""
        from rulewheel_app.services.spool.foreground import take_spool

        workspace = self.bare_workspace
        if not self.lacks_a_server:  # or the spool would go to the wrong journal
            try:
                # A gate only reads the files, and may run where nothing can be written.
                if self._command not in _NEEDING_NO_JOURNAL:
                    from rulewheel_app.services.sync.follow_files import follow_files

                    follow_files(workspace, Path.cwd())
                take_spool(workspace, Path.cwd())
            except (RulewheelError, OSError) as error:  # the command still runs
                say(f"What the hooks captured last may be missing: {error}")
        return workspace

    @cached_property
    def bare_workspace(self) -> "Workspace":
        """For a command that must not write or wait before it has done its own work."""
        from rulewheel_app.agents.shell_detection import acting_for
        from rulewheel_app.config.identity import actor_of, project_of
        from rulewheel_app.config.settings import SHARED_STORES
        from rulewheel_app.deployment.deployment import Deployment
        from rulewheel_app.local.project_homes import explain_apart, is_apart
        from rulewheel_app.services.spool.team_member import TeamMember
        from rulewheel_app.services.workspace import Workspace

        settings, folder = self.settings, Path.cwd()
        deployment = (
            TeamMember(settings, self._notify, folder)
            if self.in_a_team
            else Deployment(settings, self._notify)
        )
        project = project_of(settings, folder)
        deployment.screen_name(project)
        has_a_team = any(os.environ.get(f"RULEWHEEL_{name.upper()}") for name in SHARED_STORES)
        expects_sharing = has_a_team or settings.project or self._command in ("init", "sync")
        if is_apart(settings.home) and expects_sharing:
            say(explain_apart(project))
        actor = acting_for(actor_of(settings, folder))
        server = None
        if self.in_a_team and self._command in _ON_THE_SERVER:
            from rulewheel_app.services.spool.team_server import TeamServer

            server = TeamServer(settings, folder, project).call
        return Workspace(
            deployment,
            project,
            actor,
            folder,
            owns_chats=True,
            has_personal_rules=True,
            server=server,
        )

    @property
    def in_a_team(self) -> bool:
        """With the team's database at hand, there is no need to go through its server."""
        return bool(self.settings.server_url and not self.settings.database_url)

    def workspace_for_rules(self) -> "Workspace":
        """The committed rules can be read without the team's server, or a token that may read."""
        from rulewheel_app.services.rules.read_rules import known_rules

        try:
            if self.workspace.server:
                known_rules(self.workspace)
        except OutageError as error:
            say(f"Only the rules on this machine are shown, as {error}.")
            self.__dict__["workspace"] = replace(self.workspace, server=None)
        return self.workspace

    def mention_backlog(self) -> None:
        """For a command that only reads, and so may show less than has been captured."""
        if self.in_a_team and not self.workspace.server:
            say("Corrections go to the team's server: `rulewheel review` shows its proposals.")
        if waiting := self.workspace.unfinished():
            say(f"{counted(waiting, 'piece')} of work waiting. `rulewheel drain` finishes it.")

    def follow_directives(self) -> None:
        """So that a rule whose line has gone is among the proposals."""
        try:
            if self.workspace.has_directives():  # what reads their files is slow to load
                from rulewheel_app.services.capture.import_instructions import follow_directives

                self.mention_gone(follow_directives(self.workspace, Path.cwd()))
        except (RulewheelError, OSError) as error:  # the command still runs
            say(f"Changes to the instruction files may have been missed: {error}")

    def mention_gone(self, count: int) -> None:
        if count:
            lines = counted(count, "directive")
            say(f"The instruction files have lost {lines}. Any rule from one is up for review.")

    def close(self) -> None:
        if "bare_workspace" in self.__dict__:
            with closing(self.bare_workspace.deployment):
                if "workspace" in self.__dict__ and not self.lacks_a_server:
                    self._refresh_hooks()

    def _refresh_hooks(self) -> None:
        """So that the hooks meet the rules as the command left them."""
        from rulewheel_app.services.spool.foreground import refresh_rules

        try:
            refresh_rules(self.workspace, Path.cwd())
        except (RulewheelError, OSError) as error:
            say(f"The hooks may not have the latest rules: {error}")

    def _notify(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)


class PersonalSession(Session):
    """It works on the person's own rules, in whichever folder it runs."""

    def __init__(self, here: Session) -> None:
        super().__init__(here.flags)
        self._here = here
        self._held = ExitStack()

    @property
    def here(self) -> Session:
        return self._here

    @cached_property
    def settings(self) -> "Settings":
        return self.bare_workspace.deployment.settings

    @cached_property
    def workspace(self) -> "Workspace":
        with suppress(RulewheelError):  # a repository's faults must not keep the person out
            _ = self._here.workspace  # which brings what the hooks found here
        return self.bare_workspace

    @cached_property
    def bare_workspace(self) -> "Workspace":
        from rulewheel_app.agents.shell_detection import acting_for
        from rulewheel_app.config.identity import actor_of
        from rulewheel_app.config.settings import personal_settings
        from rulewheel_app.local.place import machine_home
        from rulewheel_app.services.personal.home import personal_in

        home = str(self.flags.get("home") or machine_home())
        settings = personal_settings(str(Path(home).expanduser().absolute()), self.flags.get("at"))
        actor = acting_for(actor_of(settings, Path.cwd()))
        return self._held.enter_context(personal_in(settings, actor, say))

    def follow_directives(self) -> None:
        """Instruction files are a project's."""

    def close(self) -> None:
        self._held.close()


def turn_personal(context: typer.Context) -> None:
    if not isinstance(context.obj, PersonalSession):
        context.obj = session = PersonalSession(context.obj)
        context.call_on_close(session.close)


def session_of(context: typer.Context) -> Session:
    session: Session = context.obj
    return session
