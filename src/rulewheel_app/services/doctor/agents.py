"""Whether each agent has the hooks, and runs them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from rulewheel_app.agents import hooked_agents
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.installing.agent_setup import (
    PLAIN_JSON,
    PROGRAMS_CURE,
    is_used,
    trouble_with_programs,
    why_unread,
)
from rulewheel_app.installing.changes import Installer
from rulewheel_app.installing.user_hooks import UserHooks
from rulewheel_app.local.place import machine_home
from rulewheel_app.local.private_files import read_bytes
from rulewheel_app.repo.ignored_files import ignored_warning
from rulewheel_app.services.doctor.diagnosis import Diagnosis, Status, ago
from rulewheel_app.services.spool.hook_health import HookHealth
from rulewheel_app.sources.transcripts.find_chats import agents_transcripts

_INIT = "Run `rulewheel init`."
# A chat is still written to for a while after its last tool call.
_SECONDS_OF_SLACK = 3600


def check_agents(installer: Installer, health: HookHealth) -> Iterator[Diagnosis]:
    """`installer` is on a dry run."""
    top = installer.top
    ours = [c for c in installer.uninstall(hooked_agents()) if c.outcome != "unchanged"]
    touched = {change.agent for change in ours}
    for_user = {a.name: own for a in hooked_agents() if (own := _user_hooks(a))}
    plugged = {a.name: Path(file) for a in hooked_agents() if (file := a.plugin_record())}
    if not (touched or for_user or plugged):
        yield Diagnosis("agents", "problem", "No agent is set up here", _INIT)
        return
    if trouble := trouble_with_programs():
        status: Status = "problem" if trouble.certain else "warning"
        yield Diagnosis("programs", status, trouble.cause, PROGRAMS_CURE)
    else:
        yield Diagnosis("programs", "ok", "`rulewheel` and `rulewheel-hook` are on the PATH")
    if warning := ignored_warning(top, (change.path for change in ours)):
        yield Diagnosis("ignored", "warning", *warning)
    for agent in hooked_agents():
        if agent.name in touched:
            faults = [*_faults_in_files(installer, agent), *_reasons_to_ignore(top, agent)]
            yield from faults or [_firing(top, agent, health, top / agent.hooks_file)]
        elif own := for_user.get(agent.name):
            yield from [*_reasons_to_ignore(top, agent)] or [_firing(top, agent, health, own.file)]
        elif record := plugged.get(agent.name):
            yield from [*_reasons_to_ignore(top, agent)] or [_firing(top, agent, health, record)]
        elif is_used(agent, top):
            yield Diagnosis(agent.name, "warning", f"{agent.title} is not set up here", _INIT)


def check_user_hooks() -> Iterator[Diagnosis]:
    """Those that `init --global` installed, if it did."""
    for agent in hooked_agents():
        if own := _user_hooks(agent):
            name, change = f"{agent.name} (global)", own.install()
            if cause := change.cause or own.why_unread():
                yield Diagnosis(name, "problem", f"{own.file} cannot be used: {cause}", PLAIN_JSON)
            elif change.outcome != "unchanged":
                detail = f"{own.file} lacks the current hooks"
                yield Diagnosis(name, "problem", detail, "Run `rulewheel init --global`.")
            else:
                yield Diagnosis(name, "ok", f"{own.file} has the hooks for every repository")


def _user_hooks(agent: HookedAgent) -> UserHooks | None:
    """On a dry run, and only if they are installed."""
    own = UserHooks(agent, Path(machine_home()), dry_run=True)
    return own if b"rulewheel-hook" in read_bytes(str(own.file)) else None


def _faults_in_files(installer: Installer, agent: HookedAgent) -> Iterator[Diagnosis]:
    for change in installer.install([agent]):
        if change.cause:
            yield Diagnosis.failure(agent.name, f"{change.path} cannot be used: {change.cause}")
        elif change.outcome != "unchanged":
            detail = f"{change.path} lacks the current {' or '.join(change.holds)}"
            status: Status = "problem" if change.path == agent.hooks_file else "warning"
            yield Diagnosis(agent.name, status, detail, _INIT)


def _reasons_to_ignore(top: Path, agent: HookedAgent) -> Iterator[Diagnosis]:
    if cause := why_unread(agent, top):
        yield Diagnosis(agent.name, "problem", cause, PLAIN_JSON)
    if cause := agent.hooks_turned_off(top):
        yield Diagnosis(agent.name, "problem", cause, "Remove that.")


def _firing(top: Path, agent: HookedAgent, health: HookHealth, file: Path) -> Diagnosis:
    fired, cure = health.last_fired.get(agent.name), f"In {agent.title}, {agent.consent}."
    detail = f"The hook last fired {ago(fired)}" if fired else "The hook has never fired"
    chat = max(map(_written_at, agents_transcripts(agent, top)), default=None)
    installed = _written_at(file)
    if chat and chat > installed and not (fired and _is_soon_after(chat, fired)):
        return Diagnosis(agent.name, "problem", f"{detail}, yet there was a chat {ago(chat)}", cure)
    return (
        Diagnosis(agent.name, "ok", detail)
        if fired
        else Diagnosis(agent.name, "warning", detail, cure)
    )


def _is_soon_after(chat: datetime, fired: datetime) -> bool:
    return (chat - fired).total_seconds() < _SECONDS_OF_SLACK


def _written_at(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)
