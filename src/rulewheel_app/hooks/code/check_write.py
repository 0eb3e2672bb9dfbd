"""Checking what a write would newly introduce."""

from __future__ import annotations

from rulewheel_app.hooks.code.suspects import suspects
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.local.private_files import Json, checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.agents.writes import Write
    from rulewheel_app.hooks.readable_files import SourceFile


def check_write(run: HookRun, write: Write, source: SourceFile, before: str) -> None:
    index, path = run.index, source.path
    index.recognise(path, before or write.sides()[1])
    found: dict[str, list[Json]] = {index.ids[n]: [] for n, _ in index.checks_for(path)}
    if not found:
        return
    after = write.applied(before)
    if after is None:  # the agent's tool may match more loosely, so check the pieces alone
        before, after = write.sides()
    if rules := suspects(index, path, before, after):
        from rulewheel_app.hooks.code.flag_write import flag

        found |= flag(run, rules, source, before, after)
    evaluation = checksum(run.payload.conversation, run.payload.call.id, path, after)
    run.spool.verdicts(evaluation, found, "agent", run.payload.conversation)
