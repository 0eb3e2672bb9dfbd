"""What a rule's false findings share and its true ones lack: a place, a shape or a word."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from pydantic import ValidationError

from rulewheel.checks.find_hits import find_hits
from rulewheel.checks.fixes.make_fix import METAVARIABLE
from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds import Check, CodeCheck, CommandCheck, SyntaxRule
from rulewheel.checks.scope import in_scope
from rulewheel.checks.snippets import Snippet
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError
from rulewheel.learning.drafting.new_rules import escaped_glob
from rulewheel.learning.synthesis.facts import Condition, Fact, constrained, describe, facts_of
from rulewheel.learning.validity import validate_content
from rulewheel.syntax.source import Source

# Where code is commonly held to other standards.
_USUAL = """
    tests/ test/ __tests__/ spec/ testdata/ fixtures/ examples/ docs/ scripts/ migrations/ vendor/
    third_party/ generated/ test_* *_test.* *.test.* *.spec.* conftest.py
    """.split()
_MOST_TRIED = 30
# Of two exclusions that do as well, a reader should get the plainer.
_COSTS = {"hole says": 2, "says": 3, "inside": 4, "parent": 4, "hole": 4}
_OTHER_COST = 6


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

    def hits(self, check: Check) -> list[Hit]:
        found = find_hits(check, source) if (source := self.source) else []
        return [h for h in found if source and self.line in (None, source.position(h.start)[0])]

    def raised_by(self, content: RuleContent) -> bool:
        reached = self.path is None or in_scope(content.scope, self.path)
        return reached and (self.source is None or bool(self.hits(content.check)))


@dataclass(frozen=True)
class Exclusion:
    """`usual` says that it needs no evidence beyond the false findings themselves."""

    content: RuleContent
    words: str
    cost: int
    usual: bool = False

    def to_keep(self, true: Sequence[Flag]) -> list[Flag]:
        """A command's example is the bare command, which becomes longer with its check."""
        shell = isinstance(self.content.check, CommandCheck)
        return [flag for flag in true if not (shell and flag.example)]


def flags_of(content: RuleContent, judged: Sequence[JudgedFinding]) -> list[Flag]:
    shell, language = isinstance(content.check, CommandCheck), content.language

    def source(path: str | None, text: str) -> Source:
        return (
            Source.of_file(path, text)
            if path and not shell
            else Source(text, "bash" if shell else language)
        )

    flags = [
        Flag(None if shell else path, code and source(path, code.text), code and code.line, correct)
        for path, code, correct in judged
    ]
    return flags + [
        Flag(e.path, source(e.path, e.wrong), None, True, True) for e in content.examples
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
    check = content.check
    if isinstance(check, CommandCheck):
        yield from _subcommands(content, check, true)
    for rule in check.rules if isinstance(check, CodeCheck) else ():
        assert isinstance(check, CodeCheck)
        for condition in _conditions(rule, true, false):
            rules = tuple(constrained(r, condition) if r is rule else r for r in check.rules)
            narrower = content.model_copy(update={"check": replace(check, rules=rules)})
            cost = _COSTS.get(condition.facts[0].relation, _OTHER_COST) + condition.wanted
            yield Exclusion(narrower, _in_words(condition), cost)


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
        cost = 0 if glob in _USUAL else 1 if glob[-1] == "/" else _OTHER_COST - 1
        yield Exclusion(narrower, f"`{glob.lstrip('/')}`", cost, glob in _USUAL)


def _subcommands(
    content: RuleContent, check: CommandCheck, true: Sequence[Flag]
) -> Iterator[Exclusion]:
    following = {
        "".join(flag.source.text[hit.end :].split()[:1])
        for flag in true
        if flag.source and not flag.example
        for hit in flag.hits(check)
    }
    if len(following) == 1 and re.fullmatch(r"[\w-]+", word := following.pop()):
        longer = CommandCheck(f"{check.command} {word}", f"{check.rewrite} {word}")
        examples = [
            e.model_copy(update={"wrong": longer.command, "right": longer.rewrite})
            if e.wrong == check.command
            else e
            for e in content.examples
        ]
        narrower = content.model_copy(update={"check": longer, "examples": tuple(examples)})
        yield Exclusion(narrower, f"every command but `{longer.command}`", 1)


def _conditions(rule: SyntaxRule, true: Sequence[Flag], false: Sequence[Flag]) -> list[Condition]:
    holes, alone = sorted(set(METAVARIABLE.findall(str(rule.rule)))), CodeCheck((rule,))
    true_nodes, false_nodes = (
        [hit.node for flag in flags for hit in flag.hits(alone)[:1] if hit.node]
        for flags in (true, false)
    )
    said = Counter(
        w for node in false_nodes for w in sorted(set(re.findall(r"[^\W\d]\w+", node.text())))
    )
    words = [word for word, count in said.most_common(_MOST_TRIED) if count > 1]
    at_true, at_false = (
        [facts_of(n, holes, words) for n in nodes] for nodes in (true_nodes, false_nodes)
    )
    only_false = Counter(f for facts in at_false for f in sorted(facts.difference(*at_true)))
    all_true = set[Fact].intersection(*at_true) if at_true else set()
    lacking = Counter(fact for facts in at_false for fact in sorted(all_true - facts))
    return [
        Condition((fact,), wanted)
        for facts, wanted in ((only_false, False), (lacking, True))
        for fact, _ in facts.most_common(_MOST_TRIED)
    ]


def _in_words(condition: Condition) -> str:
    (relation, terms), wanted = condition.facts[0], condition.wanted
    if relation in ("hole says", "says"):
        return f"code {'without' if wanted else 'with'} `{terms[-1]}`"
    if relation == "hole":
        return f"code where ${terms[0]} is {'no' if wanted else 'a'} {terms[1].replace('_', ' ')}"
    left_out = describe(condition._replace(wanted=not wanted))
    return f"code {left_out}" if left_out else "code of the shape that the false findings share"
