"""`rulewheel init` and `uninstall`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.agents import hooked_agents
from rulewheel_app.cli.enforce.sync import mention_unread
from rulewheel_app.cli.session import AsJson, Session, session_of
from rulewheel_app.cli.start.first_day import offer_first_day
from rulewheel_app.terminal import in_terminal, inert, print_json, say

if TYPE_CHECKING:
    from rulewheel_app.agents.agent import HookedAgent
    from rulewheel_app.installing.changes import AgentFileChange, Installer
    from rulewheel_app.installing.user_hooks import UserHooks

    AgentName = StrEnum
else:
    AgentName = StrEnum("AgentName", [agent.name for agent in hooked_agents()])

Named = Annotated[
    list[AgentName] | None,
    typer.Option("--agent", case_sensitive=False, help="Only this agent. Repeat for more."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]
Everywhere = Annotated[
    bool, typer.Option("--global", help="The hooks in your own settings, for every repository.")
]
_VERBS = {
    "created": ("Created", "Would create"),
    "changed": ("Changed", "Would change"),
    "written": ("Wrote", "Would write"),
    "deleted": ("Deleted", "Would delete"),
}


def init(
    context: typer.Context,
    named: Named = None,
    everywhere: Everywhere = False,
    dry_run: DryRun = False,
    backfill: Annotated[
        bool | None,
        typer.Option(
            help="Learn from instruction files and past chats. [default: ask, in a terminal]"
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Set this repository up for the coding agents: hooks, the MCP server and /rulewheel."""
    from rulewheel_app.installing.agent_setup import (
        PLAIN_JSON,
        PROGRAMS_CURE,
        is_used,
        trouble_with_programs,
        why_unread,
    )
    from rulewheel_app.repo.ignored_files import ignored_warning
    from rulewheel_app.services.admin.set_up_repository import take_up

    session = session_of(context)
    if everywhere:
        _init_everywhere(session, named, dry_run, as_json)
        return
    trusted = _offer_trust(session, dry_run)
    installer, workspace = _installer(session, dry_run), session.bare_workspace
    top = installer.top
    agents = [a for a in hooked_agents() if (a.name in named if named else is_used(a, top))]
    changes = installer.install(agents)
    changes += take_up(workspace, installer)
    facts = {"project": workspace.project, "agents": [a.name for a in agents], "trusted": trusted}
    _report(changes, dry_run, facts if as_json else None)
    if trusted:
        say(f"{'Would trust' if dry_run else 'Trusted'} rulewheel.yaml's {', '.join(trusted)}.")
    if not agents:
        say(f"Found no agent, so no hook is set up. Name one with --agent: {', '.join(AgentName)}.")
    elif trouble := trouble_with_programs():
        say(f"{trouble.cause}. {PROGRAMS_CURE}")
    for cause in filter(None, (why_unread(agent, top) for agent in agents)):
        say(f"{cause}. {PLAIN_JSON}")
    if not dry_run:
        touched = {change.agent for change in changes if change.outcome in _VERBS}
        for agent in (agent for agent in agents if agent.name in touched):
            say(f"Next, in {agent.title}: {agent.consent}.")
        if any(change.outcome in _VERBS for change in changes):
            say("Commit these files to share them. `rulewheel doctor` checks that all works.")
        else:
            say(f"Nothing was changed in project {workspace.project}.")
        if warning := ignored_warning(top, (change.path for change in changes if change.agent)):
            say(". ".join(warning))
        with suppress(RulewheelError):  # a file that cannot be used is among the changes
            mention_unread(top)
        if backfill is not False:
            offer_first_day(session, top, asked=bool(backfill))
    _end(changes)


def uninstall(
    context: typer.Context,
    named: Named = None,
    everywhere: Everywhere = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Take out of the agents' files what `init` put there. The rules stay."""
    from rulewheel_app.repo.checkout import BUNDLE_FILE
    from rulewheel_app.services.admin.set_up_repository import give_up

    agents, has_rules = [a for a in hooked_agents() if not named or a.name in named], False
    if everywhere:
        changes = [_user_hooks(session_of(context), a, dry_run).uninstall() for a in agents]
    else:
        installer = _installer(session_of(context), dry_run)
        changes = installer.uninstall(agents) + ([] if named else give_up(installer))
        has_rules = (installer.top / BUNDLE_FILE).exists()
    _report(changes, dry_run, {} if as_json else None)
    if all(change.outcome == "unchanged" for change in changes):
        say("Nothing of Rulewheel's is in the agents' settings.")
    if not (named or dry_run) and has_rules:
        say("The rules stay, in .rulewheel/ and the instruction files.")
    _end(changes)


def _init_everywhere(
    session: Session, named: list[AgentName] | None, dry_run: bool, as_json: bool
) -> None:
    """It reads nothing of the repository that it runs in, and trusts none."""
    from rulewheel_app.installing.agent_setup import (
        PLAIN_JSON,
        PROGRAMS_CURE,
        is_used,
        trouble_with_programs,
    )

    agents = [a for a in hooked_agents() if (a.name in named if named else is_used(a, Path.home()))]
    hooks = [_user_hooks(session, agent, dry_run) for agent in agents]
    changes = [each.install() for each in hooks]
    _report(changes, dry_run, {"agents": [a.name for a in agents]} if as_json else None)
    if not agents:
        raise RulewheelError(f"found no agent. Name one with --agent: {', '.join(AgentName)}")
    if trouble := trouble_with_programs():
        say(f"{trouble.cause}. {PROGRAMS_CURE}")
    for agent, each, change in zip(agents, hooks, changes, strict=True):
        if cause := each.why_unread():
            say(f"{cause}. {PLAIN_JSON}")
        elif change.outcome == "unchanged":
            say(f"{agent.title} already has the hooks for every repository.")
        elif change.outcome in _VERBS and not dry_run:
            say(f"Next, start {agent.title} again, and accept the hooks if it asks.")
    _end(changes)


def _user_hooks(session: Session, agent: "HookedAgent", dry_run: bool) -> "UserHooks":
    from rulewheel_app.installing.user_hooks import UserHooks
    from rulewheel_app.local.place import machine_home

    return UserHooks(agent, Path(str(session.flags["home"] or machine_home())), dry_run)


def _offer_trust(session: Session, dry_run: bool) -> list[str]:
    """Settings that the person wrote here need no question. Returns those that were trusted."""
    from rulewheel_app.config.settings import FILE_NAME, written_settings
    from rulewheel_app.config.trusted_settings import accept_settings
    from rulewheel_app.repo.related_repositories import is_written_here
    from rulewheel_app.services.admin import trust
    from rulewheel_app.services.admin.set_up_repository import top_to_set_up

    top = top_to_set_up(Path.cwd(), session.settings)
    own = is_written_here(top / FILE_NAME)
    names = trust.distrusted(top)
    if dry_run:
        return names if own else []
    accept_settings(written_settings(top) if own else {}, top)
    try:
        lines = trust.awaiting_trust(top)
    except RulewheelError:  # the sync reports a damaged bundle
        lines = []
    if lines:
        say("This repository's files ask for your trust:")
        for line in lines:
            say(f"  {' '.join(line.split())}")
        if in_terminal() and typer.confirm("Trust them?", default=False, err=True):
            trust.trust(top)
        else:
            say("None of that takes effect until you run `rulewheel trust`.")
    del session.settings  # to be read again, with what is trusted
    return [name for name in names if name not in trust.distrusted(top)]


def _installer(session: Session, dry_run: bool) -> "Installer":
    from rulewheel_app.installing.changes import Installer
    from rulewheel_app.installing.receipts import Receipts
    from rulewheel_app.services.admin.set_up_repository import top_to_set_up

    top = top_to_set_up(Path.cwd(), session.settings)
    return Installer(top, Receipts(session.settings.home, top), dry_run)


def _report(
    changes: list["AgentFileChange"], dry_run: bool, facts: Mapping[str, object] | None
) -> None:
    if facts is not None:
        print_json({**facts, "dry_run": dry_run, "files": [asdict(change) for change in changes]})
        return
    for change in (change for change in changes if change.outcome in _VERBS):
        verb = _VERBS[change.outcome][dry_run]
        print(verb, inert(change.path) + (f" ({', '.join(change.holds)})" if change.holds else ""))
        for line in change.diff if dry_run else ():
            print(f"  {inert(line)}")


def _end(changes: list["AgentFileChange"]) -> None:
    failed = [change for change in changes if change.outcome == "failed"]
    for change in failed:
        say(f"Error: {change.path} is left as it was: {change.cause}")
    if failed:
        raise typer.Exit(1)
