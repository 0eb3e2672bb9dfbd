"""The start and the end of a conversation, and of each turn in it."""

from __future__ import annotations

import time

from rulewheel_app.hooks.rules.delivery import deliver_at_start, deliver_news
from rulewheel_app.local.place import SYNC_DECLINED
from rulewheel_app.local.private_files import checksum, read_bytes, remove, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.hooks.firing import Firing

_SECONDS_BETWEEN_DRAINS = 60
_LONGEST_REPLY = 1000


def start(firing: Firing) -> None:
    firing.wants_drain = not firing.payload.lost_context
    deliver_at_start(firing)
    _mention_declined_sync(firing)
    firing.snapshots.look()


def prompt(firing: Firing) -> None:
    from rulewheel_app.hooks.capture_prompt import hear

    conversation, payload = firing.conversation, firing.payload
    mark = checksum(payload.turn, payload.prompt)
    if payload.turn and conversation.turn_is_open and conversation.last_prompt == mark:
        return  # the hook is installed in two places
    conversation.last_prompt = mark
    with firing.failing_open:
        if payload.prompt.lstrip().startswith(firing.agent.task_notices):
            firing.snapshots.look()
            firing.snapshots.finish_background(payload.conversation, payload.prompt)
        else:
            firing.snapshots.finish_all(payload.conversation)
    interrupted = conversation.turn_is_open
    waived, conversation.waived = conversation.waived, []
    words = checksum(payload.prompt)
    resent = conversation.ended_in_error and words == conversation.last_words
    conversation.last_words, conversation.ended_in_error = words, False
    corrected = False if resent else hear(firing, payload.prompt)
    if corrected is None:  # a program wrote it, so the person's turn goes on
        conversation.waived = waived
        return
    if interrupted and corrected:
        _report_outcome(firing, "failed")
    conversation.turn += 1
    conversation.turn_is_open = True
    conversation.wrote = conversation.last_call_failed = False
    conversation.untold = []
    deliver_news(firing)
    _mention_declined_sync(firing)


def stop(firing: Firing) -> None:
    from rulewheel_app.hooks.excerpts import excerpt
    from rulewheel_app.hooks.spawn import DRAIN_STARTED

    conversation, payload = firing.conversation, firing.payload
    if conversation.turn_is_open and not payload.aborted:
        failed = payload.failed or conversation.last_call_failed
        _report_outcome(firing, "failed" if failed else "succeeded")
        conversation.turn_is_open = False
    conversation.ended_in_error = payload.failed
    conversation.last_reply = excerpt(payload.reply, _LONGEST_REPLY)
    conversation.settle(firing.spool, before_turn=conversation.turn)
    started = stamp_of(firing.place.file(DRAIN_STARTED))
    firing.wants_drain = not started or time.time() - started[0] / 1e9 > _SECONDS_BETWEEN_DRAINS
    firing.snapshots.finish_all(payload.conversation)


def end(firing: Firing) -> None:
    conversation = firing.conversation
    conversation.settle(firing.spool)
    conversation.last_reply = conversation.last_action = conversation.last_command = ""
    firing.wants_drain = True
    firing.snapshots.finish_all(firing.payload.conversation)
    firing.snapshots.finish_background(firing.payload.conversation)


def _mention_declined_sync(firing: Firing) -> None:
    """The sync runs in the background, where nobody sees what it has to say."""
    if message := read_bytes(file := firing.place.file(SYNC_DECLINED)):
        said = firing.answer.notice, message.decode(errors="replace").strip()
        firing.answer.notice = "\n".join(filter(None, said))
        remove(file)


def _report_outcome(firing: Firing, outcome: str) -> None:
    turn = f"{firing.conversation.turn} {firing.now}"
    firing.report("rulewheel.task.finished", {"outcome": outcome}, key=turn)
