"""Checking what a write would newly introduce."""

from __future__ import annotations

from rulewheel_app.hooks.code.suspects import suspects
from rulewheel_app.local.private_files import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.agents.writes import Write
    from rulewheel_app.hooks.firing import Firing
    from rulewheel_app.hooks.readable_files import SourceFile
    from rulewheel_app.local.private_files import Json


def check_write(firing: Firing, write: Write, source: SourceFile, before: str) -> None:
    index, path = firing.index, source.path
    index.recognise(path, before or write.sides()[1])
    found: dict[str, list[Json]] = {index.ids[n]: [] for n, _ in index.checks_for(path)}
    if not found:
        return
    after = write.applied(before)
    if after is None:  # the agent's tool may match more loosely, so check the pieces alone
        before, after = write.sides()
    if rules := suspects(index, path, before, after):
        from rulewheel_app.hooks.code.flag_write import flag

        found |= flag(firing, rules, source, before, after)
    evaluation = checksum(firing.payload.conversation, firing.payload.call.id, path, after)
    firing.spool.verdicts(evaluation, found, "agent", firing.payload.conversation)
