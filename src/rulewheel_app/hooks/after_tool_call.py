"""After a tool call: what the agent did, and how it went, is remembered."""

from __future__ import annotations

from rulewheel_app.hooks.edits.agents_commits import note_commits
from rulewheel_app.hooks.excerpts import excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.agents.hook_messages import ToolCall
    from rulewheel_app.hooks.firing import Firing

_LONGEST_ACTION = 500
_LONGEST_NAME = 200


def after(firing: Firing) -> None:
    payload, call, conversation = firing.payload, firing.payload.call, firing.conversation
    if firing.agent.can_tell(payload):
        firing.answer.context += conversation.untold + conversation.untold_rules
        conversation.untold, conversation.untold_rules = [], []
    running = firing.snapshots.finish(payload.conversation, call.id)
    conversation.ended_calls.append(call.id)
    failed = firing.agent.has_failed(payload)
    if call.command or call.writes:
        conversation.last_call_failed = bool(failed) and not call.interrupted
    if failed and not call.interrupted:
        words = " ".join(_target(firing, call).split())[:_LONGEST_NAME].strip()
        known = {"call": words} if words and words.isprintable() else {}
        key = f"{call.id} {firing.now}"
        firing.report("rulewheel.tool.failed", {"tool": call.tool[:_LONGEST_NAME]} | known, key)
    if running and running.heads:
        with firing.failing_open:
            note_commits(firing.place, running)
    if call.command:
        from rulewheel_app.hooks.commands.background import is_in_background, may_change_sources

        _note_action(firing, call)
        if is_in_background(call):
            if may_change_sources(call.command):
                firing.snapshots.begin_background(payload.conversation, call.id)
        elif conversation.flagged and failed is False:
            from rulewheel_app.hooks.commands.rewrite_outcomes import command_succeeded

            command_succeeded(firing)
    if call.changes_any_file:
        firing.snapshots.look(agents=None)
    elif call.writes and not failed:
        _note_action(firing, call)
        conversation.wrote = True
        was = (running and running.files) or {}
        for write, source in firing.writes(call):
            # What was looked at before the call may be looked at after it.
            if source.file in was or source.may_be_read:
                conversation.paths.append(source.path)
                firing.snapshots.remember(
                    source, write, payload.conversation, was.get(source.file, "")
                )


def after_batch(firing: Firing) -> None:
    """This comes after all other hooks, formatters among them, and for a rejection."""
    changed: set[str] | None = set()
    for call in firing.payload.batch:
        firing.snapshots.finish(firing.payload.conversation, call.id)
        # The response of a call that ran is its output, whatever that claims to be.
        notice = call.response if isinstance(call.response, str) else ""
        never_ran = call.id not in firing.conversation.ended_calls
        if never_ran and notice.startswith(firing.agent.rejections):
            from rulewheel_app.hooks.capture_prompt import hear

            _note_action(firing, call)
            hear(firing, notice)
        elif never_ran and notice.startswith(firing.agent.refusals):
            continue
        elif call.changes_any_file:
            changed = None
        elif call.writes and changed is not None:
            changed.add(firing.payload.file(call.path))
    firing.snapshots.look(changed)


def _note_action(firing: Firing, call: ToolCall) -> None:
    """For the correction that may follow."""
    conversation, target = firing.conversation, _target(firing, call)
    if call.command:
        conversation.last_command = target
        conversation.last_action = f"Ran: {target[:_LONGEST_ACTION]}"
    else:
        conversation.last_action = f"Edited {target}" if call.writes else f"Used {call.tool}"
    conversation.last_reply = ""


def _target(firing: Firing, call: ToolCall) -> str:
    if call.command:
        return excerpt(call.command)
    paths = [write.path for write, _ in firing.writes(call)] if call.patch else [call.path]
    files = map(firing.payload.file, filter(None, paths))
    return excerpt(", ".join(firing.place.checkout.relative(file) or file for file in files))
