"""From an agent's payload to the hook's answer."""

import json
import os

from rulewheel_app.agents import hooked_agent
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.hooks.conversation import conversation_file
from rulewheel_app.hooks.fire_once import is_first
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.kept_patterns import KeptPatterns
from rulewheel_app.hooks.other_projects import other_places, place_of_command, visit
from rulewheel_app.hooks.time_limit import TimeLimit
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import read_bytes, stamp_of


def respond(name: str, received: bytes, origin: str = "", seconds: float = 0) -> str:
    """In ASCII, which reads the same under every locale. Empty when there is nothing to say."""
    with FailingOpen(name) as guard:
        fields, called = _parsed(received), hooked_agent(name)
        if not (agent := called and hooked_agent(called.sender(fields))):
            return ""
        payload = agent.payload_in(fields)
        guard.event = payload.event
        if payload.folders[1:]:
            payload.folder = max(payload.folders, key=lambda f: _last_seen(f, payload.conversation))
        guard.place = place = _place_of(agent, payload.folder)
        if payload.stage is None or (agent is not called and _has_own_hook(agent, place)):
            return ""
        run = HookRun(agent, payload, place, guard, TimeLimit(seconds, guard))
        with KeptPatterns(place.file("patterns")):
            _visit_all(run, received, f"{name} {origin}")
        answer = agent.worded(run.answer, payload)
        return json.dumps(answer) + "\n" if answer else ""
    return ""


def _visit_all(run: HookRun, received: bytes, sender: str) -> None:
    others, runs_in = [], None
    with run, run.time_limit:
        if is_first(run.conversation, received, sender):
            with run.failing_open:
                others = other_places(run)
                runs_in = place_of_command(run, others)
                run.judges_command = runs_in is None
            _handle(run)
    for other in others:  # one lock at a time, or two agents could wait for each other
        visit(run, other, other is runs_in)


def _last_seen(folder: str, conversation: str) -> list[int]:
    """In a workspace, a turn belongs to the root that the agent last worked in."""
    return stamp_of(conversation_file(Place.around(folder), conversation))[:1]


def _place_of(agent: HookedAgent, folder: str) -> Place:
    """Where nothing marks the project's top, it is where the agent started, not where it is now."""
    place, start = Place.around(folder), os.environ.get(agent.start_variable, "")
    if start and not place.checkout.identity:
        outer = Place.around(start)
        return outer if outer.checkout.relative(place.checkout.top) else place
    return place


def _handle(run: HookRun) -> None:
    stage = run.payload.stage
    if stage == "before":
        from rulewheel_app.hooks.before_tool_call import before

        before(run)
    elif stage in ("after", "batch"):
        from rulewheel_app.hooks.after_tool_call import after, after_batch

        (after if stage == "after" else after_batch)(run)
    elif stage:
        from rulewheel_app.hooks.turn_events import HANDLERS

        HANDLERS[stage](run)


def _parsed(received: bytes) -> dict[str, object]:
    fields = json.loads(received.decode(json.detect_encoding(received), "replace"))
    if not isinstance(fields, dict):
        raise ValueError("the payload is not a JSON object")
    return fields


def _has_own_hook(agent: HookedAgent, place: Place) -> bool:
    folders = place.checkout.top, os.path.expanduser("~")
    files = (os.path.join(folder, agent.hooks_file) for folder in folders)
    return any(b"rulewheel-hook" in read_bytes(file) for file in files)
