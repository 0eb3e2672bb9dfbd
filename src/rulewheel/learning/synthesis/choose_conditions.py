"""Learning when a pattern applies, from the code that people left alone.

If all n corrected places have something that only a share p of the pattern's matches in
accepted code have, chance explains it with probability p**n. A condition is adopted when
that is unlikely enough to pay for having tried so many.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rulewheel.checks.code.conditions import Condition, Fact

# In nats. The more facts of a sort there are to try, the more one of them must explain.
_COSTS = {
    **dict.fromkeys(("after ending", "after keyword", "last", "several", "parent uses"), 2.5),
    **dict.fromkeys(("hole", "hole literal", "hole calls", "uses"), 3.0),
    "function gives a value": 2.5,
    "one line": 6.0,
}
_USUAL_COST, _COST_OF_EXTRA, _COST_OF_UNLIKELY = 4.0, 1.0, 3.0
# A match has exactly one fact of each of these sorts, so a few values can be listed.
_LISTABLE = ("hole", "hole says", "hole calls", "parent", "after ending")
_OFTEN_UNWANTED = ("several", "uses", "parent uses", "function gives a value")
_PLACES = ("inside", "parent", "in body of", "after")
_LITERAL = re.compile("string|literal|number|integer|float|^(list|array|dictionary|object|set)$")
# Imagined files that agree with the examples, so that a few matches prove little.
_DOUBT = 1.0
_MOST_CONDITIONS = 3
_MANY, _MOST, _COST_OF_EXCEPTION = 5, 0.8, 5.0

Facts = set[Fact]


@dataclass(frozen=True)
class Sample:
    """Facts at the mistakes, at their corrections where still matched, and in accepted files."""

    mistakes: Sequence[Facts]
    corrected: Sequence[Facts]
    accepted: Sequence[Sequence[Facts]]


def conditions_for(sample: Sample, credit: float = 0) -> list[Condition]:
    """`credit` is what other evidence says, in nats, for or against there being one."""
    seen = set[Fact]().union(*sample.corrected, *(f for file in sample.accepted for f in file))
    candidates = [Condition((fact,), True) for fact in sorted(set.intersection(*sample.mistakes))]
    candidates += _lists(sample.mistakes)
    candidates += [Condition((fact,), False) for fact in sorted(seen.difference(*sample.mistakes))]
    candidates += _nearly_common(sample.mistakes)
    chosen: list[Condition] = []
    mistakes, corrected, accepted = sample.mistakes, sample.corrected, sample.accepted
    while candidates and len(chosen) < _MOST_CONDITIONS:
        if corrected:
            exact = [c for c in candidates if len(_passing(c, mistakes)) == len(mistakes)]
            best = min(exact or candidates, key=lambda c: (len(_passing(c, corrected)), _rank(c)))
            if not exact or len(_passing(best, corrected)) == len(corrected):
                break
        else:
            allowed = min(credit, 0) if chosen else credit
            gains = {c: _gain(c, mistakes, accepted, allowed) for c in candidates}
            best = max(candidates, key=gains.__getitem__)
            if gains[best] <= 0:
                break
        chosen.append(best)
        candidates.remove(best)
        corrected = _passing(best, corrected)
        accepted = [left for file in accepted if (left := _passing(best, file))]
    return chosen


def _nearly_common(mistakes: Sequence[Facts]) -> list[Condition]:
    """Among many examples one is often odd, and must not hide what all the others share."""
    counts = Counter(fact for facts in mistakes for fact in facts)
    least = max(_MANY - 1, _MOST * len(mistakes))
    return [Condition((f,), True) for f in sorted(counts) if least <= counts[f] < len(mistakes)]


def _lists(mistakes: Sequence[Facts]) -> list[Condition]:
    sorts: dict[object, list[Fact]] = defaultdict(list)
    for facts in mistakes:
        for fact in sorted(f for f in facts if f.relation in _LISTABLE):
            sorts[fact.relation, fact.terms[:-1]].append(fact)
    return [
        Condition(tuple(sorted(set(facts))), True)
        for facts in sorts.values()
        if len(facts) == len(mistakes) and 1 < len(set(facts)) <= len(mistakes) / 2
    ]


def _passing(condition: Condition, matches: Sequence[Facts]) -> list[Facts]:
    return [facts for facts in matches if facts.isdisjoint(condition.facts) != condition.wanted]


def _cost(condition: Condition) -> float:
    relation, terms = condition.facts[0]
    depth = len(terms) - 1 if relation == "has" else 0
    unlikely = not condition.wanted and relation not in _OFTEN_UNWANTED
    # That a value is a literal is often the point. That it is a name or a call seldom is.
    unlikely |= relation == "hole" and not _LITERAL.search(terms[1])
    unlikely |= relation == "has" and terms[-1] == "identifier"
    extras = depth + len(condition.facts) - 1
    return (
        _COSTS.get(relation, _USUAL_COST) + extras * _COST_OF_EXTRA + unlikely * _COST_OF_UNLIKELY
    )


def _rank(condition: Condition) -> tuple[bool, float]:
    """To tell a mistake from its correction, the lesson's own words come first."""
    relation, terms = condition.facts[0]
    worded = relation in ("opens", "says", "next says")
    return not worded, -len(terms[0]) if worded else _cost(condition)


def _gain(
    condition: Condition,
    mistakes: Sequence[Facts],
    accepted: Sequence[Sequence[Facts]],
    credit: float,
) -> float:
    if not condition.wanted and condition.facts[0].relation in _PLACES:
        return -math.inf  # that nobody has yet been corrected in some place does not excuse it
    # Each file counts once, since the matches in one file resemble each other.
    passing = sum(len(_passing(condition, file)) / len(file) for file in accepted)
    share = (passing + _DOUBT) / (len(accepted) + _DOUBT)
    # The first example of each further value explains nothing: it only put the value there.
    explained = len(_passing(condition, mistakes))
    cost = _cost(condition) + (len(mistakes) - explained) * _COST_OF_EXCEPTION
    # No pattern spells out how many statements a body has, so it gives no reason to doubt that.
    cost -= max(credit, 0) if condition.facts[0].relation == "several" else credit
    return -(explained + 1 - len(condition.facts)) * math.log(share) - cost
