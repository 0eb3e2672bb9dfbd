"""What became of a conduct finding. Obedience proves nothing, until a person has kept it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from rulewheel.actions.action import Action
    from rulewheel.checks.conduct.history import History
    from rulewheel_app.hooks.conversation import Objection
    from rulewheel_app.hooks.hook_run import HookRun


def note_obedience(
    run: HookRun, rule_ids: Collection[str], actions: Sequence[Action], history: History
) -> None:
    """Of rules that let these actions pass: their needs are met, or the action has been mended."""
    from rulewheel.checks.conduct.breach import is_satisfied

    index, starts = run.index, [action.summary.split()[:2] for action in actions]
    conducts = {index.ids[number]: conduct for number, conduct in index.conduct}
    for each in _open(run, "advised", "stopped"):
        if each.rule_id not in rule_ids or each.rule_id not in conducts or each.asks:
            continue
        if each.needs:
            is_obeyed = is_satisfied(
                conducts[each.rule_id], each.tree or history.surroundings.top, history
            )
        else:
            is_obeyed = each.about.split()[:2] in starts
        if is_obeyed:
            _obeyed(run, each)


def turn_ended(run: HookRun) -> None:
    from rulewheel_app.hooks.conduct.history_file import HistoryFile

    waiting = {each.rule_id for each in _open(run, "advised", "stopped") if each.needs}
    note_obedience(run, waiting, (), HistoryFile(run))


def call_ran(run: HookRun) -> None:
    """So the person, who was asked, has allowed it. They are not asked again in this turn."""
    from rulewheel_app.hooks.conduct.findings import quoted

    ran = set(map(quoted, run.actions))
    for each in _open(run, "asked"):
        if each.about in ran:
            _obeyed(run, each)


def person_spoke(run: HookRun, text: str, corrects: bool) -> None:
    """To go on is to keep what the rule made of the turn. To object to what it let by is too."""
    from rulewheel.language.overrides import mentions

    for each in _open(run, "advised", "asked", "stopped", "obeyed"):
        is_about_it = corrects and mentions(text, f"{each.about} {each.needs}")
        was_heeded = each.state in ("asked", "obeyed") or (
            each.state == "stopped" and not each.needs
        )
        if was_heeded and not corrects:
            run.spool.observed(each.rule_id, each.id, "kept")
        elif is_about_it and each.state == "advised":
            run.spool.observed(each.rule_id, each.id, "fixed")
        elif not was_heeded and each.turn == run.conversation.turn:
            continue  # the agent may yet obey in the next turn
        each.state = "heard"


def _open(run: HookRun, *states: str) -> list[Objection]:
    return [
        each for each in run.conversation.objections if each.on_conduct and each.state in states
    ]


def _obeyed(run: HookRun, objection: Objection) -> None:
    objection.state = "obeyed"
    run.spool.observed(objection.rule_id, objection.id, "obeyed")
