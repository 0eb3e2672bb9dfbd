"""What the person types. Only what is worth a reader's time is kept."""

from rulewheel.language.detector.score import Detection, detect
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.spool import CORRECTION

_LONGEST_OVERRIDE = 200
_NUDGE = "Rulewheel noted that preference. `rulewheel review` can make it a rule."


def hear(run: HookRun, prompt: str) -> bool | None:
    """Whether it is a correction. None if no person typed it."""
    conversation = run.conversation
    detection = detect(
        prompt,
        after_edit=conversation.wrote,
        streak=conversation.streak,
        weights=run.preferences.signal_weights,
        last_command=conversation.last_command or None,
    )
    if not detection.text:
        return None
    text, corrects = detection.text, detection.correction
    keeps = detection.worth_reading
    if conversation.objections or "rule " in text.lower():
        from rulewheel_app.hooks.conduct.outcomes import person_spoke
        from rulewheel_app.hooks.overrides import lets_past

        # One exception is no lesson, and must not be proposed as the opposite rule.
        if lets_past(run, text) and len(text) <= _LONGEST_OVERRIDE:
            corrects = keeps = False
        person_spoke(run, text, corrects)
    conversation.streak = conversation.streak + 1 if corrects else 0
    if keeps and not run.agent.is_scripted():
        _capture(run, detection)
    if conversation.flagged or (corrects and run.index.commands):
        from rulewheel_app.hooks.commands.rewrite_outcomes import person_said

        person_said(run, text, corrects)
    return corrects


def _capture(run: HookRun, detection: Detection) -> None:
    from rulewheel.language.detector.prompt_event import correction_data, prompt_id

    conversation, payload = run.conversation, run.payload
    data = correction_data(
        detection,
        reacted_to=f"{conversation.last_action}\n{conversation.last_reply}",
        last_command=conversation.last_command,
        conversation=payload.conversation,
        repo=run.place.checkout.repo,
        author=None,  # the drain knows who it is
    )
    id_ = prompt_id(payload.conversation, payload.turn, detection.text)
    run.spool.add(CORRECTION, data, id=id_, source="rulewheel/prompt")
    if detection.standing and not conversation.nudged:
        conversation.nudged = True
        run.answer.notify(_NUDGE)
