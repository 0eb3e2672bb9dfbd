"""What a rule's false findings share and its true ones lack: a place, a shape or a word."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from pydantic import ValidationError

from rulewheel.checks.kinds.protocol import Check, JudgedCode
from rulewheel.checks.scope import in_scope
from rulewheel.checks.snippets import Snippet
from rulewheel.domain.rules import Example, RuleContent
from rulewheel.errors import BadInputError
from rulewheel.learning.drafting.new_rules import escaped_glob
from rulewheel.learning.validity import validate_content
from rulewheel.syntax.source import Source

# Where code is commonly held to other standards.
_USUAL = """
    tests/ test/ __tests__/ spec/ testdata/ fixtures/ examples/ docs/ scripts/ migrations/ vendor/
    third_party/ generated/ test_* *_test.* *.test.* *.spec.* conftest.py
    """.split()
# Such as "(command)" and "(override)".
_NO_FILE = re.compile(r"\(\w+\)")
_MOST_TRIED = 30
_COST_OF_A_FILE = 5


class JudgedFinding(NamedTuple):
    path: str
    snippet: Snippet | None
    correct: bool


@dataclass(frozen=True)
class Flag:
    """A judged finding, or one of the rule's own examples. Without a path, no scope applies."""

    path: str | None
    source: Source | None
    line: int | None
    correct: bool
    example: bool = False

    @property
    def code(self) -> JudgedCode | None:
        return JudgedCode(self.source, self.line) if self.source else None

    def raised_by(self, content: RuleContent) -> bool:
        reached = self.path is None or in_scope(content.scope, self.path)
        return reached and (self.code is None or bool(self.code.hits_of(content.check)))


@dataclass(frozen=True)
class Exclusion:
    """`usual` says that it needs no evidence beyond the false findings themselves."""

    content: RuleContent
    words: str
    cost: int
    usual: bool = False

    def to_keep(self, true: Sequence[Flag]) -> list[Flag]:
        """A command's example is the bare command, which becomes longer with its check."""
        return [flag for flag in true if not (self.content.check.swap and flag.example)]


def flags_of(content: RuleContent, judged: Sequence[JudgedFinding]) -> list[Flag]:
    own, conduct = content.check.own_language, content.check.conduct()
    # The scope of a check with needs is about the files changed earlier, not the finding's own.
    is_placed = not (own or (conduct and conduct["needs"]))

    def source(path: str | None, text: str) -> Source:
        is_file = path and not own
        return (
            Source.of_file(path or "", text) if is_file else Source(text, own or content.language)
        )

    def flag(path: str, snippet: Snippet | None, correct: bool) -> Flag:
        code = snippet if content.check.reads_files else None
        place = path if is_placed and not _NO_FILE.fullmatch(path) else None
        return Flag(place, code and source(path, code.text), code and code.line, correct)

    flags = [flag(*one) for one in judged]
    return flags + [
        Flag(e.path, source(e.path, e.wrong), None, True, True)
        for e in content.examples
        if content.check.reads_files
    ]


def exclusions(
    content: RuleContent, true: Sequence[Flag], false: Sequence[Flag]
) -> Iterator[Exclusion]:
    """Candidates. The caller tries each on the findings."""
    return (one for one in _candidates(content, true, false) if _is_valid(one.content))


def _is_valid(content: RuleContent) -> bool:
    """It is built of any producer's paths and code."""
    try:
        validate_content(RuleContent.model_validate(dict(content)))
    except (ValidationError, BadInputError):
        return False
    return True


def _candidates(
    content: RuleContent, true: Sequence[Flag], false: Sequence[Flag]
) -> Iterator[Exclusion]:
    yield from _places(content, false)
    judged = ([flag.code for flag in flags if flag.code] for flags in (true, false))
    for check, words, cost in content.check.narrowings(*judged):
        yield Exclusion(_with_check(content, check), words, cost)


def _places(content: RuleContent, false: Sequence[Flag]) -> Iterator[Exclusion]:
    paths = [PurePosixPath(flag.path) for flag in false if flag.path]
    own = Counter(
        f"/{escaped_glob(str(place))}{'/' * (place != path)}"
        for path in paths
        for place in (*reversed(path.parents[:-1]), path)
    )
    for glob in (*_USUAL, *(glob for glob, _ in own.most_common(_MOST_TRIED))):
        # An exclusion must reach the files themselves, or a scope such as `*.py` would win.
        scope = (
            *content.scope,
            f"!{'**/' * (glob in _USUAL)}{glob}**" if glob[-1] == "/" else f"!{glob}",
        )
        narrower = content.model_copy(update={"scope": scope})
        cost = 0 if glob in _USUAL else 1 if glob[-1] == "/" else _COST_OF_A_FILE
        yield Exclusion(narrower, f"`{glob.lstrip('/')}`", cost, glob in _USUAL)


def _with_check(content: RuleContent, check: Check) -> RuleContent:
    """An example that is the bare command becomes longer with its check."""
    old, new = content.check.swap, check.swap
    examples = tuple(
        Example(wrong=new[0], right=new[1]) if old and new and one.wrong == old[0] else one
        for one in content.examples
    )
    return content.model_copy(update={"check": check, "examples": examples})
