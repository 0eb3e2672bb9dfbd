"""Rulewheel's own commands. All are guarded but the harmless ones, so a new one is safe."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rulewheel.text.fixed_pattern import fixed
from rulewheel_app.agents import hooked_agents

# These read, or leave only what a person still has to decide on. None is any action.
_HARMLESS: dict[str, tuple[str, ...] | None] = {
    **dict.fromkeys("audit check correct detect digest doctor drain export".split()),
    **dict.fromkeys("recurrence replace report schemas".split()),
    "corrections": ("list",),
    "dead-letters": ("list",),
    "findings": ("list",),
    "graph": ("conflicts", "hotspots", "lineage"),
    "learn": ("answer", "compile", "tasks"),
    "meta": ("rules", "steps"),
    "packs": ("list",),
    "proposals": ("list", "show"),
    "rules": ("history", "list", "search", "show", "test"),
}
_HARMLESS_WITH = {
    "reconcile": "--check",
    "sync": "--check",
    "init": "--dry-run",
    "trust": "--dry-run",
    "uninstall": "--dry-run",
}
_VALUED_FLAGS = ("--project", "--home", "--at")
# With these, even a harmless command can pass for a person, or move the clock or the bar.
_FORGING = fixed(
    r"--at\b|--shown-to\b(?![= ](?:agent|nobody))"
    r"|RULEWHEEL_(?:AT|ACTOR|MIN_JUDGEMENTS|(?:STABLE|PROVEN|DEMOTE)_\w+)="
)
_PROGRAM = fixed(
    r"(?i)(?:.*[/\\]|-m)?(?:rulewheel(?:-hook)?(?:\.exe|[@=\[].*)?"
    r"|rulewheel_app(?:[./\\][\w./\\]*)?)"
)
_ASSIGNED = fixed(r"=\S{0,300}(?: \S{0,300})?rulewheel")
_INSTALLED = fixed(r"(?i)^[^/\\]*$|(?:bin|scripts|tools)[/\\][^/\\]*$")
_NAMES_A_PACKAGE = frozenset("install add show upgrade download uninstall remove".split())
_TAKES_A_NAME = frozenset(
    "--from --with --spec --name --package --title --label -k -n -p import from".split()
)


def decisions_of(words: list[str], script: str) -> Iterator[str]:
    """`words` are one command of the script, without their quotes."""
    for place, word in enumerate(words):
        if _runs_it(words, place, script):
            if "rulewheel-hook" in word.lower():
                yield "run `rulewheel-hook`"
            elif named := _guarded(words[place + 1 :], "xargs" in words[:place], script):
                yield f"run `rulewheel {named}`"
            return
    if {"uninstall", "remove"} & set(words) and "rulewheel" in words[2:]:
        yield "uninstall Rulewheel"


def _runs_it(words: list[str], place: int, script: str) -> bool:
    word = words[place]
    if place == 0 and word.startswith(("$", "`")):  # it may stand for the program's name
        return "rulewheel" in word or _holds(script, _ASSIGNED)
    if not _PROGRAM.fullmatch(word):
        return False
    before = words[:place]
    if not before or before[-1].rpartition("/")[2].startswith("python"):
        return True
    is_named = before[-1] in _TAKES_A_NAME or not _NAMES_A_PACKAGE.isdisjoint(before)
    return not is_named and _INSTALLED.search(word) is not None


def _guarded(arguments: list[str], gets_more: bool, script: str) -> str:
    group, action, *_ = *_operands(arguments), "", ""
    # After another flag, the last one may be that flag's value.
    last = "" if "".join(arguments[-2:-1]).startswith("-") else "".join(arguments[-1:])
    if last in ("--help", "-h") or not (group or gets_more):
        return ""
    actions = _HARMLESS.get(group, ())
    harmless = actions is None or action in actions or _HARMLESS_WITH.get(group) in arguments
    if actions and not (action or gets_more or group == "learn"):  # it prints its help
        return ""
    if harmless and not (_holds(script, _FORGING) or _names_a_shell_variable(script)):
        return ""
    return f"{group} {action}".strip() or "…"


@lru_cache(maxsize=16)  # it is asked for each of the script's commands
def _holds(script: str, pattern: re.Pattern[str]) -> bool:
    return pattern.search(script) is not None


@lru_cache(maxsize=16)
def _names_a_shell_variable(script: str) -> bool:
    """Without its variable, an agent's shell passes for a person's."""
    variables = (name for agent in hooked_agents(script) for name in agent.shell_variables)
    return any(re.search(rf"\b{name}\b", script) for name in variables)


def _operands(words: list[str]) -> Iterator[str]:
    rest = iter(words)
    for word in rest:
        if word in _VALUED_FLAGS:
            next(rest, None)
        elif not word.startswith("-"):
            yield word
