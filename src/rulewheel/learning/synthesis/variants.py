"""One ast-grep rule for each shape that a lesson takes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ast_grep_py import SgNode

from rulewheel.checks.kinds import CodeCheck, SyntaxRule
from rulewheel.checks.matching import matching_nodes
from rulewheel.learning.splitting.features import texts_of
from rulewheel.learning.splitting.tokens import Role
from rulewheel.learning.synthesis.backtesting import hits_at, lingering, reproduces
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.facts import Condition, Fact, constrained, facts_of
from rulewheel.learning.synthesis.generalizing import Generalizer
from rulewheel.learning.synthesis.narrowing import Sample, conditions_for
from rulewheel.learning.synthesis.patterns import anchor_of, syntax_rules
from rulewheel.learning.synthesis.rewriting import Rewriter
from rulewheel.learning.synthesis.shapes import by_shape, shared_words
from rulewheel.learning.synthesis.structure import by_structure, has_spare_clause
from rulewheel.learning.synthesis.templates import (
    Branch,
    Hole,
    Template,
    Word,
    holes_of,
    metavariable,
    pieces,
)
from rulewheel.syntax.source import Source

_MOST_SHAPES = 6
_MOST_PIECES = 80
_MATCHES_PER_FILE = 6
_WORDS = (Role.NAME, Role.KEYWORD, Role.OPERATOR, Role.VARIABLE, Role.TEXT, Role.NUMBER)


@dataclass(frozen=True)
class Variant:
    """`rules` all say the same: ast-grep needs two for an item that may end its list or not."""

    sites: Sequence[Site]
    templates: Sequence[Template]
    rules: tuple[SyntaxRule, ...]
    conditions: tuple[Condition, ...] = ()

    @property
    def holes(self) -> list[Hole]:
        return list({h.name: h for t in self.templates for h in holes_of(t)}.values())

    @property
    def check(self) -> CodeCheck:
        return CodeCheck(self.rules)

    def narrowed(self, conditions: Sequence[Condition]) -> "Variant":
        rules = self.rules
        for condition in conditions:
            rules = tuple(constrained(rule, condition) for rule in rules)
        return replace(self, rules=rules, conditions=(*self.conditions, *conditions))


def variants_for(sites: Sequence[Site], accepted: Sequence[Source]) -> list[Variant]:
    """Each catches its own sites and none of their corrections."""
    shared, words = shared_words(sites), _lesson_words(sites)
    groups = by_shape(sites)[:_MOST_SHAPES]
    variants = [variant for group in groups for variant in _drafted(group, shared, words)]
    variants = list({repr(v.rules): v for v in reversed(variants)}.values())[::-1]
    if len(variants) > 1:  # what surrounds the mistake is learned from all shapes together
        common = conditions_for(_sample(variants, accepted, words, together=True))
        variants = [variant.narrowed(common) for variant in variants]
    variants = [v.narrowed(conditions_for(_sample([v], accepted, words))) for v in variants]
    needed: list[Variant] = []
    for variant in (_with_fix(v) for v in variants if _is_specific(v) and _is_sound(v)):
        if not any(_makes_needless(earlier, variant) for earlier in needed):
            needed.append(variant)
    return needed


def _makes_needless(one: Variant, other: Variant) -> bool:
    cases = [site.case for site in other.sites]
    if other.rules[0].fix is not None:
        return all(reproduces(one.check, case) for case in cases)
    return all(hits_at(one.check, case.before, case.differing[0]) for case in cases)


def _lesson_words(sites: Sequence[Site]) -> list[str]:
    counts = Counter(
        word
        for site in sites
        for word in {w for sign in "-+" for w in texts_of(site.case.edit.features, sign, *_WORDS)}
    )
    return sorted(word for word, count in counts.items() if count > len(sites) / 2)


def _drafted(group: Sequence[Site], shared: set[str], words: list[str]) -> Iterator[Variant]:
    """One variant for the group. Where none tells mistake from correction, one for each site."""
    templates = Generalizer(group, shared).templates()
    if sum(len(list(pieces(template))) for template in templates) > _MOST_PIECES:
        return
    if rules := _rules(templates, group):
        if len(templates) == 1 and has_spare_clause(templates[0]):
            rules += (replace(rules[0], rule=by_structure(templates[0], True), constraints={}),)
        variant = Variant(group, templates, rules)
        variant = variant.narrowed(conditions_for(_sample([variant], [], words)))
        if _is_sound(variant):
            yield variant
            return
    if len(group) > 1:
        for site in group[:_MOST_SHAPES]:
            yield from _drafted([site], shared, words)


def _rules(templates: Sequence[Template], sites: Sequence[Site]) -> tuple[SyntaxRule, ...]:
    closed = [_without_open_end(template) for template in templates]
    return syntax_rules([templates] if closed == list(templates) else [templates, closed], sites)


def _without_open_end(template: Template) -> Template:
    if not isinstance(template, Branch):
        return template
    parts = [_without_open_end(part) for part in template.parts]
    many = [isinstance(part, Hole) and part.many for part in parts]
    return Branch(template.node, tuple(parts[:-1] if sum(many) > 1 and many[-1] else parts))


def _sample(
    variants: Sequence[Variant],
    accepted: Sequence[Source],
    words: list[str],
    together: bool = False,
) -> Sample:
    def facts(node: SgNode, variant: Variant) -> set[Fact]:
        found = facts_of(node, [hole.name for hole in variant.holes if not hole.many], words)
        inner = ("hole", "hole says", "has", "several")
        return {fact for fact in found if not (together and fact.relation in inner)}

    mistakes, corrected = [], []
    for variant in variants:
        for site in variant.sites:
            place = site.nodes[anchor_of(site)]
            hits = hits_at(variant.check, site.case.before, (place.start, place.end))
            exact = [h.node for h in hits if (h.start, h.end) == (place.start, place.end)]
            mistakes.append(facts(exact[0] if exact and exact[0] else place.raw, variant))
            if not together:
                hits = lingering(variant.check, site.case)
                corrected += [facts(hit.node, variant) for hit in hits if hit.node]
    elsewhere = [
        [
            facts(node, variant)
            for variant in variants
            for rule in variant.rules
            for node in matching_nodes(rule, source)[:_MATCHES_PER_FILE]
        ]
        for source in accepted
    ]
    return Sample(mistakes, corrected, [matches for matches in elsewhere if matches])


def _is_sound(variant: Variant) -> bool:
    return all(
        hits_at(variant.check, site.case.before, site.case.edit.old_span)
        and not lingering(variant.check, site.case)
        for site in variant.sites
    )


def _is_specific(variant: Variant) -> bool:
    """`$A()` is every call, unless a condition says which. A bare `$A` needs its kind."""
    parts = [piece for template in variant.templates for piece in pieces(template)]
    spelled = any(isinstance(part, Word) for part in parts)
    return bool(spelled or variant.rules[0].constraints or (len(parts) > 1 and variant.conditions))


def _with_fix(variant: Variant) -> Variant:
    """A fix is offered only if it makes the very edits that people made."""
    sites = variant.sites
    if len(variant.templates) > 1 or any(site.replacement is None for site in sites):
        return variant
    needed = next((site.case.edit.imports for site in sites if site.case.edit.imports), ())
    # A site that fills every hole shows best where each one goes.
    order = sorted(range(len(sites)), key=lambda i: sum(not h.runs[i] for h in variant.holes))
    for index in order[:3]:
        fix = Rewriter(variant.holes, index).written(sites[index].replacement or ())
        rules = tuple(_fixing(rule, fix, needed, variant) for rule in variant.rules)
        results = [reproduces(CodeCheck(rules), site.case) for site in sites]
        if False not in results and results.count(True) * 2 > len(results):
            return replace(variant, rules=rules)
    return variant


def _fixing(rule: SyntaxRule, fix: str, imports: tuple[str, ...], variant: Variant) -> SyntaxRule:
    if "pattern" not in rule.rule and rule is not variant.rules[0]:
        return rule
    for hole in variant.holes:
        if hole.many and metavariable(hole) not in str(rule.rule):
            fix = fix.replace(f", {metavariable(hole)}", "")
    return replace(rule, fix=fix, imports=imports)
