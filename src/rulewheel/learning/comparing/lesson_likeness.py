"""Whether rules teach one lesson, wherever and in whichever words they were written.

It needs no project, no store and no model: only each rule's content, and vectors of its meaning.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rulewheel.checks.code.syntax_rule import METAVARIABLE
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.domain.rules import RuleContent
from rulewheel.learning.comparing.conflicts import conflict, duplicate, flags_every_mistake
from rulewheel.learning.comparing.statement_likeness import Wording, statement_likeness

# Chosen on the examples of `benchmarks/lessons/guiding.txt`.
ALIKE = 0.76


@dataclass(frozen=True)
class Teaching:
    """A rule in its public form. `vectors` are by model, as `Embedding` packs them."""

    content: RuleContent
    vectors: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def anywhere(self) -> RuleContent:
        """A scope names one repository's folders, and is no part of the lesson."""
        return self.content.model_copy(update={"scope": ()})

    @cached_property
    def said(self) -> Wording:
        return Wording.of(self.content.statement, self.vectors)

    @cached_property
    def flagged(self) -> Hashable:
        """Equal for checks that flag the same, whatever their fixes and their wildcards' names."""
        check = self.content.check
        if isinstance(check, CodeCheck):
            shapes = (repr((one.language, one.rule, one.constraints)) for one in check.rules)
            return frozenset([*map(_numbered, shapes), *(one.text for one in check.phrases)])
        return (check.swap or repr(check)) if check.runs else None

    @property
    def keys(self) -> list[Hashable]:
        """Two that are alike share one of these, unless only their vectors show it."""
        return [*filter(None, [self.flagged]), *sorted(self.said.words)]


def likeness(one: Teaching, other: Teaching) -> float:
    """From 0 to 1. From `ALIKE` on, they teach the same."""
    ours, theirs = one.anywhere, other.anywhere
    if (one.flagged and one.flagged == other.flagged) or duplicate(ours, theirs):
        return 1.0
    if ours.check.reads_files and theirs.check.reads_files:
        # Their statements come from a few templates, so only what they do can tell.
        return float(_do_the_same(ours, theirs))
    score = statement_likeness(one.said, other.said)
    both_run = ours.check.runs and theirs.check.runs
    return 0.0 if score and both_run and conflict(ours, theirs) else score


def _do_the_same(one: RuleContent, other: RuleContent) -> bool:
    if one.check.swap and other.check.swap:
        sides = zip(one.check.swap, other.check.swap, strict=True)
        return all(a == b for ours, theirs in sides for a, b in zip(ours.split(), theirs.split()))  # noqa: B905
    return flags_every_mistake(one, other) and flags_every_mistake(other, one)


def _numbered(shape: str) -> str:
    names: dict[str, int] = {}
    return METAVARIABLE.sub(
        lambda found: f"{found[0].removesuffix(found[1])}{names.setdefault(found[1], len(names))}",
        shape,
    )
