"""Literal text that a code check looks for."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from rulewheel.checks.code.syntax_rule import SyntaxRule, matching_nodes
from rulewheel.syntax.languages import family_of, language_of
from rulewheel.syntax.source import Source

# For a literal whose rule names no language.
_COMMON_LANGUAGES = ("go", "java", "javascript", "python", "ruby", "rust")


@dataclass(frozen=True)
class Phrase:
    """Literal text, as whole words. In a file with a grammar, `within` says where it counts."""

    text: str
    fix: str | None = None
    within: Literal["code", "comment", "string"] = "code"

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["text"], data.get("fix"), data.get("within", "code"))

    def spans_in(self, source: Source) -> Iterator[tuple[int, int]]:
        if not self.text or self.text not in source.text:
            return
        left = r"(?<!\w)" if re.match(r"\w", self.text[0]) else ""
        right = r"(?!\w)" if re.match(r"\w", self.text[-1]) else ""
        for found in re.finditer(left + re.escape(self.text) + right, source.text):
            if self._is_corrected(source.text, found.start()):
                continue
            if source.language is None or _region(source.regions, *found.span()) == self.within:
                yield found.span()

    def as_code(self, paths: Sequence[str]) -> Iterator[SyntaxRule]:
        """A pattern for each language of these paths in which it is one piece of code."""
        if self.within != "code" or "$" in self.text or self.text in (self.fix or ""):
            return
        named = [path for path in paths if re.search(r"\.\w+$", path) and not path.startswith("!")]
        families = {family_of(found) for path in named if (found := language_of(path))}
        for language in sorted(families) if named else _COMMON_LANGUAGES:
            rule = SyntaxRule(language, {"pattern": self.text}, fix=self.fix)
            code = Source(f"{self.text};", language)
            if not code.root.find(kind="ERROR") and rule.is_valid and matching_nodes(rule, code):
                yield rule

    def _is_corrected(self, text: str, start: int) -> bool:
        """The fix may hold the phrase, as `npm ci --quiet` holds `npm ci`."""
        if not self.fix or self.text not in self.fix:
            return False
        fix_start = start - self.fix.index(self.text)
        return fix_start >= 0 and text.startswith(self.fix, fix_start)


def _region(regions: list[tuple[int, int, str]], start: int, end: int) -> str:
    index = bisect_right(regions, start, key=lambda region: region[0]) - 1
    return regions[index][2] if index >= 0 and end <= regions[index][1] else "code"
