"""Many ast-grep rules in one pass over a tree.

A file's words rule most of them out. The rest are tried as one rule, and the few nodes that it
matches are then put to each rule that could be the reason.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from ast_grep_py import SgNode

from rulewheel.checks.allowance import Allowance
from rulewheel.checks.code.prefilter import kind_of, needs_of, own_needs, vocabulary_of
from rulewheel.checks.code.syntax_rule import (
    SyntaxRule,
    has_its_word,
    matching_nodes,
    needs_each_comment,
)
from rulewheel.syntax.source import Source, span


class Shape:
    """A rule, ready for the files of one language."""

    def __init__(self, rule: SyntaxRule, language: str) -> None:
        self.rule = rule
        self._language = language
        self.loose = _without_constraints(rule)
        self.needs = needs_of(self.loose, language)

    @cached_property
    def kind(self) -> str | None:
        return kind_of(self.rule.rule, self._language)

    @cached_property
    def shares_a_pass(self) -> bool:
        """One rule that ast-grep refuses would fail the pass for all."""
        config: Any = {"rule": self.loose, "constraints": self.rule.constraints}
        try:
            Source("", self._language).root.find(config)
        except Exception:  # noqa: BLE001 - the bare base class; alone, the rule raises it again
            return False
        return True

    @cached_property
    def own_words(self) -> frozenset[bytes]:
        return own_needs(self.rule.rule, self._language).words

    def match(self, node: SgNode) -> SgNode | None:
        """The same node, with the captures that a fix needs."""
        config: Any = {"rule": self.rule.rule, "constraints": self.rule.constraints}
        found = node.find(config)
        same = found and found.kind() == node.kind() and span(found) == span(node)
        return found if same else None


def sift(
    shapes: Sequence[Shape], source: Source, allowance: Allowance | None = None
) -> dict[Shape, list[SgNode]]:
    """What `matching_nodes` gives for each shape. Those that match nothing may be absent."""
    possible = _possible(shapes, source.text) if shapes else []
    found: dict[Shape, list[SgNode]] = {}
    by_kind: dict[str | None, list[Shape]] = defaultdict(list)
    for shape in possible:
        if len(possible) > 1 and shape.shares_a_pass and not needs_each_comment(shape.rule, source):
            by_kind[shape.kind].append(shape)
        else:
            found[shape] = _allowed(matching_nodes(shape.rule, source), allowance)
    if not by_kind:
        return found
    # ast-grep passes over a whole `any` if none of its rules is for the node's kind.
    groups: Any = [{"any": [shape.loose for shape in group]} for group in by_kind.values()]
    for node in _allowed(source.root.find_all(any=groups), allowance):
        words = vocabulary_of(node.text())
        of_its_kind = (*by_kind.get(node.kind(), ()), *by_kind.get(None, ()))
        reasons = [shape for shape in of_its_kind if shape.own_words <= words]
        for shape in reasons:
            sure = len(reasons) == 1 and not shape.rule.constraints
            if match := node if sure else shape.match(node):
                found.setdefault(shape, []).append(match)
    # A pattern that parses as an error matches nodes that have none of its text.
    return {shape: nodes for shape, nodes in found.items() if has_its_word(shape.rule, source)}


def _allowed(nodes: list[SgNode], allowance: Allowance | None) -> list[SgNode]:
    return allowance.first_of(nodes, span) if allowance else nodes


def _possible(shapes: Sequence[Shape], text: str) -> list[Shape]:
    words, holds = vocabulary_of(text), cache(text.casefold().__contains__)
    return [shape for shape in shapes if shape.needs.are_met(words, holds)]


def _without_constraints(rule: SyntaxRule) -> dict[str, Any]:
    """A rule that matches all that this one does, and little more.

    Constraints hold for a whole search, so in a shared one each becomes a condition of its rule.
    """
    pattern = rule.rule.get("pattern")
    if not (rule.constraints and isinstance(pattern, str) and re.search(r"[^\s$A-Z\d_]", pattern)):
        return rule.rule
    conditions = [
        {"has": {"all": [constraint, {"pattern": f"${name}"}], "stopBy": "end"}}
        for name, constraint in rule.constraints.items()
        if constraint.keys() <= {"kind", "regex"}
        and re.search(rf"(?<!\$)\${re.escape(name)}\b", pattern)
    ]
    return {"all": [rule.rule, *conditions]} if conditions else rule.rule
