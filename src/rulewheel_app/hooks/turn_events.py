"""The start and the end of a conversation, and of each turn in it."""

import time

from rulewheel_app.hooks.excerpts import excerpt
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.rules.delivery import (
    deliver_at_start,
    deliver_lacking,
    deliver_news,
    forget_delivered,
)
from rulewheel_app.local.place import SYNC_DECLINED
from rulewheel_app.local.private_files import checksum, read_bytes, remove, stamp_of

_SECONDS_BETWEEN_DRAINS = 60
_LONGEST_REPLY = 1000


def start(run: HookRun) -> None:
    run.wants_drain = not run.payload.lost_context
    deliver_at_start(run)
    _mention_declined_sync(run)
    run.snapshots.look()


def subagent(run: HookRun) -> None:
    if run.payload.subagent:
        deliver_at_start(run)


def compact(run: HookRun) -> None:
    forget_delivered(run)


def prompt(run: HookRun) -> None:
    from rulewheel.language.typed_text import HELD
    from rulewheel_app.hooks.capture_prompt import hear

    conversation, payload = run.conversation, run.payload
    # Another hook's reason may stand before that of our hold.
    is_held = conversation.turn_is_open and conversation.holds and HELD in payload.prompt
    if payload.subagent or is_held or payload.prompt.lstrip().startswith(HELD):
        return  # a subagent's prompt is the agent's own words
    mark = checksum(payload.turn, payload.prompt)
    if payload.turn and conversation.turn_is_open and conversation.last_prompt == mark:
        return  # the hook is installed in two places
    conversation.last_prompt = mark
    with run.failing_open:
        if payload.prompt.lstrip().startswith(run.agent.task_notices):
            run.snapshots.look()
            run.snapshots.finish_background(payload.conversation, payload.prompt)
            note_ended_work(run, payload.prompt)
        else:
            run.snapshots.finish_all(payload.conversation)
    interrupted = conversation.turn_is_open
    waived, conversation.waived = conversation.waived, []
    words = checksum(payload.prompt)
    resent = conversation.ended_in_error and words == conversation.last_words
    conversation.last_words, conversation.ended_in_error = words, False
    timed = words in conversation.timed_prompts
    corrected = False if resent or timed else hear(run, payload.prompt)
    if corrected is None:  # a program wrote it, so the person's turn goes on
        conversation.waived = waived
        return
    if interrupted and corrected:
        _report_outcome(run, "failed")
    conversation.turn += 1
    conversation.turn_is_open = True
    conversation.wrote = conversation.last_call_failed = conversation.asked = False
    conversation.untold, conversation.holds = [], 0
    deliver_lacking(run)
    deliver_news(run)
    _mention_declined_sync(run)


def reply(run: HookRun) -> None:
    """For an agent that tells it before the end of the turn, and not then."""
    from rulewheel_app.hooks.conduct.hold_turn import stops_to_ask

    run.conversation.asked = stops_to_ask(run.payload.reply)
    run.conversation.last_reply = excerpt(run.payload.reply, _LONGEST_REPLY)


def stop(run: HookRun) -> None:
    from rulewheel_app.hooks.spawn import DRAIN_STARTED

    conversation, payload = run.conversation, run.payload
    if payload.subagent:
        return  # the person's turn goes on
    if run.index.conduct and not (payload.aborted or payload.failed):
        with run.failing_open:
            _check_conduct(run)
    if conversation.turn_is_open and not (payload.aborted or run.answer.hold):
        failed = payload.failed or conversation.last_call_failed
        _report_outcome(run, "failed" if failed else "succeeded")
        conversation.turn_is_open = False
    conversation.ended_in_error = payload.failed
    conversation.timed_prompts = list(map(checksum, payload.timed_prompts))
    conversation.last_reply = excerpt(payload.reply, _LONGEST_REPLY) or conversation.last_reply
    conversation.settle(run.spool, before_turn=conversation.turn)
    started = stamp_of(run.place.file(DRAIN_STARTED))
    run.wants_drain = not started or time.time() - started[0] / 1e9 > _SECONDS_BETWEEN_DRAINS
    run.snapshots.finish_all(payload.conversation)


def end(run: HookRun) -> None:
    conversation = run.conversation
    conversation.settle(run.spool)
    conversation.last_reply = conversation.last_action = conversation.last_command = ""
    run.wants_drain = True
    run.snapshots.finish_all(run.payload.conversation)
    run.snapshots.finish_background(run.payload.conversation)


def follow_turn(run: HookRun, home: HookRun) -> None:
    """In another project that the agent has worked in, whose turns are those of its `home`."""
    conversation, payload, own = run.conversation, run.payload, home.conversation
    if payload.stage == "end":
        end(run)
        return
    if payload.stage == "prompt" and conversation.last_prompt != own.last_prompt:
        conversation.turn += not own.holds
        conversation.last_prompt, conversation.holds = own.last_prompt, 0
    elif payload.stage == "stop":
        if run.index.conduct and not (payload.aborted or payload.failed or run.answer.hold):
            _check_conduct(run)
        conversation.settle(run.spool, before_turn=conversation.turn)
        run.wants_drain = home.wants_drain
    run.snapshots.finish_all(payload.conversation)


def _check_conduct(run: HookRun) -> None:
    from rulewheel_app.hooks.conduct.hold_turn import hold_turn
    from rulewheel_app.hooks.conduct.outcomes import turn_ended

    turn_ended(run)
    hold_turn(run)


def note_ended_work(run: HookRun, notice: str) -> None:
    if run.conversation.under_way:
        from rulewheel_app.hooks.conduct.history_file import HistoryFile

        for name, failed in run.agent.ended_work(notice):
            HistoryFile(run).end_in_background(name, failed)


def _mention_declined_sync(run: HookRun) -> None:
    """The sync runs in the background, where nobody sees what it has to say."""
    if message := read_bytes(file := run.place.file(SYNC_DECLINED)):
        run.answer.notify(message.decode(errors="replace"))
        remove(file)


def _report_outcome(run: HookRun, outcome: str) -> None:
    turn = f"{run.conversation.turn} {run.now}"
    run.report("rulewheel.task.finished", {"outcome": outcome}, key=turn)


HANDLERS = {each.__name__: each for each in (start, subagent, compact, prompt, reply, stop, end)}
