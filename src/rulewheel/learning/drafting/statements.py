"""Saying a code lesson in one sentence."""

import re
from collections.abc import Iterable, Sequence

from rulewheel.checks.code.phrase import Phrase
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.drafting.sketches import Sketch
from rulewheel.learning.splitting.bindings import Binding
from rulewheel.learning.splitting.tokens import WordRole
from rulewheel.learning.synthesis.variant import Variant
from rulewheel.syntax.node_sorts import is_a

_LONGEST_CODE = 110
_MOST_FORMS = 2


def variants_statement(variants: Sequence[Variant], lesson: Lesson) -> str:
    # Where no two examples have one shape, only the pattern that covers them says the lesson.
    lone = all(len(variant.sites) == 1 for variant in variants if not variant.inferred)
    covers = [v for v in variants if v.inferred and len(v.sites) > 1] if lone else []
    variants = covers[:1] or [variant for variant in variants if not variant.inferred]
    main, sketches = variants[0], [Sketch(variant) for variant in variants]
    sentence = (
        _inside_strings(main, sketches[0], lesson)
        or _about_arguments(main, sketches[0])
        or _about_statements(main, sketches)
        or _substitution(sketches)
    )
    return f"{sentence}{sketches[0].where()}." if sentence else example_statement(lesson)


def _inside_strings(main: Variant, sketch: Sketch, lesson: Lesson) -> str | None:
    touched = [node for site in main.sites for node in site.delta.removed + site.delta.added]
    if not all(node.is_string for node in touched) or not all(
        s.change.old and s.change.new for s in main.sites
    ):
        return None
    old, new = (" ".join(lesson.changed(sign, WordRole.TEXT, WordRole.KEYWORD)) for sign in "-+")
    place = "strings" if sketch.is_bare else code(sketch.wrong)
    if old and new:
        return f"In {place}, write {code(new)} instead of {code(old)}"
    return (
        f"In {place}, leave out {code(old)}" if old else new and f"In {place}, include {code(new)}"
    )


def _about_arguments(main: Variant, sketch: Sketch) -> str | None:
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


def _about_statements(main: Variant, sketches: Sequence[Sketch]) -> str | None:
    site = main.sites[0]
    if all(one.replacement == [] for one in main.sites):
        return f"Do not leave {_either(s.wrong for s in sketches)} in the code"
    if site.change.old or site.replacement is not None or sketches[0].is_bare:
        return None
    added = "\n".join(node.text for node in site.change.new)
    verb = "Start" if site.change.old_parent in site.nodes[0].walk() else "Follow"
    return f"{verb} {code(sketches[0].wrong)} with {code(added)}"


def _substitution(sketches: Sequence[Sketch]) -> str | None:
    rights = sketches[0].rights()
    if sketches[0].is_bare or len(sketches[0].wrong) > _LONGEST_CODE:
        return None
    if rights == [sketches[0].wrong] or rights == ["..."]:
        return None  # the sketch has lost the difference
    if not rights:
        return f"Do not write {_either(s.wrong for s in sketches)}"
    same_cure = [s.wrong for s in sketches if s.rights() == rights]
    sentence = f"Use {_either(rights)} instead of {_either(same_cure)}"
    others = (s for s in sketches if s.wrong not in same_cure and not s.is_bare and s.rights())
    other = next(others, None)
    if (
        other
        and not sketches[0].where()
        and len(sentence + other.wrong + other.rights()[0]) < _LONGEST_CODE
    ):
        sentence += f", and {_either(other.rights()[:1])} instead of {code(other.wrong)}"
    return sentence


def unused_statement(binding: Binding) -> str:
    if binding.is_import:
        return "Do not import a name that nothing uses."
    around = binding.declaration.kind
    what = "a loop variable" if is_a(around, "loop") else "a variable"
    what = "a parameter" if around.endswith("parameters") else what
    what = "a caught error" if around == "catch_clause" else what
    return f"Do not {'unpack into' if binding.path else 'name'} {what} that nothing uses."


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
        r"(?<![:{(\[,;])(?<!else)[ \t]*\n\s*(?![\s})\]]|else|elif|except|finally)",
        "; ",
        text.strip(),
    )
    line = " ".join(line.split())
    line = line if len(line) <= _LONGEST_CODE else f"{line[:_LONGEST_CODE]}…"
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _either(forms: Iterable[str]) -> str:
    return " or ".join(map(code, list(dict.fromkeys(forms))[:_MOST_FORMS]))
