"""Leaving a call to the person: they are asked, or where that cannot be, it is denied."""

import os

from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.project_homes import usual_home

_QUOTES = str.maketrans("", "", "\"'\\")
# A command with none of these need not be parsed.
_SIGNS = (
    "/api/v1/",
    "/proposals/",
    "/rules/",
    "/dead-letters/",
    "/feedback/",
    ":837",
    "revert",
    "cherry-pick",
)
_GLOB_SIGNS = (" .", "/.", "*.y")
_UNREAD = "run a command that is too long for Rulewheel to read"


def guard(run: HookRun, has_time: bool = True) -> None:
    payload, place, call = run.payload, run.place, run.payload.call
    if run.home or not (call.command or call.changed_paths):
        return
    from rulewheel_app.hooks.guard.protected_files import ProtectedFiles, names_one

    home = usual_home(place.home)  # the personal rules lie there
    own, folder = ProtectedFiles(home, place.checkout.top), payload.file(call.folder)
    act = None
    if command := run.answer.command or call.command:
        bare = f"{command.translate(_QUOTES)} {folder.removeprefix(place.checkout.top)}".lower()
        signs = (*_SIGNS, os.path.basename(home).lower() + "/", *_GLOB_SIGNS * ("*" in bare))
        if names_one(bare) or any(sign in bare for sign in signs):
            from rulewheel_app.hooks.guard.shell_scripts import ScriptGuard

            act = ScriptGuard(own, folder).decision_in(command) if has_time else _UNREAD
    elif name := next(filter(None, (own.named_by(p, folder) for p in call.changed_paths)), None):
        act = f"change {name}"
    if act and run.agent.can_ask(payload):
        run.answer.question = (
            f"The agent wants to {act}, which bears on the rules that it works under. "
            "Allow it only if you asked for this and have seen what it decides."
        )
    elif act:
        run.answer.deny(
            f"Rulewheel: only a person may {act}. Ask them to do it in their own terminal."
        )
