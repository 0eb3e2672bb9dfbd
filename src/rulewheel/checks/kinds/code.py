"""A code check flags syntax or literal text in a file. Its parts are in `checks/code`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self

from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.code.syntax_rule import SyntaxRule, matching_nodes
from rulewheel.checks.hit import Fix, Hit
from rulewheel.checks.kinds.protocol import Check, JudgedCode, Narrowing
from rulewheel.errors import BadInputError
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.source import Source, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from rulewheel.checks.kinds.protocol import Search


@dataclass(frozen=True)
class CodeCheck(Check):
    """Flags what any of its rules or phrases matches: a mistake may have several shapes."""

    rules: tuple[SyntaxRule, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    kind: Literal["code"] = "code"

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            tuple(map(SyntaxRule.from_json, data.get("rules", ()))),
            tuple(map(Phrase.from_json, data.get("phrases", ()))),
        )

    def validate(self) -> None:
        if not (self.rules or self.phrases) or not all(p.text.strip() for p in self.phrases):
            raise BadInputError("a code check needs a pattern or a literal")
        for rule in self.rules:
            rule.validate()

    def require_sound(self, earlier: Check, has_examples: bool) -> None:
        from rulewheel.checks.code.soundness import require_sound

        for rule in self.rules:
            if rule not in earlier.syntax_rules:
                require_sound(rule, has_examples)

    @property
    def flags_everything(self) -> bool:
        from rulewheel.checks.code.breadth import flags_a_whole_kind

        return any(map(flags_a_whole_kind, self.rules))

    def spells_out(self, field: str) -> bool:
        """The other fields hold ast-grep's own terms."""
        return field in ("pattern", "context", "regex", "fix", "imports", "text")

    def hits(self, source: Source, search: Search | None) -> Iterator[Hit]:
        for rule in self.rules:
            for node in (search or matching_nodes)(rule, source):
                fix = partial(_syntax_fix, rule, node, source)
                yield Hit(*span(node), node, None if rule.fix is None else fix)
        for phrase in self.phrases:
            for start, end in phrase.spans_in(source):
                fix = partial(_literal_fix, start, end, phrase.fix or "", source)
                yield Hit(start, end, None, None if phrase.fix is None else fix)

    @property
    def replacements(self) -> list[tuple[str, str]]:
        return [(one.text, one.fix) for one in self.phrases if one.fix is not None] + [
            (str(one.rule.get("pattern", one.rule)), "; ".join([*one.imports, one.fix]))
            for one in self.rules
            if one.fix is not None
        ]

    def explanation(self) -> str:
        return ""

    def reads(self, language: str | None) -> bool:
        families = map(family_of, self.languages)
        return bool(self.phrases) or (language is not None and family_of(language) in families)

    @property
    def needed_texts(self) -> list[tuple[str, ...]]:
        return [(phrase.text,) for phrase in self.phrases]

    @property
    def syntax_rules(self) -> tuple[SyntaxRule, ...]:
        return self.rules

    def for_scanner(self, paths: Sequence[str]) -> list[SyntaxRule]:
        return [*self.rules, *(rule for phrase in self.phrases for rule in phrase.as_code(paths))]

    @property
    def reads_literals(self) -> bool:
        spelled = json.dumps([rule.rule for rule in self.rules])
        return bool(self.phrases or re.search(r"""regex|\\"|'""", spelled))

    def narrowings(
        self, true: Sequence[JudgedCode], false: Sequence[JudgedCode]
    ) -> Iterator[Narrowing]:
        from rulewheel.checks.code.separating_conditions import narrower_rules

        for rule in self.rules:
            alone = CodeCheck((rule,))
            true_nodes, false_nodes = (
                [hit.node for code in judged for hit in code.hits_of(alone)[:1] if hit.node]
                for judged in (true, false)
            )
            for narrower, words, cost in narrower_rules(rule, true_nodes, false_nodes):
                rules = tuple(narrower if one is rule else one for one in self.rules)
                yield Narrowing(replace(self, rules=rules), words, cost)

    def added_to(self, old: Check) -> CodeCheck:
        """With the shapes of an earlier check first, if that has any."""
        own = old if isinstance(old, CodeCheck) else CodeCheck()
        return CodeCheck(
            (*own.rules, *(rule for rule in self.rules if rule not in own.rules)),
            (*own.phrases, *(phrase for phrase in self.phrases if phrase not in own.phrases)),
        )


# Most findings are never fixed, and a hook waits for every import.
def _syntax_fix(rule: SyntaxRule, node: SgNode, source: Source) -> Fix | None:
    from rulewheel.checks.fixes.make_fix import syntax_fix

    return syntax_fix(rule, node, source)


def _literal_fix(start: int, end: int, text: str, source: Source) -> Fix | None:
    from rulewheel.checks.fixes.make_fix import literal_fix

    return literal_fix(start, end, text, source)
