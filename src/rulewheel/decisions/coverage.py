"""Whether a rule already covers an edit, and so what the correction asks for."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rulewheel.decisions.rule_reach import reaches
from rulewheel.domain.centroids import Centroid
from rulewheel.domain.corrections import Content
from rulewheel.domain.edits import Edit
from rulewheel.domain.proposals import AnalysisType
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.events.decisions import CorrectionAnalyzed
from rulewheel.learning.clustering.similarity import similarity
from rulewheel.learning.comparing.conflicts import duplicate
from rulewheel.learning.comparing.shortlist import Postings, Shortlist, stated_in
from rulewheel.learning.synthesis.backtest import hits_at, lingering
from rulewheel.learning.synthesis.cases import Case

_SAME_WORDS = 0.75


class _Coverage:
    """The rules, by the words that an edit must share with them."""

    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules
        self._shortlist = Shortlist([rule.content for rule in rules])

    def likely(self, edit: Edit, case: Case | None) -> set[int]:
        if case:
            return self._shortlist.flagging(case.before.text)
        if edit.form == "remark":
            return self._by_word.under(edit.features)
        return self._by_start.under([_starts(edit.wrong, edit.right)])

    @cached_property
    def _by_word(self) -> Postings:
        statements = (stated_in(rule.content.statement) for rule in self.rules)
        return Postings([name for edit in said for name in edit.features] for said in statements)

    @cached_property
    def _by_start(self) -> Postings:
        return Postings({_starts(*pair) for pair in _pairs(rule)} for rule in self.rules)


_LATEST: deque[_Coverage] = deque(maxlen=8)


def covering_rule(edit: Edit, content: Content, rules: Iterable[Rule]) -> Rule | None:
    """The rule whose check the edit satisfies, in scope or not. One in scope comes first."""
    if taught := edit.taught:
        return next((rule for rule in rules if is_same_lesson(taught, rule.content)), None)
    if edit.form == "unread":
        return None
    case, coverage = Case.within(edit, content), _coverage_of(list(rules))
    likely = (coverage.rules[position] for position in sorted(coverage.likely(edit, case)))
    covering = [rule for rule in likely if _covers(rule, edit, case)]
    return min(covering, key=lambda rule: not reaches(rule, edit.path), default=None)


def is_same_lesson(one: RuleContent, other: RuleContent) -> bool:
    """By what their checks do, or else to the letter."""
    if one.check.runs:
        return (one.check, one.scope) == (other.check, other.scope) or bool(duplicate(one, other))
    return one.statement.casefold().split() == other.statement.casefold().split()


def _coverage_of(rules: list[Rule]) -> _Coverage:
    """Indexing the rules takes longer than a correction does, and they seldom change."""
    for known in tuple(_LATEST):
        if known.rules == rules:
            return known
    _LATEST.appendleft(coverage := _Coverage(rules))
    return coverage


def analysis_of(correction_id: str, covered: Sequence[tuple[Edit, Rule]]) -> CorrectionAnalyzed:
    if not covered:
        analysis_type = AnalysisType.NEW_RULE
    elif all(reaches(rule, edit.path) for edit, rule in covered):
        analysis_type = AnalysisType.IMPROVE_EXISTING
    else:
        analysis_type = AnalysisType.ADJUST_SCOPE
    return CorrectionAnalyzed(
        correction_id=correction_id,
        analysis_type=analysis_type,
        matched_rule_ids=tuple(dict.fromkeys(rule.id for _, rule in covered)),
    )


def _covers(rule: Rule, edit: Edit, case: Case | None) -> bool:
    check = rule.content.check
    if case is not None:
        return bool(hits_at(check, case.before, case.differing[0])) and not lingering(check, case)
    if edit.form == "remark":
        return any(_same_words(edit, stated) for stated in stated_in(rule.content.statement))
    # "Use pnpm, not npm" repeats a rule for `npm install`, and the other way round.
    pair = edit.wrong, edit.right
    return pair in _pairs(rule) or (
        bool(check.swap) and all(map(_same_start, pair, check.swap or ()))
    )


def _pairs(rule: Rule) -> Iterator[tuple[str, str]]:
    content = rule.content
    yield from ((example.wrong, example.right) for example in content.examples)
    yield from ((stated.wrong, stated.right) for stated in stated_in(content.statement))
    if content.check.swap:
        yield content.check.swap


def _starts(wrong: str, right: str) -> tuple[str, ...]:
    return tuple(word for side in (wrong, right) for word in side.lower().split(maxsplit=1)[:1])


def _same_words(remark: Edit, stated: Edit) -> bool:
    """A rule has no embedding, so only its words can show that it was said again."""
    one, other = (Centroid(family=e.family, features=e.features) for e in (remark, stated))
    return similarity(one, other) >= _SAME_WORDS


def _same_start(one: str, other: str) -> bool:
    words = list(zip(one.lower().split(), other.lower().split(), strict=False))
    return bool(words) and all(ours == theirs for ours, theirs in words)
