"""After a tool call: what the agent did, and how it went, is remembered."""

from __future__ import annotations

from rulewheel_app.agents.hook_messages import ToolCall
from rulewheel_app.hooks.edits.agents_commits import note_commits
from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.rules.delivery import deliver_lacking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.action import Result

_LONGEST_ACTION = 500
_LONGEST_NAME = 200


def after(run: HookRun) -> None:
    payload, call, conversation = run.payload, run.payload.call, run.conversation
    deliver_lacking(run)
    if run.agent.can_tell(payload):
        run.answer.context += conversation.untold + conversation.untold_rules
        conversation.untold, conversation.untold_rules = [], []
    running = run.snapshots.finish(payload.conversation, call.id)
    conversation.ended_calls.append(call.id)
    if payload.refused:
        conversation.under_way.pop(call.id, None)
        return
    if call.tool in run.agent.waiters:
        from rulewheel_app.hooks.turn_events import note_ended_work

        note_ended_work(run, call.output)
        return
    failed = run.agent.has_failed(payload)
    if call.command or call.writes:
        conversation.last_call_failed = bool(failed) and not call.interrupted
    if failed and not (call.interrupted or run.home):
        words = " ".join(_target(run, call).split())[:_LONGEST_NAME].strip()
        known = {"call": words} if words and words.isprintable() else {}
        key = f"{call.id} {run.now}"
        run.report("rulewheel.tool.failed", {"tool": call.tool[:_LONGEST_NAME]} | known, key)
    with run.failing_open:
        _add_to_history(run, failed, was_begun=running is not None)
    if running and running.heads:
        with run.failing_open:
            note_commits(run.place, running)
    if call.command:
        from rulewheel_app.hooks.commands.background import is_in_background, may_change_sources

        _note_action(run, call)
        if is_in_background(call):
            if may_change_sources(call.command):
                run.snapshots.begin_background(payload.conversation, call.id)
        elif conversation.flagged and failed is False:
            from rulewheel_app.hooks.commands.rewrite_outcomes import command_succeeded

            command_succeeded(run)
    if call.changes_any_file:
        run.snapshots.look(agents=None)
    elif call.writes and not failed:
        _note_action(run, call)
        conversation.wrote = True
        was = (running and running.files) or {}
        for write, source in run.writes(call):
            # What was looked at before the call may be looked at after it.
            if source.file in was or source.may_be_read:
                conversation.paths.append(source.path)
                run.snapshots.remember(
                    source, write, payload.conversation, was.get(source.file, "")
                )


def after_batch(run: HookRun) -> None:
    """This comes after all other hooks, formatters among them, and for a rejection."""
    changed: set[str] | None = set()
    for call in run.payload.batch:
        run.snapshots.finish(run.payload.conversation, call.id)
        # The response of a call that ran is its output, whatever that claims to be.
        notice = call.response if isinstance(call.response, str) else ""
        never_ran = call.id not in run.conversation.ended_calls
        if never_ran and notice.startswith(run.agent.rejections):
            from rulewheel_app.hooks.capture_prompt import hear

            if not run.home:
                _note_action(run, call)
                hear(run, notice)
        elif never_ran and notice.startswith(run.agent.refusals):
            continue
        elif call.changes_any_file:
            changed = None
        elif call.writes and changed is not None:
            changed.add(run.payload.file(call.path))
    run.snapshots.look(changed)


def _add_to_history(run: HookRun, failed: bool | None, was_begun: bool) -> None:
    """An agent that does not say how a command ended gets the credit, or it could never pass."""
    call, conversation = run.payload.call, run.conversation
    if not failed and any(each.state == "asked" for each in conversation.objections):
        from rulewheel_app.hooks.conduct.outcomes import call_ran

        call_ran(run)
    is_unseen = not was_begun and (call.changes_any_file or call.writes) and run.index.looks_back
    if call.id in conversation.under_way or is_unseen:
        from rulewheel_app.hooks.conduct.history_file import HistoryFile

        history = HistoryFile(run)
        if call.id not in conversation.under_way:
            history.begin(call.id, run.own_among(run.actions))
        is_running = call.sent_to_background and not failed
        result: Result = "running" if is_running else "failed" if failed else "passed"
        history.end(
            call.id, "hidden" if call.interrupted else result, call.background_id, call.output
        )


def _note_action(run: HookRun, call: ToolCall) -> None:
    """For the correction that may follow."""
    conversation, target = run.conversation, _target(run, call)
    if call.command:
        conversation.last_command = target
        conversation.last_action = f"Ran: {target[:_LONGEST_ACTION]}"
    else:
        conversation.last_action = f"Edited {target}" if call.writes else f"Used {call.tool}"
    conversation.last_reply = ""


def _target(run: HookRun, call: ToolCall) -> str:
    if call.command:
        return excerpt(call.command)
    paths = [write.path for write, _ in run.writes(call)] if call.patch else [call.path]
    files = map(run.payload.file, filter(None, paths))
    return excerpt(", ".join(run.place.checkout.relative(file) or file for file in files))
