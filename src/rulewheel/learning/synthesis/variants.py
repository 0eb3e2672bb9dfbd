"""One ast-grep rule for each shape that a lesson takes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.learning.synthesis.backtest import hits_at, reproduces
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.choose_conditions import conditions_for
from rulewheel.learning.synthesis.fixes import with_fix
from rulewheel.learning.synthesis.generalize import Generalizer, TooWideError
from rulewheel.learning.synthesis.implied_conditions import implied_conditions
from rulewheel.learning.synthesis.inferred_shapes import is_justified, loses_the_point, mirrored
from rulewheel.learning.synthesis.patterns import syntax_rules
from rulewheel.learning.synthesis.shapes import Shared, by_shape
from rulewheel.learning.synthesis.structure import by_structure, has_spare_clause
from rulewheel.learning.synthesis.templates import Branch, Hole, Template, pieces
from rulewheel.learning.synthesis.variant import Variant
from rulewheel.learning.synthesis.variant_matches import VariantMatches
from rulewheel.syntax.source import Source

_MOST_SHAPES = 6
_MOST_PIECES = 80
_ENOUGH = 3
_PLAIN_PIECES = 8
# In nats.
_MOST_SURPRISE, _MOST_DOUBT, _DOUBT_PER_PIECE = 5.0, 4.0, 0.5


def variants_for(sites: Sequence[Site], accepted: Sequence[Source]) -> list[Variant]:
    """The commonest shape first, and the inferred ones last."""
    evidence, shared = VariantMatches(sites, accepted), Shared.by(sites)
    groups = by_shape(sites)[:_MOST_SHAPES]
    variants = [variant for group in groups for variant in _drafted(group, shared, evidence)]
    variants = list({repr(v.rules): v for v in reversed(variants)}.values())[::-1]
    variants.sort(key=lambda variant: -len(variant.sites))
    if len(variants) > 1:  # what surrounds the mistake is learned from all shapes together
        common = conditions_for(evidence.sample(variants), _credit(variants[0]))
        variants = [variant.narrowed(common) for variant in variants]
    variants = [v.narrowed(conditions_for(evidence.sample([v]), _credit(v))) for v in variants]
    variants = [v for v in variants if v.is_specific and v.caught and v.spares(v.sites)]
    variants = _in_proportion(variants, evidence)
    needed: list[Variant] = []
    for variant in (with_fix(variant, sites) for variant in variants):
        if not any(_makes_needless(earlier, variant) for earlier in needed):
            needed.append(variant)
    needed += _cover(needed, shared, evidence)
    spelled = {repr(variant.rules[0].rule) for variant in needed}
    twins = [twin for variant in needed for twin in mirrored(variant, evidence)]
    return needed + [twin for twin in twins if repr(twin.rules[0].rule) not in spelled]


def _credit(variant: Variant) -> float:
    """The more a pattern already spells out, the less likely it is to need a condition."""
    return -min(_MOST_DOUBT, _DOUBT_PER_PIECE * max(0, len(variant.pieces) - _PLAIN_PIECES))


def _in_proportion(variants: list[Variant], evidence: VariantMatches) -> list[Variant]:
    """A shape that is seldom corrected, yet is most of what matches, lacks a condition."""
    kept = []
    for variant in variants:
        others = [other for other in variants if other is not variant]
        elsewhere = sum(len(other.sites) for other in others) - len(others)
        if elsewhere <= len(variant.sites):
            kept.append(variant)
            continue
        surprise = elsewhere * math.log(
            (evidence.spread(variants) + 1) / (evidence.spread(others) + 1)
        )
        if surprise <= _MOST_SURPRISE:
            kept.append(variant)
        elif conditions := conditions_for(evidence.sample([variant]), credit=_MOST_SURPRISE / 2):
            kept.append(variant.narrowed(conditions))
    return kept


def _cover(variants: Sequence[Variant], shared: Shared, evidence: VariantMatches) -> list[Variant]:
    """One pattern for several shapes. Where examples keep differing, the next one will too."""

    def kinds(site: Site) -> tuple[str, ...]:
        return tuple(node.kind for node in site.nodes)

    usual = Counter(map(kinds, evidence.sites)).most_common(1)[0][0]
    sites = [site for site in evidence.sites if kinds(site) == usual]
    shapes = [variant for variant in variants if kinds(variant.sites[0]) == usual]
    if len(sites) < _ENOUGH or any(len(shape.sites) == len(sites) for shape in shapes):
        return []
    if (cover := _generalized(sites, shared, evidence)) is None or loses_the_point(cover):
        return []
    if any(
        shape.rules[0].rule.get("pattern") == cover.rules[0].rule.get("pattern", "")
        for shape in shapes
    ):
        return []  # it would only undo that shape's conditions
    cover = cover.narrowed(conditions_for(evidence.sample([cover]), _credit(cover)))
    fair = (
        cover.spares(evidence.sites) and cover.is_specific and is_justified(cover, shapes, evidence)
    )
    return [replace(with_fix(cover, evidence.sites), inferred=True)] if fair else []


def _makes_needless(one: Variant, other: Variant) -> bool:
    cases = [site.case for site in other.sites]
    if other.rules[0].fix is not None:
        return all(reproduces(one.check, case) for case in cases)
    return all(hits_at(one.check, case.before, case.differing[0]) for case in cases)


def _drafted(group: Sequence[Site], shared: Shared, evidence: VariantMatches) -> Iterator[Variant]:
    """One variant for the group. Where none tells mistake from correction, one for each site."""
    if variant := _generalized(group, shared, evidence):
        yield variant
    elif len(group) > 1:
        for site in group[:_MOST_SHAPES]:
            yield from _drafted([site], shared, evidence)


def _generalized(group: Sequence[Site], shared: Shared, evidence: VariantMatches) -> Variant | None:
    try:
        templates = Generalizer(group, shared).templates()
    except TooWideError:
        return None
    if sum(len(list(pieces(template))) for template in templates) > _MOST_PIECES:
        return None
    if not (rules := _rules(templates, group)):
        return None
    if len(templates) == 1 and has_spare_clause(templates[0]):
        rules += (replace(rules[0], rule=by_structure(templates[0], True), constraints={}),)
    variant = Variant(group, templates, rules).narrowed(implied_conditions(templates, group))
    variant = variant.narrowed(conditions_for(evidence.sample([variant], accepted=False)))
    return variant if variant.caught == len(group) and variant.spares(group) else None


def _rules(templates: Sequence[Template], sites: Sequence[Site]) -> tuple[SyntaxRule, ...]:
    closed = [_without_open_end(template) for template in templates]
    return syntax_rules([templates] if closed == list(templates) else [templates, closed], sites)


def _without_open_end(template: Template) -> Template:
    if not isinstance(template, Branch):
        return template
    parts = [_without_open_end(part) for part in template.parts]
    many = [isinstance(part, Hole) and part.many for part in parts]
    return Branch(template.node, tuple(parts[:-1] if sum(many) > 1 and many[-1] else parts))
