"""Checking what a write would newly introduce."""

from __future__ import annotations

from rulewheel.limits import largest_file
from rulewheel_app.hooks.code.suspects import suspects
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.agents.writes import Write
    from rulewheel_app.hooks.readable_files import SourceFile


def check_write(
    run: HookRun, write: Write, source: SourceFile, before: str, origin: SourceFile | None = None
) -> None:
    """`before` is the text of the `origin`, if the file is moved from one."""
    index, path = run.index, source.path
    if not index.may_check(path) and "#!" not in (before or write.sides()[1])[:3]:
        return
    after = write.applied(before)
    if len(after or write.sides()[1]) > largest_file(path):
        if index.checks_for(path):
            note_too_large(run, path)
        return
    index.recognise(path, after or before or write.sides()[1])
    found: dict[str, list[Json]] = {index.ids[n]: [] for n, _ in index.checks_for(path)}
    if not found:
        return
    if after is None:  # the agent's tool may match more loosely, so check the pieces alone
        before, after = write.sides()
    was_at = (origin or source).path
    if rules := suspects(index, path, before if was_at == path else "", after):
        from rulewheel_app.hooks.code.flag_write import flag

        for rule in rules:
            found.pop(rule["id"], None)
        found |= flag(run, rules, source, before, after, was_at)
    evaluation = checksum(run.payload.conversation, run.payload.call.id, path, after)
    run.spool.verdicts(evaluation, found, "agent", run.payload.conversation)


def note_too_large(run: HookRun, path: str) -> None:
    run.failing_open.note(f"{path} was not checked: the limit is {largest_file(path) >> 20} MiB")
