"""What variants match in a lesson's own files and in accepted code."""

from collections import Counter
from collections.abc import Sequence

from ast_grep_py import SgNode

from rulewheel.checks.code.conditions import Fact, facts_of
from rulewheel.checks.code.syntax_rule import SyntaxRule, matching_nodes
from rulewheel.learning.splitting.features import texts_of
from rulewheel.learning.splitting.tokens import WordRole
from rulewheel.learning.synthesis.backtest import hits_at, lingering
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.choose_conditions import Sample
from rulewheel.learning.synthesis.patterns import anchor_of
from rulewheel.learning.synthesis.variant import Variant
from rulewheel.syntax.source import Source, span
from rulewheel.text.redaction.values import REDACTED

_MATCHES_PER_FILE = 6
_WORDS = set(WordRole) - {WordRole.PUNCTUATION, WordRole.KIND}
# These differ from one shape to the next, so they say nothing of several together.
_INNER = ("hole", "has", "several")


class VariantMatches:
    def __init__(self, sites: Sequence[Site], accepted: Sequence[Source]) -> None:
        self.sites = sites
        self._accepted = accepted
        self._matches: dict[str, list[list[SgNode]]] = {}
        counts = Counter(word for site in sites for word in _changed_words(site))
        self._words = sorted(word for word, count in counts.items() if count > len(sites) / 2)

    def sample(self, variants: Sequence[Variant], accepted: bool = True) -> Sample:
        """Of several variants, only what surrounds them. Without `accepted`, no other code."""
        together = len(variants) > 1
        mistakes, corrected = [], []
        elsewhere: list[list[set[Fact]]] = [[] for _ in self._accepted]

        def facts(node: SgNode, variant: Variant) -> set[Fact]:
            found = facts_of(node, [h.name for h in variant.holes if not h.many], self._words)
            return {fact for fact in found if not (together and fact.relation.startswith(_INNER))}

        for variant in variants:
            for site in variant.sites:
                mistakes.append(facts(_match_at(site, variant), variant))
                hits = [] if together else lingering(variant.check, site.case)
                corrected += [facts(hit.node, variant) for hit in hits if hit.node]
            for rule in variant.rules if accepted else ():
                for file, nodes in zip(elsewhere, self._in_accepted(rule), strict=True):
                    file += [facts(node, variant) for node in nodes[:_MATCHES_PER_FILE]]
        return Sample(mistakes, corrected, [file for file in elsewhere if file])

    def spread(self, variants: Sequence[Variant]) -> float:
        """How much accepted code they match. The matches in one file resemble each other."""
        places = {
            (index, span(node))
            for variant in variants
            for rule in variant.rules
            for index, nodes in enumerate(self._in_accepted(rule))
            for node in nodes
        }
        return float(sum(count**0.5 for count in Counter(i for i, _ in sorted(places)).values()))

    def _in_accepted(self, rule: SyntaxRule) -> list[list[SgNode]]:
        if (key := repr((rule.rule, rule.constraints))) not in self._matches:
            self._matches[key] = [matching_nodes(rule, source) for source in self._accepted]
        return self._matches[key]


def _changed_words(site: Site) -> set[str]:
    words = {word for sign in "-+" for word in texts_of(site.case.edit.features, sign, *_WORDS)}
    return words - {REDACTED}


def _match_at(site: Site, variant: Variant) -> SgNode:
    """The site's node, with its holes filled."""
    place = site.nodes[anchor_of(site)]
    hits = hits_at(variant.check, site.case.before, (place.start, place.end))
    exact = (h.node for h in hits if h.node and (h.start, h.end) == (place.start, place.end))
    return next(exact, place.raw)
