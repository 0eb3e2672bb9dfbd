"""Saying a code lesson in one sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rulewheel.checks.kinds import Phrase
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.splitting.tokens import Role
from rulewheel.learning.synthesis.facts import describe
from rulewheel.learning.synthesis.rewriting import Rewriter
from rulewheel.learning.synthesis.templates import Hole, Word, pieces, render
from rulewheel.learning.synthesis.variants import Variant
from rulewheel.syntax.kinds import is_string

_LONGEST_CODE = 110
_MOST_FORMS = 2
_PLACEHOLDERS = "xyzwvutsrqpnm"


def variants_statement(variants: Sequence[Variant], lesson: Lesson) -> str:
    main, sketches = variants[0], [_Sketch(variant) for variant in variants]
    where = "".join(f" {said}" for c in main.conditions if (said := describe(c)))
    sentence = (
        _inside_strings(main, sketches[0], lesson)
        or _about_arguments(main, sketches[0])
        or _about_statements(main, sketches)
        or _substitution(sketches)
    )
    return f"{sentence}{where}." if sentence else example_statement(lesson)


def _inside_strings(main: Variant, sketch: "_Sketch", lesson: Lesson) -> str | None:
    touched = [node for site in main.sites for node in site.delta.removed + site.delta.added]
    if not all(node.is_string for node in touched) or not all(
        s.change.old and s.change.new for s in main.sites
    ):
        return None
    old, new = (" ".join(lesson.changed(sign, Role.TEXT, Role.KEYWORD)) for sign in "-+")
    place = "strings" if sketch.is_bare else code(sketch.wrong)
    if old and new:
        return f"In {place}, write {code(new)} instead of {code(old)}"
    return (
        f"In {place}, leave out {code(old)}" if old else new and f"In {place}, include {code(new)}"
    )


def _about_arguments(main: Variant, sketch: "_Sketch") -> str | None:
    """A named argument that everyone added, or everyone dropped."""
    change = main.sites[0].change
    items = [node for node in change.old + change.new if node.named]
    if (change.old and change.new) or len(items) != 1 or not change.old_parent.callee:
        return None
    if not (items[0].children and items[0].children[0].is_label) or "(" not in sketch.wrong:
        return None
    texts = {n.text for s in main.sites for n in s.change.old + s.change.new if n.named}
    argument = items[0].text if len(texts) == 1 else items[0].children[0].text
    call = code(f"{sketch.wrong.partition('(')[0]}(...)")
    return f"{'Pass' if change.new else 'Do not pass'} {code(argument)} to {call}"


def _about_statements(main: Variant, sketches: Sequence["_Sketch"]) -> str | None:
    site = main.sites[0]
    if all(one.replacement == [] for one in main.sites):
        return f"Do not leave {_either(s.wrong for s in sketches)} in the code"
    if site.change.old or site.replacement is not None or sketches[0].is_bare:
        return None
    added = "\n".join(node.text for node in site.change.new)
    verb = "Start" if site.change.old_parent in site.nodes[0].walk() else "Follow"
    return f"{verb} {code(sketches[0].wrong)} with {code(added)}"


def _substitution(sketches: Sequence["_Sketch"]) -> str | None:
    rights = sketches[0].rights()
    if sketches[0].is_bare:
        return None
    if not rights or rights == [sketches[0].wrong]:
        return f"Do not write {_either(s.wrong for s in sketches)}"
    same_cure = [s.wrong for s in sketches if s.rights() == rights]
    sentence = f"Use {_either(rights)} instead of {_either(same_cure)}"
    other = next((s for s in sketches if s.wrong not in same_cure and s.rights()), None)
    if other and len(sentence) + len(other.wrong) < _LONGEST_CODE - 20:
        sentence += f", and {_either(other.rights()[:1])} instead of {code(other.wrong)}"
    return sentence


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
        same = all(other.right == edit.right for other in lesson.edits)
        return f"Do not forget {'' if same else 'code like '}{code(edit.right)}."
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
        rewriters = (Rewriter(holes, index, known) for index in range(len(runs)))
        forms = Counter(
            _tidy(r.written(run, self._spell)) for r, run in zip(rewriters, runs, strict=True)
        )
        (first, count), *others = forms.most_common(_MOST_FORMS)
        return [first] if count * 2 > len(runs) else [first, *(form for form, _ in others)]

    def _spell(self, hole: Hole) -> str:
        if _is_text(hole):
            return hole.string or '"..."'
        if not hole.many and hole.runs[0][0].is_arguments:
            return "(...)"
        return "..." if hole.many else self._names.get(hole.name, "...")


def _is_text(hole: Hole) -> bool:
    return hole.kind is not None and is_string(hole.kind)


def _tidy(text: str) -> str:
    return re.sub(r"\.\.\.(, \.\.\.)+", "...", text.replace("…", "...")).removesuffix(";")
