"""`rulewheel-hook AGENT [ORIGIN]`: a payload on stdin, an answer on stdout, and exit code 0.

ORIGIN is any word for where the hook is installed, if not in the project: `user` or `plugin`.
"""

import gc
import json
import os
import sys

from rulewheel_app.agents import hooked_agent, hooked_agents
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.hooks.conversation import conversation_file
from rulewheel_app.hooks.fire_once import is_first
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.other_projects import other_places, place_of_command, visit
from rulewheel_app.hooks.time_limit import SECONDS, TimeLimit
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import read_bytes, stamp_of


def main() -> None:
    gc.disable()  # the process is gone in milliseconds
    with FailingOpen(name := "".join(sys.argv[1:2])):
        if (agent := hooked_agent(name)) and not sys.stdin.isatty():
            origin = "".join(sys.argv[2:3])
            answer = respond(name, sys.stdin.buffer.read(), origin, SECONDS)
            sys.stdout.write(answer or agent.silence)
            sys.stdout.flush()
        else:
            names = "|".join(each.name for each in hooked_agents())
            usage = f"Usage: rulewheel-hook {names}, with the agent's hook payload on stdin."
            print(usage, file=sys.stderr, flush=True)
    # All is written and closed. Taking the interpreter apart would add a tenth to the time.
    os._exit(0)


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
        others, runs_in = [], None
        with run, run.time_limit:
            if is_first(run.conversation, received, f"{name} {origin}"):
                with guard:
                    others = other_places(run)
                    runs_in = place_of_command(run, others)
                    run.judges_command = runs_in is None
                _handle(run)
        for other in others:  # one lock at a time, or two agents could wait for each other
            visit(run, other, other is runs_in)
        answer = agent.worded(run.answer, payload)
        return json.dumps(answer) + "\n" if answer else ""
    return ""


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
