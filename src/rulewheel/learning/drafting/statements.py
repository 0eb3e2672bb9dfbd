"""Saying a code lesson in one sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rulewheel.checks.kinds import Phrase
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.synthesis.facts import describe
from rulewheel.learning.synthesis.rewriting import Rewriter
from rulewheel.learning.synthesis.templates import Hole, Template, Word, pieces, render
from rulewheel.learning.synthesis.variants import Variant
from rulewheel.syntax.kinds import is_string

_LONGEST_CODE = 110
_MOST_FORMS = 2
_PLACEHOLDERS = "xyzwvutsrqpnm"


def variants_statement(variants: Sequence[Variant], lesson: Lesson) -> str:
    main = variants[0]
    if not any(isinstance(p, Word) for template in main.templates for p in pieces(template)):
        return example_statement(lesson)  # the point is inside a string, which no pattern shows
    where = "".join(f" {said}" for c in main.conditions if (said := describe(c)))
    sketches = [_Sketch(variant) for variant in variants]
    wrong, rights = sketches[0].wrong, sketches[0].rights()
    if all(site.replacement == [] for site in main.sites):
        return f"Do not leave {_either(s.wrong for s in sketches)} in the code{where}."
    if not rights and not main.sites[0].change.old:
        added = " ".join(node.text for node in main.sites[0].change.new)
        verb = (
            "Start"
            if main.sites[0].change.old_parent in main.sites[0].nodes[0].walk()
            else "Follow"
        )
        return f"{verb} {code(wrong)} with {code(added)}{where}."
    if not rights or rights == [wrong]:
        return f"Do not write {_either(s.wrong for s in sketches)}{where}."
    same_cure = [s.wrong for s in sketches if s.rights() == rights]
    statement = f"Use {_either(rights)} instead of {_either(same_cure)}"
    other = next((s for s in sketches if s.wrong not in same_cure and s.rights()), None)
    if other and len(statement) + len(other.wrong) < _LONGEST_CODE - 20:
        statement += f", and {_either(other.rights()[:1])} instead of {code(other.wrong)}"
    return f"{statement}{where}."


def phrase_statement(phrase: Phrase) -> str:
    where = " in comments" if phrase.within == "comment" else ""
    if phrase.fix and phrase.fix.strip():
        return f"Use {code(phrase.fix)} instead of {code(phrase.text)}{where}."
    return f"Do not write {code(phrase.text)}{where}."


def example_statement(lesson: Lesson) -> str:
    """Where no pattern can say it, the clearest correction does."""
    edit = lesson.typical()[0]
    if not edit.right.strip():
        return f"Leave out code like {code(edit.wrong)}."
    if not edit.wrong.strip():
        return f"Do not forget code like {code(edit.right)}."
    return f"Write code like {code(edit.right)}, not like {code(edit.wrong)}."


def code(text: str) -> str:
    """On one line, as a Markdown code span that the text cannot break out of."""
    line = re.sub(
        r"(?<![:{(\[,;])[ \t]*\n\s*(?![\s})\]]|else|elif|except|finally)", "; ", text.strip()
    )
    line = " ".join(line.split())
    line = line if len(line) <= _LONGEST_CODE else f"{line[:_LONGEST_CODE]}…"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _either(forms: Iterable[str]) -> str:
    return " or ".join(map(code, list(dict.fromkeys(forms))[:_MOST_FORMS]))


class _Sketch:
    """A variant as a person would jot it down: `x` for a hole, `...` for many."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        taken = {p.text for t in variant.templates for p in pieces(t) if isinstance(p, Word)}
        free = [name for name in _PLACEHOLDERS if name not in taken]
        single = [h.name for h in variant.holes if not h.many and not _is_text(h)]
        self._names = dict(zip(single, free, strict=False))
        self.wrong = self._written(variant.templates)

    def rights(self) -> list[str]:
        """What people wrote instead, the commonest first."""
        sites = self._variant.sites
        runs = [site.replacement for site in sites if site.replacement]
        if len(runs) < len(sites):
            return []
        known = set.intersection(*({leaf.text for n in run for leaf in n.leaves()} for run in runs))
        holes = self._variant.holes
        forms = Counter(
            self._written(Rewriter(holes, i, known).items(run)) for i, run in enumerate(runs)
        )
        (first, count), *others = forms.most_common(_MOST_FORMS)
        return [first] if count * 2 > len(runs) else [first, *(form for form, _ in others)]

    def _written(self, templates: Sequence[Template]) -> str:
        text = "\n".join(render(template, self._spell) for template in templates)
        return re.sub(r"\.\.\.(, \.\.\.)+", "...", text.replace("…", "...")).removesuffix(";")

    def _spell(self, hole: Hole) -> str:
        if _is_text(hole):
            return hole.string or '"..."'
        return "..." if hole.many else self._names.get(hole.name, "...")


def _is_text(hole: Hole) -> bool:
    return hole.kind is not None and is_string(hole.kind)
