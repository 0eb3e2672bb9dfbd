"""`rulewheel-hook AGENT`: a payload on stdin, an answer on stdout, and always exit code 0."""

from __future__ import annotations

import gc
import json
import os
import sys

from rulewheel_app.hooks.answers import worded
from rulewheel_app.hooks.events import HOOKED
from rulewheel_app.hooks.firing import Firing
from rulewheel_app.hooks.payloads import HookPayload
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import read_bytes

_USAGE = f"Usage: rulewheel-hook {'|'.join(HOOKED)}, with the agent's hook payload on stdin."


def main() -> None:
    gc.disable()  # the process is gone in milliseconds
    agent = "".join(sys.argv[1:2])
    if agent in HOOKED and not sys.stdin.isatty():
        with FailingOpen(agent):
            # Cursor takes silence for invalid JSON, and some versions then refuse the call.
            silence = "{}\n" if agent == "cursor" else ""
            sys.stdout.write(respond(agent, sys.stdin.buffer.read()) or silence)
            sys.stdout.flush()
    else:
        print(_USAGE, file=sys.stderr, flush=True)
    # All is written and closed. Taking the interpreter apart would add a tenth to the time.
    os._exit(0)


def respond(agent: str, received: bytes) -> str:
    """In ASCII, which reads the same under every locale. Empty when there is nothing to say."""
    with FailingOpen(agent) as guard:
        payload = HookPayload(agent, _parsed(received))
        guard.event = payload.event
        guard.place = place = _place_of(payload)
        if payload.stage is None or (payload.agent != agent and _cursor_has_own_hook(place)):
            return ""
        firing = Firing(payload, place, guard)
        with firing:
            _handle(firing)
        answer = worded(firing.answer, payload)
        return json.dumps(answer) + "\n" if answer else ""
    return ""


def _place_of(payload: HookPayload) -> Place:
    """Where nothing marks the project's top, it is where the agent started, not where it is now."""
    place, start = Place.around(payload.folder), os.environ.get("CLAUDE_PROJECT_DIR", "")
    if start and not place.checkout.identity:
        outer = Place.around(start)
        return outer if outer.checkout.relative(place.checkout.top) else place
    return place


def _handle(firing: Firing) -> None:
    stage = firing.payload.stage
    if stage == "before":
        from rulewheel_app.hooks.before_calls import before

        before(firing)
    elif stage in ("after", "batch"):
        from rulewheel_app.hooks.after_calls import after, after_batch

        (after if stage == "after" else after_batch)(firing)
    elif stage:
        from rulewheel_app.hooks import turns

        handlers = {"start": turns.start, "prompt": turns.prompt, "stop": turns.stop}
        handlers.get(stage, turns.end)(firing)


def _parsed(received: bytes) -> dict[str, object]:
    fields = json.loads(received.decode(json.detect_encoding(received), "replace"))
    if not isinstance(fields, dict):
        raise ValueError("the payload is not a JSON object")
    return fields


def _cursor_has_own_hook(place: Place) -> bool:
    folders = place.checkout.top, os.path.expanduser("~")
    files = (os.path.join(folder, ".cursor", "hooks.json") for folder in folders)
    return any(b"rulewheel-hook" in read_bytes(file) for file in files)
