"""Shapes that nobody has corrected yet, but that the corrected ones imply."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewheel.learning.splitting.tokens import WordRole, role_of
from rulewheel.learning.synthesis.patterns import syntax_rules
from rulewheel.learning.synthesis.templates import Branch, Spelled, Template
from rulewheel.learning.synthesis.variant import Variant
from rulewheel.learning.synthesis.variant_matches import VariantMatches

_MIRRORS = {
    one: other
    for pair in (("==", "!="), ("===", "!=="), ("<", ">"), ("<=", ">="))
    for one, other in (pair, pair[::-1])
}
_NAMES = (WordRole.NAME, WordRole.KEYWORD)
_ENOUGH_NAMES = 3
_MOST_SURPRISE = 1.5  # nats


def mirrored(variant: Variant, evidence: VariantMatches) -> Iterator[Variant]:
    """Who corrects `x == None` means `x != None` too."""
    operators = {
        piece.text for piece in variant.pieces if isinstance(piece, Spelled) and _has_mirror(piece)
    }
    if len(operators) != 1:
        return
    templates = [_with_mirror(template) for template in variant.templates]
    if rules := syntax_rules([variant.templates, templates], variant.sites)[1:]:
        twin = Variant(variant.sites, templates, rules, inferred=True).narrowed(variant.conditions)
        if twin.spares(evidence.sites):
            yield twin


def _has_mirror(word: Spelled) -> bool:
    """Not the bracket of `List<T>`. Nor an order with a number: `> 0` is no mirror of `< 0`."""
    parent = word.node.parent
    if word.text not in _MIRRORS or not (parent and re.match("binary|comparison", parent.kind)):
        return False
    spelled = any(re.fullmatch(r"-?\d+", part.text) for part in parent.children)
    return word.text[0] not in "<>" or not spelled


def _with_mirror(template: Template) -> Template:
    if isinstance(template, Branch):
        return replace(template, parts=tuple(map(_with_mirror, template.parts)))
    if isinstance(template, Spelled) and _has_mirror(template):
        return replace(template, text=_MIRRORS[template.text])
    return template


def is_justified(cover: Variant, shapes: Sequence[Variant], evidence: VariantMatches) -> bool:
    """Whether the corrections could be a fair sample of all that one wider pattern matches.

    If the known shapes are a small part of that, people would not have kept returning to them.
    """
    known, wider = evidence.spread(shapes), evidence.spread([cover, *shapes])
    growth = (wider + 1) / (known + 1)
    returns = max(0, len(cover.sites) - len(shapes))
    return returns * math.log(growth) <= _MOST_SURPRISE


def loses_the_point(cover: Variant) -> bool:
    """It has a wildcard where the edit was made. Two names are too few to justify one."""
    for hole in (hole for hole in cover.holes if not hole.many):
        held = [(run[0], site) for run, site in zip(hole.runs, cover.sites, strict=True)]
        if all(node.children and node in site.touched for node, site in held):
            return True
        names = [node for node, _ in held if not node.children and role_of(node) in _NAMES]
        acting = all(
            node in site.touched or (node.is_callee and node.text[0].islower())
            for node, site in held
        )
        if acting and len(names) == len(held) and len({n.text for n in names}) < _ENOUGH_NAMES:
            return True
    return False
