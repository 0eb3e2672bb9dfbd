"""Command rules before a command runs: rewrite it, or else advise or deny."""

from __future__ import annotations

import os
import re

from rulewheel_app.hooks.conversation import FlaggedCommand, Objection
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.action import Action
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
    is_plain = any(
        words.issuperset(words_in(old)) for _, old, _ in index.commands if old.split()[0] in words
    )
    if is_plain or _in_other_forms(run):
        found |= _enforce(run, evaluation)
    run.spool.verdicts(evaluation, found, "agent", run.payload.conversation)


def words_in(command: str) -> list[str]:
    return command.translate(_BETWEEN_WORDS).split()


def _in_other_forms(run: HookRun) -> list[tuple[Action, int]]:
    """Each command that is a rule's old side, however it is spelled, with that rule's number."""
    command = run.payload.call.command
    named = {
        n: f for n, f in run.index.forms.items() if f[0]["program"].rpartition("/")[2] in command
    }
    if not named:
        return []
    from rulewheel.actions.other_forms import is_other_form

    return [(each, n) for each in run.actions for n in named if is_other_form(named[n], each)]


def _beyond_rewriting(run: HookRun, known: list[tuple[int, str, str]]) -> list[int]:
    """The pairs that match where no pair's own words stand, or within `sh -c`."""
    from rulewheel.actions.command_match import places_of, words_of
    from rulewheel.actions.rewrite_command import Swaps, rewrite
    from rulewheel.syntax.shell import parse_script
    from rulewheel.syntax.shell_values import value_of

    pairs, places = (
        [(old, new) for _, old, new in known],
        {n: at for at, (n, *_) in enumerate(known)},
    )
    seen = {
        tuple(value_of(word.text) for word in words[:2])
        for words in parse_script(run.payload.call.command).commands
        if any(places_of(words, words_of(old)) for old, _ in pairs)
    }
    found = []
    for action, number in _in_other_forms(run):
        if number in places and tuple(action.words[:2]) not in seen:
            # A longer pair may except it, and a newer one overrule it.
            plain = rewrite(" ".join(action.words), pairs, Swaps.LITERAL)
            is_plain = list(action.words[: len(old := words_of(pairs[places[number]][0]))]) == list(
                old
            )
            if not is_plain or places[number] in (*plain.applied, *plain.withheld):
                found.append(places[number])
    return found


def _is_forbidden(run: HookRun, command: str) -> bool:
    """Whether a conduct rule forbids it, and not what the agent asked for."""
    if not (forbids := [own for _, own in run.index.conduct if not (own["needs"] or own["asks"])]):
        return False
    from rulewheel.checks.conduct.breach import breaches
    from rulewheel.checks.conduct.history import History

    history, sides = History(run.worktrees), (run.actions, run.actions_of_command(command))
    found = ([any(breaches(own, actions, history)) for actions in sides] for own in forbids)
    return [False, True] in found


def _enforce(run: HookRun, evaluation: str) -> dict[str, list[Json]]:
    from rulewheel.actions.rewrite_command import Swaps, rewrite

    index, payload, command = run.index, run.payload, run.payload.call.command
    reached = set().union(*map(index.in_scope, _places(run)))
    known = [each for each in index.commands if each[0] in reached]
    while True:
        pairs = [(old, new) for _, old, new in known]
        safe = rewrite(command, pairs)
        best = rewrite(command, pairs, Swaps.SUGGESTED) if safe.unsure else safe
        if others := _beyond_rewriting(run, known):
            safe.unsure = best.unsure = tuple(dict.fromkeys((*best.unsure, *others)))
        hit = dict.fromkeys(best.applied * (best.text != command) + best.withheld + best.unsure)
        if not (resting := [known[n] for n in hit if run.is_resting(index.ids[known[n][0]])]):
            break
        known = [each for each in known if each not in resting]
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
    if (
        dodges
        or _is_forbidden(run, swapped)
        or any(permissions.denies(each, command) for each in (swapped, best.text))
    ):
        return {}
    why = "\n".join(f"- {index.lines[known[each][0]]}" for each in hit)
    is_free = not (permissions.unreadable or permissions.asks(command))
    is_sure = not (safe.withheld or safe.unsure)
    # The agent's own project has judged the command by now, and would not see a rewrite.
    rewrites = trusted and is_free and is_sure and not run.home and run.agent.can_rewrite(payload)
    if rewrites:
        run.answer.command = safe.text
        ran = safe.text[:_LONGEST_TOLD]
        run.tell(f"Rulewheel rewrote your command. What runs is: {ran}\nFrom now on:\n{why}")
    else:
        instead = _instead(best, pairs, not permissions.unreadable) if trusted else _UNTRUSTED
        if blocks:
            run.answer.deny(f"Rulewheel denied this command.\n{why}\n{instead}")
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
    conversation.object_to(Objection(id_, rule["id"], conversation.turn, old, "advised", new))
    snippet = excerpt(run.payload.call.command)
    return {
        "id": id_,
        "path": _COMMAND_PATH,
        "line": 1,
        "shadow": rule["shadow"],
        "blocking": bool(run.answer.denial and rule["blocks"] and not rule["shadow"]),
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

    checkout, payload = (run.home or run).place.checkout, run.payload
    folders = [payload.folder, checkout.top, os.path.dirname(checkout.shared) or checkout.top]
    return Permissions(run.agent, list(dict.fromkeys(folders)), payload.permission_mode)
