"""A command check matches the parsed shell command: never quoted text, never part of a word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from rulewheel.actions.command_match import fitted, matches, places_of, swap_at, words_of
from rulewheel.actions.command_pattern import cue_of
from rulewheel.actions.other_forms import forms_of, is_other_form
from rulewheel.actions.script_actions import actions_of_script
from rulewheel.actions.surroundings import Surroundings
from rulewheel.actions.wrappers import heads_of
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.hit import Fix, Hit
from rulewheel.checks.kinds.protocol import Check, JudgedCode, Narrowing
from rulewheel.errors import BadInputError
from rulewheel.syntax.source import Source

if TYPE_CHECKING:
    from rulewheel.actions.action import Action
    from rulewheel.actions.other_forms import Forms

_PREFIXES = r"^((\w+=\S*|sudo|env|exec|nohup|time|command)\s+)*"
_forms_of = lru_cache(maxsize=4096)(forms_of)


@dataclass(frozen=True)
class CommandCheck(Check):
    """Flags a shell command that starts with these words, and rewrites them."""

    own_language: ClassVar[str] = "bash"
    enforcement: ClassVar[str] = (
        "An agent's command is rewritten at once, even while the rule is experimental: "
        "a rewrite blocks nothing, and the agent is told. "
        "That holds where the new command is known to do the same. "
        "Elsewhere the agent is only advised."
    )

    command: str
    rewrite: str
    kind: Literal["command"] = "command"

    def validate(self) -> None:
        if not (self.command.strip() and self.rewrite.strip()):
            raise BadInputError("a command check needs a command and its rewrite")

    def hits(self, source: Source, search: object) -> Iterator[Hit]:
        """A script that does not parse is still read as far as it can be."""
        old, new = words_of(self.command), words_of(self.rewrite)
        if source.language != "bash" or not old or old == new or old[0] not in source.text:
            return
        forms = _forms_of(self.command, self.rewrite)
        for command in source.commands:
            span = command[0].start, command[-1].end
            if not places_of(command, old) and self._has_other_form(
                forms, source.text[slice(*span)]
            ):
                yield Hit(*span)
            for head in heads_of([word.text for word in command]):
                if not matches(command, head, old, new):
                    continue
                start, end = command[head.place].start, command[head.place + len(old) - 1].end
                # Only plain words can stand in any command's place: `a && b` would split a pipe.
                if new and (safe := swap_at(command, head, old, new).head):
                    fix = partial(Fix, start, end, " ".join(fitted(safe, head)))
                    yield Hit(start, end, make_fix=fix)
                elif new or not self._stands_within(source.text, start):
                    yield Hit(start, end)

    def _has_other_form(self, forms: "Forms | None", text: str) -> bool:
        if not forms or cue_of(forms[0]) not in text or "$(" in text or "`" in text:
            return False  # a substitution's commands are looked at by themselves
        return any(is_other_form(forms, each) for each in _actions_of(text))

    def _stands_within(self, text: str, start: int) -> bool:
        """Whether it is part of a rewrite like `npm run lint && npm test`."""
        offset = self.rewrite.find(self.command)
        return 0 <= offset <= start and text.startswith(self.rewrite, start - offset)

    @property
    def replacements(self) -> list[tuple[str, str]]:
        return [self.swap]

    @property
    def swap(self) -> tuple[str, str]:
        return self.command, self.rewrite

    def explanation(self) -> str:
        return f"Command check: `{self.command}` becomes `{self.rewrite}`."

    def reads(self, language: str | None) -> bool:
        return language == "bash"

    @property
    def needed_texts(self) -> list[tuple[str, ...]]:
        return [tuple(self.command.split()[:1])]

    def for_scanner(self, paths: Sequence[str]) -> list[SyntaxRule]:
        rule: dict[str, Any] = {"kind": "command", "regex": _starting(self.command)}
        if len(self.rewrite.split()) > len(self.command.split()):
            rule["not"] = {"regex": _starting(self.rewrite)}
        return [SyntaxRule("bash", rule)]

    def narrowings(
        self, true: Sequence[JudgedCode], false: Sequence[JudgedCode]
    ) -> Iterator[Narrowing]:
        """To the one subcommand that all true findings have."""
        following = {
            "".join(code.source.text[hit.end :].split()[:1])
            for code in true
            if code.line
            for hit in code.hits_of(self)
        }
        if len(following) == 1 and re.fullmatch(r"[\w-]+", word := following.pop()):
            longer = CommandCheck(f"{self.command} {word}", f"{self.rewrite} {word}")
            yield Narrowing(longer, f"every command but `{longer.command}`", 1)


@lru_cache(maxsize=1024)
def _actions_of(command: str) -> "tuple[Action, ...]":
    """Every rule about its program asks."""
    around = Surroundings()
    return tuple(actions_of_script(command, around.top, around))


def _starting(words: str) -> str:
    # Not re.escape, some of whose escapes Rust's engine refuses.
    escaped = (re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", word) for word in words.split())
    return _PREFIXES + r"\s+".join(escaped) + r"(\s|$)"
