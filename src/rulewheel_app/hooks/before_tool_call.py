"""Before a tool call: the rules are enforced and delivered."""

from rulewheel_app.hooks.guard.guard_call import guard
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.rules.delivery import deliver_for
from rulewheel_app.local.private_files import checksum


def before(run: HookRun) -> None:
    payload, call = run.payload, run.payload.call
    if call.command:
        from rulewheel_app.hooks.commands.check_command import check_command

        with run.failing_open:
            check_command(run)
    with run.failing_open:
        guard(run)
    if call.changes_any_file:
        files = None
    elif call.writes:
        files = _before_writes(run)
    else:
        if call.path and (source := run.source(call.path)):
            deliver_for(run, source.path)
        return
    if not run.answer.denial:
        run.snapshots.look()
        running = run.snapshots.begin(payload.conversation, call.id, files)
        if call.command and not run.agent.reports_interruptions:
            from rulewheel_app.hooks.commands.background import rewrites_sources

            running.ends_unreported = rewrites_sources(call.command)


def _before_writes(run: HookRun) -> dict[str, str]:
    """Returns the checksum of each file that may be read."""
    from rulewheel_app.hooks.code.check_write import check_write

    files, writes = {}, run.writes(run.payload.call)
    for write, source in writes:
        origin = source if write.source == write.path else run.source(write.source)
        with run.failing_open:
            if origin and origin.may_be_read and source.may_be_read:
                text = origin.text()
                files[source.file] = checksum(text)
                if text is not None:
                    check_write(run, write, source, text)
    for _, source in () if run.answer.denial else writes:
        deliver_for(run, source.path)
    return files
