"""Conduct rules at the end of a turn. A hold never loops, and never traps."""

from __future__ import annotations

import re

from rulewheel.actions.action import Action
from rulewheel.text.fixed_pattern import fixed
from rulewheel_app.hooks.conduct.findings import conduct_findings, told
from rulewheel_app.hooks.excerpts import redacted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.hooks.hook_run import HookRun

_MOST_HOLDS = 2
_CHOICE = r"\s*(?:[-*•]|\(?\w[.)]|\*\*)"
_QUESTION = r"[?？؟][\s*_)\"'`]"


def hold_turn(run: HookRun) -> None:
    conversation = run.conversation
    if conversation.asked or stops_to_ask(run.agent.reply_of(run.payload)):
        return
    found = conduct_findings(run, [Action("finish")])
    enforced = [each for each in found if each.blocks]
    for each in found:
        each.objection.state = "stopped" if each.blocks else "advised"
        conversation.object_to(each.objection)
    if enforced and conversation.holds < _MOST_HOLDS:
        from rulewheel.language.typed_text import HELD

        conversation.holds += 1
        conversation.save(run.place, run.now)  # first: a hold that is not counted could loop
        run.answer.hold = (
            f"{HELD}\n{told(found)}\n"
            "Then give your answer again. If it cannot be done, say why and stop."
        )
    elif enforced:
        run.answer.notify(
            f"Rulewheel let the agent finish, though a rule is not met.\n{told(enforced)}"
        )
    elif found:
        run.answer.notify(
            f"Rulewheel: this turn ends against a rule that only advises.\n{told(found)}"
        )
        advice = f"Rulewheel: your last turn ended against a rule.\n{told(found)}"
        conversation.untold_rules = [*conversation.untold_rules[-4:], redacted(advice)]


def stops_to_ask(reply: str) -> bool:
    """It ends on a question, or on the choices after one. In doubt, it is let go."""
    paragraphs = re.split(r"\n\s*\n", reply.strip()[-4000:])
    while len(paragraphs) > 1 and fixed(_CHOICE).match(paragraphs[-1]):
        paragraphs[-2:] = ["\n".join(paragraphs[-2:])]
    return fixed(_QUESTION).search(re.sub(r"`[^`]*`", "", paragraphs[-1]) + " ") is not None
