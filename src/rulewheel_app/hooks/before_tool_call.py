"""Before a tool call: the rules are enforced and delivered."""

from __future__ import annotations

from rulewheel_app.hooks.guard.guard_call import guard
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.rules.delivery import deliver_for
from rulewheel_app.local.hook_failures import OutOfTime
from rulewheel_app.local.private_files import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.action import Action

_WRITING = (">", "sed ", "tee ", "mv ", "cp ")
_SURELY_SHALLOW = 50  # brackets


def before(run: HookRun) -> None:
    payload, call = run.payload, run.payload.call
    with run.failing_open:
        if call.path and call.writes and (source := run.source(call.path)):
            source.ask_git_early()
    try:
        if call.command and run.judges_command:
            with run.failing_open:
                _check_command(run)
        with run.failing_open:
            guard(run)
    except OutOfTime:
        guard(run, has_time=False)
        raise
    actions: list[Action] = []
    with run.failing_open:
        actions = _check_conduct(run)
    if call.command and any(map(call.command.__contains__, _WRITING)):
        from rulewheel_app.hooks.code.shell_writes import check_shell_writes

        with run.failing_open:
            check_shell_writes(run)
    files = _before_writes(run) if call.writes else None
    if call.path and not call.writes and (source := run.source(call.path)):
        deliver_for(run, source.path)
    if run.answer.denial:
        return
    if actions and run.index.looks_back:
        from rulewheel_app.hooks.conduct.check_call import begin_call

        with run.failing_open:
            begin_call(run, actions)
    if call.changes_any_file or call.writes:
        run.snapshots.look()
        running = run.snapshots.begin(payload.conversation, call.id, files)
        if call.command and not run.agent.reports_interruptions:
            from rulewheel_app.hooks.commands.background import rewrites_sources

            running.ends_unreported = rewrites_sources(call.command)


def _check_command(run: HookRun) -> None:
    from rulewheel_app.hooks.commands.check_command import check_command

    check_command(run)
    command = run.payload.call.command
    if command.count("(") + command.count("{") > _SURELY_SHALLOW:
        from rulewheel.syntax.shell import parse_script

        if parse_script(command).is_too_deep:
            run.failing_open.note("a command was checked only in part: it is nested too deeply")


def _check_conduct(run: HookRun) -> list[Action]:
    """Returns the actions of the call as it will run, if any rule is about conduct."""
    if not run.index.conduct:
        return []
    from rulewheel_app.hooks.conduct.check_call import check_call

    actions = run.actions_of_command(run.answer.command) if run.answer.command else run.actions
    actions = run.own_among(actions)
    check_call(run, actions)
    return actions


def _before_writes(run: HookRun) -> dict[str, str]:
    """Returns the checksum of each file that may be read."""
    from rulewheel_app.hooks.code.check_write import check_write, note_too_large

    files, writes = {}, run.writes(run.payload.call)
    for write, source in writes:
        origin = source if write.source == write.path else run.source(write.source)
        with run.failing_open:
            if origin and origin.may_be_read and source.may_be_read:
                text = origin.text()
                files[source.file] = checksum(text and source.code_in(text))
                if text is not None:
                    check_write(run, write, source, text, origin)
                elif origin.is_too_large and run.index.checks_for(source.path):
                    note_too_large(run, source.path)
    for _, source in () if run.answer.denial else writes:
        deliver_for(run, source.path)
    return files
