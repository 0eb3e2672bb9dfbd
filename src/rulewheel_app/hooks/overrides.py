"""A person's way past a rule, of any kind. Each override counts against the rule."""

from __future__ import annotations

from rulewheel_app.local.private_files import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from rulewheel_app.hooks.conversation import Objection
    from rulewheel_app.hooks.hook_run import HookRun
    from rulewheel_app.local.spool import Spool

_SAID = "The person said so in the conversation."


def lets_past(run: HookRun, text: str) -> bool:
    """Whether the prompt lifts a rule for the turn that it starts."""
    from rulewheel.language.overrides import agrees, overrides, rules_named

    conversation = run.conversation
    # They may first have asked what happened.
    recent = [each for each in conversation.objections if each.turn >= conversation.turn - 1]
    last = max((each.turn for each in recent), default=0)
    standing = [each for each in recent if each.turn == last and each.state != "obeyed"]
    lifted = {each.rule_id for each in standing if overrides(text, each.about, each.needs)}
    for name in rules_named(text):
        if len(ids := [id_ for id_ in run.index.ids if id_.startswith(name)]) == 1:
            lifted.update(ids)
    asking = [each for each in standing if each.asks and each.state == "stopped"]
    # To answer a rule's own question is not to overrule it.
    answered = [each for each in asking if agrees(text) or each.rule_id in lifted]
    conversation.waived += [each.consent for each in answered]
    for rule_id in sorted(lifted.difference(each.rule_id for each in answered)):
        record_override(run.spool, rule_id, recent, _SAID, conversation.id)
        conversation.objections = [o for o in conversation.objections if o.rule_id != rule_id]
        conversation.flagged = [
            f for f in conversation.flagged if f.rule_id != rule_id or f.turn < last
        ]
    conversation.waived += sorted(lifted)
    if lifted:
        names = ", ".join(id_[:8] for id_ in sorted(lifted))
        run.answer.notify(f"Rulewheel: rule {names} rests for this turn.")
        run.tell(f"Rulewheel: the person has lifted rule {names} for this turn.")
    return bool(lifted)


def record_override(
    spool: Spool,
    rule_id: str,
    objections: Sequence[Objection],
    reason: str,
    conversation: str | None = None,
) -> None:
    """On the rule's last finding. Where it has none, the override is a finding of its own."""
    id_ = next((each.id for each in reversed(objections) if each.rule_id == rule_id), None)
    if id_ is None:
        id_ = checksum(rule_id, "override", spool.now)
        finding = {"id": id_, "path": "(override)", "line": 1, "shadow": False, "blocking": False}
        spool.verdicts(id_, {rule_id: [finding]}, "nobody", conversation)
    spool.observed(rule_id, id_, "overridden", reason)
