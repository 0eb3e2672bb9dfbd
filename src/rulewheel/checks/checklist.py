"""Several checks that run on the same files."""

from collections.abc import Sequence

from rulewheel.checks.find_hits import find_hits
from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds import Check, CodeCheck
from rulewheel.checks.one_pass_search import Shape, sift
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.source import Source


class Checklist:
    def __init__(self, checks: Sequence[Check], language: str | None) -> None:
        self._checks = checks
        self._shapes = [_shapes_of(check, language) for check in checks]
        self._owners = {shape: index for index, own in enumerate(self._shapes) for shape in own}
        self._literal = {
            index
            for index, check in enumerate(checks)
            if not isinstance(check, CodeCheck) or check.phrases
        }

    def hits(self, chosen: Sequence[int], source: Source) -> dict[int, list[Hit]]:
        """What `find_hits` gives for each chosen check, by its index, unless that is nothing."""
        nodes = sift([shape for index in chosen for shape in self._shapes[index]], source)
        by_rule = {id(shape.rule): found for shape, found in nodes.items()}
        likely = self._literal.intersection(chosen).union(self._owners[shape] for shape in nodes)
        found = {
            index: find_hits(self._checks[index], source, lambda rule, _: by_rule.get(id(rule), []))
            for index in sorted(likely)
        }
        return {index: hits for index, hits in found.items() if hits}


def _shapes_of(check: Check, language: str | None) -> list[Shape]:
    if language is None or not isinstance(check, CodeCheck):
        return []
    family = family_of(language)
    return [Shape(rule, language) for rule in check.rules if family_of(rule.language) == family]
