"""Rules and proposals that cannot both be followed, and those that are a case of another."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from rulewheel.domain.proposals import Backtest
from rulewheel.domain.rules import Example, RuleContent
from rulewheel.learning.clustering.similarity import contradicts
from rulewheel.learning.comparing.clashes import Clash
from rulewheel.learning.comparing.conduct_conflicts import Behaviour, behaviour_of, clash_in_conduct
from rulewheel.learning.comparing.scope_overlap import lies_within, may_overlap
from rulewheel.learning.comparing.shortlist import Postings, Shortlist, stated_in, text_of_examples
from rulewheel.learning.synthesis.backtest import backtest_examples
from rulewheel.syntax.languages import family_of, language_of
from rulewheel.syntax.source import Source

_source = lru_cache(maxsize=1024)(Source)


class Rivals:
    """Among many, those that could conflict with a rule, or refine it, or be refined by it."""

    def __init__(self, contents: Sequence[RuleContent]) -> None:
        self._contents = contents
        self._shortlist = Shortlist(contents)
        self._by_term = Postings(map(_terms, contents))

    def of(self, one: RuleContent) -> list[int]:
        """Their positions, in order."""
        found = self._by_term.under(_terms(one)) | self._shortlist.flagged_by(one.check)
        if one.examples:
            found |= self._shortlist.flagging(text_of_examples(one))
        if topics := _topics(one):
            found |= self._by_topic.under(topics)
        if own := behaviour_of(one.check):
            found |= {n for n, other in self._behaviours if own.may_meet(other)}
        return sorted(found)

    @cached_property
    def _behaviours(self) -> list[tuple[int, Behaviour]]:
        found = (behaviour_of(content.check) for content in self._contents)
        return [(position, each) for position, each in enumerate(found) if each]

    @cached_property
    def _by_topic(self) -> Postings:
        return Postings(map(_topics, self._contents))


def conflict(one: RuleContent, other: RuleContent) -> Clash | None:
    """How `other` stands against `one`, if it does."""
    if not may_overlap(one.scope, other.scope):
        return None
    if (pair := _behaviours(one, other)) and (clash := clash_in_conduct(*pair)):
        return clash
    ours, theirs = _spoken_pairs(one), _spoken_pairs(other)
    if any((right, wrong) in theirs for wrong, right in ours):
        return Clash.OPPOSITE
    if any(wrong == w and right != r for wrong, right in ours for w, r in theirs):
        return Clash.OTHER_CURE
    if _flags_the_cure(other, one):
        return Clash.FLAGS_OUR_CURE
    if _flags_the_cure(one, other):
        return Clash.CURE_IS_FLAGGED
    # Two checks are compared by what they do, and not by their words.
    if not (one.check.runs and other.check.runs) and _topics(one) and _topics(other):
        said = [stated_in(content.statement)[0].features for content in (one, other)]
        if contradicts(*said):
            return Clash.CONTRADICTS
    return None


def conflicts_among(
    contents: Sequence[RuleContent], some: Sequence[int]
) -> Iterator[tuple[int, int, Clash]]:
    """By their positions, the pairs that have one of `some`."""
    if not some:
        return
    rivals = Rivals(contents)
    pairs = {(min(m, n), max(m, n)) for n in some for m in rivals.of(contents[n]) if m != n}
    for m, n in sorted(pairs):
        if clash := conflict(contents[m], contents[n]):
            yield m, n, clash


def refinement(narrow: RuleContent, wide: RuleContent) -> str | None:
    """Why `narrow` is a special case of `wide`, if it is."""
    if narrow.check.watches_conduct:
        return _refinement_in_conduct(narrow, wide)
    if not (lies_within(narrow.scope, wide.scope) and flags_every_mistake(wide, narrow)):
        return None
    if wide.examples and wide.check != narrow.check and not flags_every_mistake(narrow, wide):
        return "a wider check flags all its examples"
    if not lies_within(wide.scope, narrow.scope):
        return "a rule of wider scope flags all its examples"
    return None


def duplicate(one: RuleContent, other: RuleContent) -> str | None:
    """How `other` makes `one` needless, if it does."""
    is_same = _includes(other, one) and _includes(one, other)
    return "already stops the same actions" if is_same else None


def _behaviours(one: RuleContent, other: RuleContent) -> tuple[Behaviour, Behaviour] | None:
    if not (one.check.watches_conduct or other.check.watches_conduct):
        return None
    ours, theirs = behaviour_of(one.check), behaviour_of(other.check)
    return (ours, theirs) if ours and theirs and ours.may_meet(theirs) else None


def _includes(wide: RuleContent, narrow: RuleContent) -> bool:
    pair = _behaviours(wide, narrow)
    return bool(pair and lies_within(narrow.scope, wide.scope) and pair[0].includes(pair[1]))


def _refinement_in_conduct(narrow: RuleContent, wide: RuleContent) -> str | None:
    if not _includes(wide, narrow):
        return None
    is_same = _includes(narrow, wide)
    return "they stop the same actions" if is_same else "a wider rule stops all its episodes"


def _spoken_pairs(content: RuleContent) -> set[tuple[str, str]]:
    said = [(e.wrong, e.right) for e in content.examples if e.path is None]
    pairs = said or filter(None, [content.check.swap])
    return {(wrong.lower(), right.lower()) for wrong, right in pairs}


def _terms(content: RuleContent) -> list[str]:
    return [term for pair in _spoken_pairs(content) for term in pair]


def _topics(content: RuleContent) -> list[str]:
    """What a rule that reads no file speaks of, whichever side it takes."""
    if content.check.reads_files:
        return []
    return [name[1:] for name in stated_in(content.statement)[0].features]


def _flags_the_cure(flagger: RuleContent, curer: RuleContent) -> bool:
    """Its check passes every one of the other's mistakes, and flags every correction."""
    examples = _readable(flagger, curer)
    if not (examples and _flags(flagger, examples[0].right)):
        return False
    result = _tried(flagger, [Example(wrong=e.right, right=e.wrong) for e in examples])
    return result is not None and result.caught == result.originals and not result.corrected_flagged


def flags_every_mistake(flagger: RuleContent, other: RuleContent) -> bool:
    examples = _readable(flagger, other)
    if not (examples and _flags(flagger, examples[0].wrong)):
        return False
    result = _tried(flagger, examples)
    return result is not None and result.caught == len(other.examples)


def _flags(flagger: RuleContent, text: str) -> bool:
    """Most pairs of rules fail at their first example, and so need no back-test."""
    check = flagger.check
    return check.reads_files and bool(check.find(_source(text, next(iter(check.languages), None))))


def _tried(flagger: RuleContent, examples: Sequence[Example]) -> Backtest | None:
    return backtest_examples(flagger.model_copy(update={"examples": tuple(examples)}))


def _readable(flagger: RuleContent, other: RuleContent) -> list[Example]:
    """The other's examples that are in a language of the flagger's."""
    families = _families(flagger)

    def written_in(example: Example) -> set[str]:
        # An example that a person wrote has no path, and is in the language of its own check.
        return {family_of(language_of(example.path) or "")} if example.path else _families(other)

    if not families or flagger.check.own_language:
        return list(other.examples)
    return [example for example in other.examples if families & written_in(example)]


def _families(content: RuleContent) -> set[str]:
    return set(map(family_of, content.check.languages))
