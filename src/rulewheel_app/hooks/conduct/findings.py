"""Running the conduct rules on a call or on the end of a turn, and recording what they find."""

from __future__ import annotations

from rulewheel.checks.conduct.breach import Breach, breaches, is_concerned
from rulewheel.record import Record
from rulewheel_app.hooks.conduct.history_file import HistoryFile
from rulewheel_app.hooks.conversation import Objection
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from rulewheel.actions.action import Action
    from rulewheel_app.hooks.hook_run import HookRun

_MOST_TOLD = 10
_LONGEST_QUOTE = 300


class ConductFinding(Record):
    breach: Breach
    objection: Objection
    rule: Json
    line: str  # the rule, as the agent is told it

    @property
    def blocks(self) -> bool:
        return bool(self.rule["blocks"] and not self.rule["shadow"])


def conduct_findings(run: HookRun, actions: Sequence[Action]) -> list[ConductFinding]:
    """The first of each rule. The caller sets the state of their objections."""
    index, history = run.index, HistoryFile(run)
    found, passed = [], []
    for number, conduct in index.conduct:
        with run.failing_open:
            if not is_concerned(conduct, actions):
                continue
            if (breach := next(breaches(conduct, actions, history), None)) is None:
                passed.append(index.ids[number])
            elif not run.is_resting(index.ids[number]):
                objection = _objection(run, index.ids[number], breach, conduct["asks"])
                rule, line = index.rule(number), index.lines[number]
                found.append(ConductFinding(breach, objection, rule, line))
    if passed and run.conversation.objections:
        from rulewheel_app.hooks.conduct.outcomes import note_obedience

        note_obedience(run, passed, actions, history)
    payload = run.payload
    evaluation = checksum(
        payload.conversation, run.conversation.turn, payload.call.id, payload.call.text
    )
    flagged = {each.rule["id"]: [_flagged(each)] for each in found}
    verdicts: dict[str, list[Json]] = {id_: [] for id_ in passed}
    run.spool.verdicts(evaluation, verdicts | flagged, "agent", payload.conversation)
    return found


def told(findings: Sequence[ConductFinding], cures: bool = True) -> str:
    """Each rule, with what would satisfy it."""
    lines = []
    for each in findings[:_MOST_TOLD]:
        action = each.breach.action
        about = "" if action.verb == "finish" else f" Here: {action.summary[:_LONGEST_QUOTE]}"
        about += f" ({each.breach.path})" * (each.breach.path != action.path)
        lines += [f"- {each.line}{about}", *(f"  {cure}" for cure in each.breach.cures if cures)]
    return "\n".join(lines)


def quoted(action: Action) -> str:
    """As an objection keeps it."""
    return excerpt(action.summary, _LONGEST_QUOTE)


def _objection(run: HookRun, rule_id: str, breach: Breach, asks: bool) -> Objection:
    """Trying the same thing again in one turn is the same finding."""
    conversation, about = run.conversation, quoted(breach.action)
    return Objection(
        id=checksum(rule_id, conversation.id, conversation.turn, "" if breach.lacks else about),
        rule_id=rule_id,
        turn=conversation.turn,
        about=about,
        state="advised",
        needs="; ".join(lack.need["said"] for lack in breach.lacks)[:_LONGEST_QUOTE],
        tree=breach.action.tree,
        asks=asks,
        on_conduct=True,
    )


def _flagged(finding: ConductFinding) -> Json:
    breach = finding.breach
    is_file = breach.action.tree and breach.path[-1:] not in ("", "/") and breach.path.isprintable()
    place = "(finish)" if breach.action.verb == "finish" else "(command)"
    return {
        "id": finding.objection.id,
        "path": excerpt(breach.path, 1024) if is_file else place,
        "line": max(1, breach.line),
        "shadow": finding.rule["shadow"],
        "blocking": finding.blocks,
        "snippet": finding.objection.about,
    }
