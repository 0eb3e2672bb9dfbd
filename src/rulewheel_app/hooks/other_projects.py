"""An agent also works in projects beside its own, within it or around it. Each has its rules."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import islice

from rulewheel.limits import MAX_PATH_CHARS
from rulewheel.text.fixed_pattern import fixed
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.place import Place
from rulewheel_app.repo.checkout import Checkout, carries_rules

_MOST_WORDS = 100
_MOST_PROJECTS = 8
_ENTERS = r"""\s*cd +(["']?)([^\n"';&|$`]+?)\1 *(?:&&|;|\n)"""
_MOVES = r"\b(?:cd|pushd|popd)\b"
_ENDS = ("prompt", "stop", "end")


def other_places(run: HookRun) -> list[Place]:
    """Those that the call names, and for all but a file's tool those that earlier calls did."""
    payload, call, own = run.payload, run.payload.call, run.place.checkout
    named = [call.path, *(os.path.join(call.folder, path) for path in call.changed_paths)]
    if call.command:
        words = fixed(r""""([^"\n]+)"|'([^'\n]+)'|([^\s"';&|<>()=]+)""").finditer(call.command)
        paths = (word[word.lastindex or 0] for word in islice(words, _MOST_WORDS))
        named += [call.folder, *(os.path.join(call.folder, path) for path in paths)]
    files = set()
    for path in (path for path in named if 0 < len(path) <= MAX_PATH_CHARS):
        with suppress(ValueError):  # no file can have that name
            files.add(payload.file(os.path.expanduser(path)))
    folders = {file if os.path.isdir(file) else os.path.dirname(file) for file in files}
    if call.changes_any_file or payload.stage in (*_ENDS, "batch"):
        folders.update(run.conversation.other_projects)
    places: dict[str, Place] = {}
    for folder in sorted(folders - {own.top}):
        checkout = Checkout(folder)
        if checkout.identity not in ("", own.identity, *places):
            place = Place.around(folder)
            # Nothing is kept of a repository in which nobody has set Rulewheel up.
            if carries_rules(checkout.carrier) or os.path.isdir(place.folder):
                places[checkout.identity] = place
    tops = [*run.conversation.other_projects, *(place.checkout.top for place in places.values())]
    run.conversation.other_projects = list(dict.fromkeys(tops))[-_MOST_PROJECTS:]
    return list(places.values())[:_MOST_PROJECTS]


def place_of_command(run: HookRun, others: list[Place]) -> Place | None:
    """The one in which all of the call's command runs, if that is not the agent's own."""
    call = run.payload.call
    if not (others and call.command):
        return None
    entered = fixed(_ENTERS).match(call.command)
    if fixed(_MOVES).search(call.command, entered.end() if entered else 0):
        return None
    folder = os.path.join(call.folder, os.path.expanduser(entered[2]) if entered else "")
    identity = Checkout(run.payload.file(folder)).identity
    return next((place for place in others if place.checkout.identity == identity), None)


def visit(home: HookRun, place: Place, judges_command: bool) -> None:
    """Only for what the agent does there. What the person says belongs to the agent's own."""
    payload = home.payload
    run = HookRun(home.agent, payload, place, home.failing_open, home.time_limit, home)
    run.judges_command = judges_command
    with run, run.time_limit:
        if payload.stage == "before":
            from rulewheel_app.hooks.before_tool_call import before

            before(run)
        elif payload.stage in ("after", "batch"):
            from rulewheel_app.hooks.after_tool_call import after, after_batch

            (after if payload.stage == "after" else after_batch)(run)
        elif payload.stage in _ENDS and not payload.subagent:
            from rulewheel_app.hooks.turn_events import follow_turn

            follow_turn(run, home)
