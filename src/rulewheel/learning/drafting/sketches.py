"""A variant as a person would jot it down: `x` for a hole, `...` for many."""

import re
from collections import Counter

from rulewheel.checks.code.conditions import Condition, describe, with_article
from rulewheel.learning.synthesis.fix_template import FixWriter
from rulewheel.learning.synthesis.templates import Hole, Spelled, render
from rulewheel.learning.synthesis.variant import Variant
from rulewheel.syntax.kinds import is_string
from rulewheel.syntax.node_sorts import is_a

_PLACEHOLDERS = "xyzwvutsrqpnm"
_MOST_FORMS = 2


class Sketch:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        usual = {hole.name: name for hole in variant.holes if (name := hole.usual_name)}
        taken = {p.text for p in variant.pieces if isinstance(p, Spelled)} | {*usual.values()}
        # Two lists that are both `...` could not be told apart afterwards.
        filled = [hole for hole in variant.holes if hole.many and all(hole.runs)]
        lists = Counter(_holder(hole) for hole in filled)
        lettered = [
            hole.name
            for hole in variant.holes
            if (hole in filled and lists[_holder(hole)] > 1 if hole.many else not _is_text(hole))
            and hole.name not in usual
        ]
        free = [name for name in _PLACEHOLDERS if name not in taken]
        self._names = dict(zip(lettered, free, strict=False)) | usual
        self.is_bare = all(isinstance(template, Hole) for template in variant.templates)
        self.wrong = _tidy("\n".join(render(t, self._spell) for t in variant.templates))

    def rights(self) -> list[str]:
        """What people wrote instead, the commonest first."""
        sites = self._variant.sites
        runs = [site.replacement for site in sites if site.replacement]
        if len(runs) < len(sites):
            return []
        words = Counter(w for run in runs for w in {leaf.text for n in run for leaf in n.leaves()})
        known = {word for word, count in words.items() if count * 2 > len(runs)}
        holes = self._variant.holes
        rewriters = (FixWriter(holes, index, known) for index in range(len(runs)))
        forms = Counter(
            _tidy(r.written(run, self._spell)) for r, run in zip(rewriters, runs, strict=True)
        )
        ranked = sorted(forms, key=lambda form: (-forms[form], len(form)))
        if forms[ranked[0]] * 2 > len(runs):
            return ranked[:1]
        # A second form is worth saying only if it calls something else.
        by_words = {frozenset(re.findall(r"\w+(?=[(.])", form)): form for form in reversed(ranked)}
        return [form for form in ranked if form in by_words.values()][:_MOST_FORMS]

    def where(self) -> str:
        """The conditions that a reader needs to know, each after a space."""
        phrases = (self._on_hole(c) or describe(c) for c in self._variant.conditions)
        return "".join(f" {phrase}" for phrase in dict.fromkeys(phrases) if phrase)

    def _on_hole(self, condition: Condition) -> str | None:
        relation, terms = condition.facts[0]
        name = self._names.get(terms[0]) if relation.startswith("hole") else None
        values = [fact.terms[-1] for fact in condition.facts] if name else []
        if name is None or len(name) > 1 or self.is_bare:
            return None
        if relation == "hole":
            what = " or ".join(map(with_article, values))
        elif relation == "hole literal":
            what = "a literal"
        else:
            what = "a call of " * (relation == "hole calls") + " or ".join(f"`{v}`" for v in values)
        return f"where `{name}` is {'' if condition.wanted else 'not '}{what}"

    def _spell(self, hole: Hole) -> str:
        if _is_text(hole):
            opening = "/" if hole.kind == "regex" else hole.opening or '"'
            return hole.string or f"{opening}...{opening[-1]}"
        if not hole.many and hole.runs[0][0].is_arguments:
            return "(...)"
        return self._names.get(hole.name, "...")


def _holder(hole: Hole) -> str | None:
    return parent.kind if (parent := hole.runs[0][0].parent) else None


def _is_text(hole: Hole) -> bool:
    return hole.kind is not None and (is_string(hole.kind) or is_a(hole.kind, "string"))


def _tidy(text: str) -> str:
    return re.sub(r"\.\.\.(, \.\.\.)+", "...", text.replace("…", "...")).removesuffix(";")
