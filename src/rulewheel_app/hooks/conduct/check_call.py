"""Conduct rules before a call: deny it, ask the person, or advise."""

from __future__ import annotations

from rulewheel_app.hooks.conduct.findings import conduct_findings, told
from rulewheel_app.hooks.conduct.history_file import HistoryFile
from rulewheel_app.hooks.conversation import way_past

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.action import Action
    from rulewheel_app.hooks.hook_run import HookRun


def check_call(run: HookRun, actions: list[Action]) -> None:
    conversation = run.conversation
    allowed = {each.id for each in conversation.objections if each.asks and each.state == "obeyed"}
    found = [f for f in conduct_findings(run, actions) if f.objection.id not in allowed]
    found = [each for each in found if each.objection.consent not in conversation.waived]
    enforced = [each for each in found if each.blocks]
    denied = [each for each in enforced if not each.objection.asks]
    what = "command, so no part of it ran" if run.payload.call.command else "call"
    if denied:
        past = way_past(denied[0].rule["id"])
        run.answer.deny(f"Rulewheel denied this {what}.\n{told(enforced)}\n{past}")
    elif enforced and run.agent.can_ask(run.payload):
        question = f"A rule of this project leaves this to you.\n{told(enforced, cures=False)}"
        run.answer.question = f"{run.answer.question}\n{question}".strip()
    elif enforced:
        run.answer.deny(
            f"Rulewheel denied this {what}. It needs the person's consent.\n{told(enforced)}\n"
            "End your turn with that question. If they answer yes, it will go through."
        )
    if advised := [each for each in found if not each.blocks]:
        run.tell(f"Rulewheel: this goes against a rule. Put it right if you can.\n{told(advised)}")
    for each in found:
        if each.blocks:
            each.objection.state = "stopped" if run.answer.denial else "asked"
        conversation.object_to(each.objection)


def begin_call(run: HookRun, actions: list[Action]) -> None:
    """Some agents report no end of a call that only looks."""
    history, call = HistoryFile(run), run.payload.call
    history.begin(call.id, actions)
    if not (call.changes_any_file or call.changed_paths):
        history.end(call.id, "passed")
