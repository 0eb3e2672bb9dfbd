"""Command rules before a command runs: rewrite it, or else advise or deny."""

from __future__ import annotations

import os
import re

from rulewheel_app.hooks.answers import can_rewrite
from rulewheel_app.hooks.conversation import FlaggedCommand
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.hooks.storage import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.hooks.firing import Firing
    from rulewheel_app.hooks.storage import Json

_COMMAND_PATH = "(command)"
_BETWEEN_WORDS = str.maketrans(dict.fromkeys(";&|()`{}<>", " "))
_LONGEST_TOLD = 2000


def check_command(firing: Firing) -> None:
    index, command = firing.index, firing.payload.call.command
    if not index.commands:
        return
    found: dict[str, list[Json]] = {index.ids[number]: [] for number, _, _ in index.commands}
    evaluation = checksum(firing.payload.conversation, firing.payload.call.id, command)
    words = set(words_in(command))
    if any(
        words.issuperset(words_in(old)) for _, old, _ in index.commands if old.split()[0] in words
    ):
        found |= _enforce(firing, evaluation)
    firing.spool.verdicts(evaluation, found, "agent", firing.payload.conversation)


def words_in(command: str) -> list[str]:
    return command.translate(_BETWEEN_WORDS).split()


def _enforce(firing: Firing, evaluation: str) -> dict[str, list[Json]]:
    from rulewheel.rewriting.rewrite import rewrite

    index, payload = firing.index, firing.payload
    reached = set().union(*map(index.in_scope, _places(firing)))
    waived = firing.conversation.waived
    pairs = [
        each for each in index.commands if each[0] in reached and index.ids[each[0]] not in waived
    ]
    result = rewrite(payload.call.command, [(old, new) for _, old, new in pairs])
    hit = result.applied * (result.text != payload.call.command) + result.withheld
    rules = [index.rule(pairs[each][0]) for each in hit]
    if not rules:
        return {}
    rewrites = not result.withheld and can_rewrite(payload) and not _is_restricted(firing)
    why = "\n".join(f"- {index.lines[pairs[each][0]]}" for each in hit)
    instead = "\n".join(
        [f"Run this instead: {result.text[:_LONGEST_TOLD]}"] * bool(result.applied)
        + [f"Run `{pairs[each][2]}` in place of `{pairs[each][1]}`." for each in result.withheld]
    )
    if rewrites:
        firing.answer.command = result.text
        ran = result.text[:_LONGEST_TOLD]
        firing.tell(f"Rulewheel rewrote your command. What runs is: {ran}\nFrom now on:\n{why}")
    elif not any(rule["blocks"] and not rule["shadow"] for rule in rules):
        firing.tell(f"Rulewheel: this command goes against a rule.\n{why}\n{instead}")
    else:
        firing.answer.denial = f"Rulewheel denied this command.\n{why}\n{instead}"
    return {rule["id"]: [_flag(firing, rule, evaluation, result.text, rewrites)] for rule in rules}


def _flag(firing: Firing, rule: Json, evaluation: str, wanted: str, rewritten: bool) -> Json:
    conversation, check = firing.conversation, rule["check"]
    id_ = checksum(rule["id"], evaluation, conversation.turn)
    conversation.flagged = [each for each in conversation.flagged if each.id != id_]
    conversation.flagged.append(
        FlaggedCommand(
            id=id_,
            rule_id=rule["id"],
            old=check["command"],
            new=check["rewrite"],
            wanted=excerpt(wanted),
            turn=conversation.turn,
            state="rewritten" if rewritten else "advised",
        )
    )
    snippet = excerpt(firing.payload.call.command)
    return {
        "id": id_,
        "path": _COMMAND_PATH,
        "line": 1,
        "shadow": rule["shadow"],
        "snippet": snippet,
    }


def _places(firing: Firing) -> list[str]:
    """A file in each folder that the command may run in, for a scope to be tried on."""
    payload = firing.payload
    entered = re.findall(r"\bcd +[\"']?([^\s;&|)\"']+)", payload.call.command)
    folders = (os.path.join(payload.call.folder, folder) for folder in entered or [""])
    files = [payload.file(os.path.join(folder, "_")) for folder in folders]
    return [firing.place.checkout.relative(file) or "_" for file in files]


def _is_restricted(firing: Firing) -> bool:
    from rulewheel_app.hooks.commands.permissions import is_restricted

    checkout, payload = firing.place.checkout, firing.payload
    folders = [payload.folder, checkout.top, os.path.dirname(checkout.shared) or checkout.top]
    return is_restricted(payload.agent, payload.call.command, list(dict.fromkeys(folders)))
