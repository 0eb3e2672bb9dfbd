"""Whether each agent has the hooks, and runs them."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel.text.jsonc import parse
from rulewheel_app.installing import programs
from rulewheel_app.installing.agents import AGENTS, PLAIN_JSON, Agent
from rulewheel_app.installing.changes import Installer
from rulewheel_app.installing.files import AgentFile
from rulewheel_app.services.capture.import_chats import find_transcripts
from rulewheel_app.services.doctor.diagnosis import Diagnosis, Status, ago
from rulewheel_app.services.spool.hook_health import HookHealth

_INIT = "Run `rulewheel init`."
# A chat is still written to for a while after its last tool call.
_SECONDS_OF_SLACK = 3600


def check_agents(installer: Installer, health: HookHealth) -> Iterator[Diagnosis]:
    """`installer` is on a dry run."""
    top = installer.top
    touched = {c.agent for c in installer.uninstall(AGENTS) if c.outcome != "unchanged"}
    if not touched:
        yield Diagnosis("agents", "problem", "No agent is set up here", _INIT)
        return
    if trouble := programs.trouble():
        status: Status = "problem" if trouble.certain else "warning"
        yield Diagnosis("programs", status, trouble.cause, programs.CURE)
    else:
        yield Diagnosis("programs", "ok", "`rulewheel` and `rulewheel-hook` are on the PATH")
    chats = _last_chats(top)
    for agent in AGENTS:
        if agent.name in touched:
            faults = [*_faults_in_files(installer, agent), *_reasons_to_ignore(top, agent)]
            yield from faults or [_firing(top, agent, health, chats.get(agent.name))]
        elif agent.is_used(top):
            yield Diagnosis(agent.name, "warning", f"{agent.title} is not set up here", _INIT)


def _faults_in_files(installer: Installer, agent: Agent) -> Iterator[Diagnosis]:
    for change in installer.install([agent]):
        if change.cause:
            yield Diagnosis.failure(agent.name, f"{change.path} cannot be used: {change.cause}")
        elif change.outcome != "unchanged":
            detail = f"{change.path} lacks the current {' or '.join(change.holds)}"
            status: Status = "problem" if change.path == agent.hooks_file else "warning"
            yield Diagnosis(agent.name, status, detail, _INIT)


def _reasons_to_ignore(top: Path, agent: Agent) -> Iterator[Diagnosis]:
    if cause := agent.why_unread(top):
        yield Diagnosis(agent.name, "problem", cause, PLAIN_JSON)
    if agent.name == "claude" and (file := _turning_claudes_hooks_off(top)):
        yield Diagnosis(agent.name, "problem", f"{file} sets disableAllHooks", "Remove that.")


def _firing(top: Path, agent: Agent, health: HookHealth, chat: datetime | None) -> Diagnosis:
    fired, cure = health.last_fired.get(agent.name), f"In {agent.title}, {agent.consent}."
    detail = f"The hook last fired {ago(fired)}" if fired else "The hook has never fired"
    installed = _written_at(top / agent.hooks_file)
    if chat and chat > installed and not (fired and _is_soon_after(chat, fired)):
        return Diagnosis(agent.name, "problem", f"{detail}, yet there was a chat {ago(chat)}", cure)
    return (
        Diagnosis(agent.name, "ok", detail)
        if fired
        else Diagnosis(agent.name, "warning", detail, cure)
    )


def _is_soon_after(chat: datetime, fired: datetime) -> bool:
    return (chat - fired).total_seconds() < _SECONDS_OF_SLACK


def _last_chats(top: Path) -> dict[str, datetime]:
    chats = sorted((_written_at(p), p.name) for p in find_transcripts(top) if p.suffix == ".jsonl")
    return {"codex" if name.startswith("rollout-") else "claude": time for time, name in chats}


def _turning_claudes_hooks_off(top: Path) -> Path | None:
    """The first file that sets it decides."""
    for folder, name in ((top, "settings.local"), (top, "settings"), (Path.home(), "settings")):
        with suppress(RulewheelError):
            root = parse(AgentFile.read(folder, f".claude/{name}.json").saved.text)
            if setting := root and root.get("disableAllHooks"):
                return folder / f".claude/{name}.json" if setting.value is True else None
    return None


def _written_at(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)
