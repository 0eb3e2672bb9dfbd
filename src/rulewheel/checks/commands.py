"""Command checks match the parsed shell command: never quoted text, never part of a word."""

from collections.abc import Iterator

from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds import CommandCheck
from rulewheel.syntax.source import Source, span

_WRAPPERS = frozenset({"sudo", "env", "exec", "nohup", "time", "command"})


def command_hits(check: CommandCheck, script: Source) -> Iterator[Hit]:
    wanted, rewrite = check.command.split(), check.rewrite.split()
    if not wanted or wanted[0] not in script.text:
        return
    for command in script.root.find_all(kind="command"):
        nodes = [n for n in command.named_children() if n.kind() != "variable_assignment"]
        while nodes and nodes[0].text() != wanted[0] and _is_prefix(nodes[0].text()):
            del nodes[0]
        words = [node.text() for node in nodes]
        # With `npm ci` → `npm ci --quiet`, the corrected command still starts with the old one.
        corrected = len(rewrite) > len(wanted) and words[: len(rewrite)] == rewrite
        if words[: len(wanted)] == wanted and not corrected:
            yield Hit(span(nodes[0])[0], span(nodes[len(wanted) - 1])[1], check)


def _is_prefix(word: str) -> bool:
    return word in _WRAPPERS or "=" in word
