"""Command checks match the parsed shell command: never quoted text, never part of a word."""

from collections.abc import Iterator

from rulewheel.actions.command_match import fitted, matches, swap_at, words_of
from rulewheel.actions.wrappers import heads_of
from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds import CommandCheck
from rulewheel.syntax.source import Source


def command_hits(check: CommandCheck, script: Source) -> Iterator[Hit]:
    """A script that does not parse is still read as far as it can be."""
    old, new = words_of(check.command), words_of(check.rewrite)
    if not old or old == new or old[0] not in script.text:
        return
    for command in script.commands:
        for head in heads_of([word.text for word in command]):
            if not matches(command, head, old, new):
                continue
            start, end = command[head.place].start, command[head.place + len(old) - 1].end
            if new:
                safe = swap_at(command, head, old, new).head  # without one, there is no fix
                fix = " ".join(safe and fitted(safe, head))
                yield Hit(start, end, CommandCheck(check.command, fix))
            elif not _stands_within(check, script.text, start):
                yield Hit(start, end, check)


def _stands_within(check: CommandCheck, text: str, start: int) -> bool:
    """Whether it is part of a rewrite like `npm run lint && npm test`."""
    offset = check.rewrite.find(check.command)
    return 0 <= offset <= start and text.startswith(check.rewrite, start - offset)
