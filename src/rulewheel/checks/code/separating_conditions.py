"""Conditions that tell a rule's false findings from its true ones."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ast_grep_py import SgNode

from rulewheel.checks.code.conditions import Condition, Fact, constrained, describe, facts_of
from rulewheel.checks.code.syntax_rule import METAVARIABLE, SyntaxRule

_MOST_TRIED = 30
_COSTS = {"hole says": 2, "says": 3, "inside": 4, "parent": 4, "hole": 4}
_OTHER_COST = 6


def narrower_rules(
    rule: SyntaxRule, true: Sequence[SgNode], false: Sequence[SgNode]
) -> Iterator[tuple[SyntaxRule, str, int]]:
    """Each with what it leaves out, and how hard that is to read."""
    for condition in _conditions(rule, true, false):
        cost = _COSTS.get(condition.facts[0].relation, _OTHER_COST) + condition.wanted
        yield constrained(rule, condition), _in_words(condition), cost


def _conditions(
    rule: SyntaxRule, true_nodes: Sequence[SgNode], false_nodes: Sequence[SgNode]
) -> list[Condition]:
    holes = sorted(set(METAVARIABLE.findall(str(rule.rule))))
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
