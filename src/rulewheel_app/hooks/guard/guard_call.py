"""Leaving a call to the person: they are asked, or where that cannot be, it is denied."""

from __future__ import annotations

import os

from rulewheel_app.hooks.guard.protected_files import ProtectedFiles, names_one

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.hooks.firing import Firing

_QUOTES = str.maketrans("", "", "\"'\\")
# A command with none of these need not be parsed.
_SIGNS = ("/api/v1/", "/proposals/", "/rules/", "/dead-letters/", ":837")
_GLOB_SIGNS = (" .", "/.", "*.y")


def guard(firing: Firing) -> None:
    payload, place, call = firing.payload, firing.place, firing.payload.call
    own, folder = ProtectedFiles(place.home, place.checkout.top), payload.file(call.folder)
    act = None
    if command := firing.answer.command or call.command:
        bare = f"{command.translate(_QUOTES)} {folder.removeprefix(place.checkout.top)}".lower()
        signs = (*_SIGNS, os.path.basename(place.home).lower() + "/", *_GLOB_SIGNS * ("*" in bare))
        if names_one(bare) or any(sign in bare for sign in signs):
            from rulewheel_app.hooks.guard.shell_scripts import ScriptGuard

            act = ScriptGuard(own, folder).decision_in(command)
    elif name := next(filter(None, (own.named_by(p, folder) for p in call.changed_paths)), None):
        act = f"change {name}"
    if act and firing.agent.can_ask(payload):
        firing.answer.question = (
            f"The agent wants to {act}, which bears on the rules that it works under. "
            "Allow it only if you asked for this and have seen what it decides."
        )
    elif act:
        firing.answer.command = ""
        firing.answer.denial = (
            f"Rulewheel: only a person may {act}. Ask them to do it in their own terminal."
        )
