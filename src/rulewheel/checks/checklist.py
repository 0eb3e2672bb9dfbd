"""Several checks that run on the same files."""

from collections.abc import Sequence

from rulewheel.checks.allowance import Allowance
from rulewheel.checks.code.one_pass_search import Shape, sift
from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds.protocol import Check
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.source import Source


class Checklist:
    def __init__(self, checks: Sequence[Check], language: str | None) -> None:
        self._checks = checks
        self._shapes = [_shapes_of(check, language) for check in checks]
        self._owners = {shape: index for index, own in enumerate(self._shapes) for shape in own}
        self._literal = {index for index, check in enumerate(checks) if check.needed_texts}

    def hits(
        self, chosen: Sequence[int], source: Source, allowance: Allowance | None = None
    ) -> dict[int, list[Hit]]:
        """What each chosen check finds, by its index, unless that is nothing."""
        nodes = sift(
            [shape for index in chosen for shape in self._shapes[index]], source, allowance
        )
        by_rule = {id(shape.rule): found for shape, found in nodes.items()}
        likely = self._literal.intersection(chosen).union(self._owners[shape] for shape in nodes)
        found = {
            index: self._checks[index].find(source, lambda rule, _: by_rule.get(id(rule), []))
            for index in sorted(likely)
        }
        if allowance:
            for index in sorted(self._literal.intersection(found)):
                found[index] = allowance.first_of(found[index], lambda hit: (hit.start, hit.end))
        return {index: hits for index, hits in found.items() if hits}


def _shapes_of(check: Check, language: str | None) -> list[Shape]:
    if language is None:
        return []
    family = family_of(language)
    return [
        Shape(rule, language) for rule in check.syntax_rules if family_of(rule.language) == family
    ]
