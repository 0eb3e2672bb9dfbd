"""Telling the agent the rules that apply, each once, within a budget."""

from __future__ import annotations

from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.private_files import read_json, write_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


# A context may be told this many budgets in all. One file's rules get half of one.
_BUDGETS_PER_CONTEXT = 3
_ROOM_FOR_THE_REST = 90
_SHORTEST_LINE = 30
_CONFLICTS_SHOWN = 3


def deliver_at_start(run: HookRun) -> None:
    if run.payload.lost_context:
        forget_delivered(run)
    # A resumed one still has them.
    if run.agent.can_tell(run.payload) and not run.conversation.spent.get(run.payload.subagent):
        _deliver_general(run)


def forget_delivered(run: HookRun) -> None:
    """The context is cleared or compacted."""
    conversation, reader = run.conversation, run.payload.subagent
    conversation.delivered.pop(reader, None)
    conversation.spent.pop(reader, None)
    conversation.lacks_general |= not reader


def deliver_lacking(run: HookRun) -> None:
    """The general rules, to one that lost them, or that has come to another root of a workspace."""
    conversation, payload = run.conversation, run.payload
    is_new_here = payload.in_a_workspace and not conversation.rules_version
    if (conversation.lacks_general or is_new_here) and run.agent.can_tell(payload):
        _deliver_general(run)


def _deliver_general(run: HookRun) -> None:
    heading = "This project's maintainers approved these rules (Rulewheel). Follow them."
    _deliver(run, heading, run.index.everywhere, run.preferences.context_budget)
    if not run.payload.subagent:
        run.conversation.lacks_general = False
        _note_general(run)
    _mention_conflicts(run)


def deliver_news(run: HookRun) -> None:
    """The general rules that have come into force since the conversation started."""
    conversation = run.conversation
    if conversation.rules_version not in ("", run.rule_files.version):
        known, index = set(conversation.general.split("\n")), run.index
        numbers = [number for number in index.everywhere if index.ids[number] not in known]
        heading = "This project has new rules (Rulewheel). Follow them from now on."
        _deliver(run, heading, numbers, run.preferences.context_budget // 2)
        _note_general(run)
        _mention_conflicts(run)


def deliver_for(run: HookRun, path: str) -> None:
    if numbers := run.index.about(path):
        heading = f"This project's rules for {' '.join(path.split())} (Rulewheel):"
        _deliver(run, heading, numbers, run.preferences.context_budget // 2)


def _mention_conflicts(run: HookRun) -> None:
    """To the person, once in each repository."""
    if conflicts := run.index.conflicts:
        told = read_json(file := run.place.file("conflicts.json")).get("told", ())
        if new := [one for one in conflicts if one not in told]:
            said = " ".join(" ".join(new[:_CONFLICTS_SHOWN]).split())
            run.answer.notify(f"Rulewheel: {said} `rulewheel rules list` shows all conflicts.")
            write_json(file, {"told": conflicts})


def _note_general(run: HookRun) -> None:
    conversation, index = run.conversation, run.index
    conversation.rules_version = index.version
    conversation.general = "\n".join(index.ids[number] for number in index.everywhere)


def _deliver(run: HookRun, heading: str, numbers: Iterable[int], budget: int) -> None:
    conversation, reader, index = run.conversation, run.payload.subagent, run.index
    spent = conversation.spent.get(reader, 0)
    left = _BUDGETS_PER_CONTEXT * run.preferences.context_budget - spent
    room = min(budget, left) - len(heading) - _ROOM_FOR_THE_REST
    known = set(conversation.delivered.get(reader, ()))
    new = [number for number in numbers if index.ids[number] not in known]
    lines, ids = [heading], []
    for number in new:
        if room < _SHORTEST_LINE:
            break
        if len(line := f"- {index.lines[number]}") < room:
            lines.append(line)
            ids.append(index.ids[number])
            room -= len(line) + 1
    if not ids:
        return
    if len(ids) < len(new):
        lines.append(
            f"{len(new) - len(ids):,} more apply. `rulewheel rules search WORDS` finds them."
        )
    run.tell(text := "\n".join(lines), rules=True)
    conversation.delivered.setdefault(reader, []).extend(ids)
    conversation.spent[reader] = spent + len(text)
    run.report("rulewheel.rules.delivered", {"rule_ids": ids})
