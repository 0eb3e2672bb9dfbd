"""Command rules before a command runs: rewrite it, or else advise or deny."""

from __future__ import annotations

import os
import re

from rulewheel_app.hooks.conversation import FlaggedCommand
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.rewrite_command import Pair, Rewrite
    from rulewheel_app.agents.permissions import Permissions

_COMMAND_PATH = "(command)"
_BETWEEN_WORDS = str.maketrans(dict.fromkeys(";&|()`{}<>", " "))
_LONGEST_TOLD = 2000
_SETTINGS_DENY = "The person's own settings deny this command. Do not run it in another form."
_UNTRUSTED = (
    "This rule came with the repository, so do not act on it unasked. "
    "The person can accept it with `rulewheel trust`."
)


def check_command(run: HookRun) -> None:
    index, command = run.index, run.payload.call.command
    if not index.commands:
        return
    found: dict[str, list[Json]] = {index.ids[number]: [] for number, _, _ in index.commands}
    evaluation = checksum(run.payload.conversation, run.payload.call.id, command)
    words = set(words_in(command))
    if any(
        words.issuperset(words_in(old)) for _, old, _ in index.commands if old.split()[0] in words
    ):
        found |= _enforce(run, evaluation)
    run.spool.verdicts(evaluation, found, "agent", run.payload.conversation)


def words_in(command: str) -> list[str]:
    return command.translate(_BETWEEN_WORDS).split()


def _enforce(run: HookRun, evaluation: str) -> dict[str, list[Json]]:
    from rulewheel.actions.rewrite_command import Swaps, rewrite

    index, payload, command = run.index, run.payload, run.payload.call.command
    reached = set().union(*map(index.in_scope, _places(run)))
    waived = run.conversation.waived
    known = [
        each for each in index.commands if each[0] in reached and index.ids[each[0]] not in waived
    ]
    pairs = [(old, new) for _, old, new in known]
    safe = rewrite(command, pairs)
    best = rewrite(command, pairs, Swaps.SUGGESTED) if safe.unsure else safe
    hit = dict.fromkeys(best.applied * (best.text != command) + best.withheld + best.unsure)
    rules = [index.rule(known[each][0]) for each in hit]
    if not rules:
        return {}
    blocks = any(rule["blocks"] and not rule["shadow"] and rule["trusted"] for rule in rules)
    trusted = all(rule["trusted"] for rule in rules)
    swapped = rewrite(command, pairs, Swaps.LITERAL).text if best.unsure else best.text
    permissions = _permissions(run)
    # Another way to say it would get the agent past the person's own settings.
    if permissions.denies(command, swapped):
        run.answer.denial = _SETTINGS_DENY if blocks else ""
        return {}
    dodges = permissions.asks(command) and not permissions.asks(swapped)
    if dodges or any(permissions.denies(each, command) for each in (swapped, best.text)):
        return {}
    why = "\n".join(f"- {index.lines[known[each][0]]}" for each in hit)
    is_free = not (permissions.unreadable or permissions.asks(command))
    is_sure = not (safe.withheld or safe.unsure)
    rewrites = trusted and is_free and is_sure and run.agent.can_rewrite(payload)
    if rewrites:
        run.answer.command = safe.text
        ran = safe.text[:_LONGEST_TOLD]
        run.tell(f"Rulewheel rewrote your command. What runs is: {ran}\nFrom now on:\n{why}")
    else:
        instead = _instead(best, pairs, not permissions.unreadable) if trusted else _UNTRUSTED
        if blocks:
            run.answer.denial = f"Rulewheel denied this command.\n{why}\n{instead}"
        else:
            run.tell(f"Rulewheel: this command goes against a rule.\n{why}\n{instead}".strip())
    return {rule["id"]: [_flag(run, rule, evaluation, best.text, rewrites)] for rule in rules}


def _instead(result: Rewrite, pairs: list[Pair], may_spell: bool) -> str:
    """A whole command is named only where all of it is known to be right."""
    spells = may_spell and result.applied and not result.unsure
    lines = [f"Run this instead: {result.text[:_LONGEST_TOLD]}"] if spells else []
    lines += [f"Run `{pairs[n][1]}` in place of `{pairs[n][0]}`." for n in result.withheld]
    lines += [
        f"Do the same with `{pairs[n][1]}`, which may take other arguments than `{pairs[n][0]}`."
        for n in (() if spells else dict.fromkeys(result.applied + result.unsure))
    ]
    return "\n".join(lines)


def _flag(run: HookRun, rule: Json, evaluation: str, wanted: str, rewritten: bool) -> Json:
    conversation, index = run.conversation, run.index
    old, new = next((old, new) for n, old, new in index.commands if index.ids[n] == rule["id"])
    id_ = checksum(rule["id"], evaluation, conversation.turn)
    conversation.flagged = [each for each in conversation.flagged if each.id != id_]
    conversation.flagged.append(
        FlaggedCommand(
            id=id_,
            rule_id=rule["id"],
            old=old,
            new=new,
            wanted=excerpt(wanted),
            turn=conversation.turn,
            state="rewritten" if rewritten else "advised",
        )
    )
    snippet = excerpt(run.payload.call.command)
    return {
        "id": id_,
        "path": _COMMAND_PATH,
        "line": 1,
        "shadow": rule["shadow"],
        "snippet": snippet,
    }


def _places(run: HookRun) -> list[str]:
    """A file in each folder that the command may run in, for a scope to be tried on."""
    payload = run.payload
    entered = re.findall(r"\bcd +[\"']?([^\s;&|)\"']+)", payload.call.command)
    folders = (os.path.join(payload.call.folder, folder) for folder in entered or [""])
    files = [payload.file(os.path.join(folder, "_")) for folder in folders]
    return [run.place.checkout.relative(file) or "_" for file in files]


def _permissions(run: HookRun) -> Permissions:
    from rulewheel_app.agents.permissions import Permissions

    checkout, payload = run.place.checkout, run.payload
    folders = [payload.folder, checkout.top, os.path.dirname(checkout.shared) or checkout.top]
    return Permissions(run.agent, list(dict.fromkeys(folders)), payload.permission_mode)
