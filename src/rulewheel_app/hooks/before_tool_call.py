"""Before a tool call: the rules are enforced and delivered."""

from __future__ import annotations

from rulewheel_app.hooks.guard.guard_call import guard
from rulewheel_app.hooks.rules.delivery import deliver_for
from rulewheel_app.local.private_files import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.hooks.firing import Firing


def before(firing: Firing) -> None:
    payload, call = firing.payload, firing.payload.call
    if call.command:
        from rulewheel_app.hooks.commands.check_command import check_command

        with firing.failing_open:
            check_command(firing)
    with firing.failing_open:
        guard(firing)
    if call.changes_any_file:
        files = None
    elif call.writes:
        files = _before_writes(firing)
    else:
        if call.path and (source := firing.source(call.path)):
            deliver_for(firing, source.path)
        return
    if not firing.answer.denial:
        firing.snapshots.look()
        running = firing.snapshots.begin(payload.conversation, call.id, files)
        if call.command and not firing.agent.reports_interruptions:
            from rulewheel_app.hooks.commands.background import rewrites_sources

            running.ends_unreported = rewrites_sources(call.command)


def _before_writes(firing: Firing) -> dict[str, str]:
    """Returns the checksum of each file that may be read."""
    from rulewheel_app.hooks.code.check_write import check_write

    files, writes = {}, firing.writes(firing.payload.call)
    for write, source in writes:
        origin = source if write.source == write.path else firing.source(write.source)
        with firing.failing_open:
            if origin and origin.may_be_read and source.may_be_read:
                text = origin.text()
                files[source.file] = checksum(text)
                if text is not None:
                    check_write(firing, write, source, text)
    for _, source in () if firing.answer.denial else writes:
        deliver_for(firing, source.path)
    return files
