"""One ast-grep rule, and where it matches."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from ast_grep_py import SgNode

from rulewheel.errors import BadInputError
from rulewheel.syntax.languages import EXTENSIONS, family_of
from rulewheel.syntax.source import Source
from rulewheel.text.fixed_pattern import fixed

METAVARIABLE = fixed(r"\$(?:\$\$)?([A-Z][A-Z0-9_]*)")


@dataclass(frozen=True)
class SyntaxRule:
    """One ast-grep rule. `imports` are the statements that its fix needs in the file."""

    language: str
    rule: dict[str, Any]
    constraints: dict[str, Any] = field(default_factory=dict)
    fix: str | None = None
    imports: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        constraints, imports = data.get("constraints", {}), tuple(data.get("imports", ()))
        return cls(data["language"], data["rule"], constraints, data.get("fix"), imports)

    def validate(self) -> None:
        if self.language not in EXTENSIONS:
            known = ", ".join(EXTENSIONS)
            raise BadInputError(f"no grammar for {self.language!r}; there are: {known}")
        try:
            _search(self, Source("", self.language))
        except Exception as error:  # the binding raises the bare base class for a bad shape
            cause = str(error).split("Stack backtrace")[0].strip().splitlines()[-1].strip()
            raise BadInputError(
                f"ast-grep refuses the rule: {cause.lstrip('0123456789: ')}"
            ) from error

    @property
    def is_valid(self) -> bool:
        try:
            self.validate()
        except BadInputError:
            return False
        return True


def pattern_of(rule: dict[str, Any]) -> str | None:
    """The rule's pattern, as code."""
    pattern = rule.get("pattern")
    return pattern.get("context") if isinstance(pattern, dict) else pattern


def matching_nodes(rule: SyntaxRule, source: Source) -> list[SgNode]:
    if source.language is None or family_of(source.language) != family_of(rule.language):
        return []
    if not has_its_word(rule, source):
        return []  # far cheaper than parsing
    try:
        return _search(rule, source)
    except RuntimeError:
        if source.language == rule.language:
            raise
        # The rule names syntax that this dialect lacks, so the mistake cannot be here.
        return []


def has_its_word(rule: SyntaxRule, source: Source) -> bool:
    pattern = rule.rule.get("pattern")
    return not isinstance(pattern, str) or _longest_word(pattern) in source.text


@lru_cache(maxsize=16384)
def _longest_word(pattern: str) -> str:
    words: list[str] = re.findall(r"(?<![$\w])\w+", pattern)
    return max(words, key=len, default="")


def _search(rule: SyntaxRule, source: Source) -> list[SgNode]:
    config: Any = {"rule": rule.rule, "constraints": rule.constraints}
    root = source.root_with_each_comment if needs_each_comment(rule, source) else source.root
    return root.find_all(config)


def needs_each_comment(rule: SyntaxRule, source: Source) -> bool:
    """Whether the source's usual tree joins comments that the rule might tell apart."""
    if not source.joins_comments:
        return False
    is_of_any_kind = rule.rule.keys().isdisjoint(("pattern", "kind"))
    spelled = str([rule.rule, rule.constraints])
    return "comment" in spelled or "#" in spelled or (is_of_any_kind and "regex" in spelled)
