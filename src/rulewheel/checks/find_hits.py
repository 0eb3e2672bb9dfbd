"""Where a check matches a source."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from ast_grep_py import SgNode

from rulewheel.checks.commands import command_hits
from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds import Check, CodeCheck, CommandCheck, SyntaxRule
from rulewheel.checks.phrases import phrase_hits
from rulewheel.errors import BadInputError
from rulewheel.syntax.languages import EXTENSIONS, family_of
from rulewheel.syntax.source import Source, span

Search = Callable[[SyntaxRule, Source], list[SgNode]]


def find_hits(check: Check, source: Source, search: Search | None = None) -> list[Hit]:
    """In order of position. Where several shapes match one place, the first shape stands."""
    by_span: dict[tuple[int, int], Hit] = {}
    for hit in _hits(check, source, search or matching_nodes):
        by_span.setdefault((hit.start, hit.end), hit)
    return [by_span[place] for place in sorted(by_span)]


def validate_check(check: Check) -> None:
    """Raise BadInputError for a check that could never run."""
    if isinstance(check, CommandCheck) and not (check.command.strip() and check.rewrite.strip()):
        raise BadInputError("a command check needs a command and its rewrite")
    if not isinstance(check, CodeCheck):
        return
    if not (check.rules or check.phrases) or not all(p.text.strip() for p in check.phrases):
        raise BadInputError("a code check needs a pattern or a literal")
    for rule in check.rules:
        if rule.language not in EXTENSIONS:
            known = ", ".join(EXTENSIONS)
            raise BadInputError(f"no grammar for {rule.language!r}; there are: {known}")
        try:
            _search(rule, Source("", rule.language))
        except Exception as error:  # the binding raises the bare base class for a bad shape
            cause = str(error).split("Stack backtrace")[0].strip().splitlines()[-1].strip()
            raise BadInputError(
                f"ast-grep refuses the rule: {cause.lstrip('0123456789: ')}"
            ) from error


def _hits(check: Check, source: Source, search: Search) -> Iterator[Hit]:
    if isinstance(check, CommandCheck) and source.language == "bash":
        yield from command_hits(check, source)
    if isinstance(check, CodeCheck):
        for rule in check.rules:
            yield from (Hit(*span(node), rule, node) for node in search(rule, source))
        for phrase in check.phrases:
            yield from phrase_hits(phrase, source)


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
    return source.root.find_all(config)
