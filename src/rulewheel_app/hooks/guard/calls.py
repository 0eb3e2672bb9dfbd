"""Leaving a call to the person: they are asked, or where that cannot be, it is denied."""

from __future__ import annotations

import os

from rulewheel_app.hooks.answers import can_ask
from rulewheel_app.hooks.guard.own_files import SIGNS, OwnFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from rulewheel_app.hooks.firing import Firing
    from rulewheel_app.hooks.payloads import ToolCall

_QUOTES = str.maketrans("", "", "\"'\\")
# A command with none of these need not be parsed.
_SIGNS = (*SIGNS, "/api/v1/", "/proposals/", "/rules/", "/dead-letters/", ":837")
_GLOB_SIGNS = (" .", "/.", "*.y")
_PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_PATH_FIELDS = ("path", "file_path", "source", "destination")
_READING = ("read", "get", "list", "search", "find", "view", "rulewheel")


def guard(firing: Firing) -> None:
    payload, place, call = firing.payload, firing.place, firing.payload.call
    own, folder = OwnFiles(place.home, place.checkout.top), payload.file(call.folder)
    act = None
    if command := firing.answer.command or call.command:
        bare = f"{command.translate(_QUOTES)} {folder.removeprefix(place.checkout.top)}".lower()
        signs = (*_SIGNS, os.path.basename(place.home).lower() + "/", *_GLOB_SIGNS * ("*" in bare))
        if any(sign in bare for sign in signs):
            from rulewheel_app.hooks.guard.scripts import ScriptGuard

            act = ScriptGuard(own, folder).decision_in(command)
    elif name := next(filter(None, (own.named_by(p, folder) for p in _paths_of(call))), None):
        act = f"change {name}"
    if act and can_ask(payload):
        firing.answer.question = (
            f"The agent wants to {act}, which bears on the rules that it works under. "
            "Allow it only if you asked for this and have seen what it decides."
        )
    elif act:
        firing.answer.command = ""
        firing.answer.denial = (
            f"Rulewheel: only a person may {act}. Ask them to do it in their own terminal."
        )


def _paths_of(call: ToolCall) -> Iterator[str]:
    if call.patch:
        headings = (line for line in call.patch.split("\n") if line.startswith(_PATCH_HEADINGS))
        yield from (line.partition(": ")[2].strip() for line in headings)
    elif call.writes:
        yield call.path
    elif call.tool == "Delete" or (
        call.changes_any_file and not any(word in call.tool.lower() for word in _READING)
    ):
        yield from (path for name in _PATH_FIELDS if isinstance(path := call.input.get(name), str))
