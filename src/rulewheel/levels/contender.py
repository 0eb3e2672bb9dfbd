"""Whether two rules contradict each other, judged by what they do and by their examples."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from rulewheel.checks.kinds.protocol import Check
from rulewheel.errors import BadInputError
from rulewheel.learning.comparing.clashes import Clash
from rulewheel.learning.comparing.conduct_conflicts import Behaviour, behaviour_of, clash_in_conduct
from rulewheel.learning.comparing.scope_overlap import may_overlap
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.source import Source

_WORD, _SIGN = re.compile(r"\w+"), re.compile(r"[^\w\s]+")
LONGEST_START = 8  # in words, or a long command would cost the square of its length
_LONG_AGO = "1970-01-02T00:00:00Z"


class Contender:
    """A bundle's rule, whose `check` has been read."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields
        self.id: str = fields["id"]
        self.check: Check = fields["check"]
        self.scope: tuple[str, ...] = tuple(fields.get("scope", ()))
        self.blocks = bool(fields["blocks"] and not fields["shadow"] and self.check.runs)
        self.acts = self.blocks or bool(self.check.swap)

    @property
    def strength(self) -> tuple[bool, datetime]:
        """Within a level, a refusal goes before a rewrite, and then the newer before the older."""
        # Each journal dates a hand-written rule from when it first saw it, and all must agree.
        by_hand = self._fields.get("proposal_id") == self.id and not self._fields.get("pack")
        at = _LONG_AGO if by_hand else self._fields["approved_at"]
        approved = datetime.fromisoformat(at) if isinstance(at, str) else at
        return self.blocks and not self.check.swap, approved.astimezone()

    @cached_property
    def behaviour(self) -> Behaviour | None:
        return behaviour_of(self.check)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Each mistake with its cure."""
        if self.check.swap:
            old, new = (" ".join(side.split()) for side in self.check.swap)
            return [(old, new)]
        if self.check.watches_conduct:  # its episodes say more
            return []
        examples = (e if isinstance(e, dict) else vars(e) for e in self._fields.get("examples", ()))
        shown = [(str(e.get("wrong", "")), str(e.get("right", ""))) for e in examples]
        return [(wrong, right) for wrong, right in (*self.check.replacements, *shown) if wrong]

    @cached_property
    def families(self) -> set[str]:
        return set(map(family_of, self.check.languages))

    @cached_property
    def mistake_words(self) -> set[str]:
        return {word for wrong, right in self.pairs for word in _only_in(wrong, right)}

    @cached_property
    def mended(self) -> set[str]:
        """What it replaces. Two rules may each mend another fault of one example."""
        if self.check.swap:
            return {self.pairs[0][0]}
        return {old for old, _ in (self.check.replacements if self.check.runs else self.pairs)}

    @cached_property
    def command_starts(self) -> list[str]:
        """Each shorter command that the one which it replaces begins with."""
        words = self.check.swap[0].split()[: LONGEST_START + 1] if self.check.swap else []
        return [" ".join(words[:count]) for count in range(1, len(words))]

    @cached_property
    def cure_words(self) -> set[str]:
        return {word for wrong, right in self.pairs for word in _only_in(right, wrong)}

    def flags_the_cure_of(self, other: "Contender") -> bool:
        if not self.check.reads_files or (self.check.swap and other.check.languages != ("bash",)):
            return False
        with suppress(BadInputError):
            return any(
                self.check.find(Source(right, language))
                and not self.check.find(Source(wrong, language))
                for language in self.check.languages or other.check.languages[:1] or (None,)
                for wrong, right in other.pairs
            )
        return False


def contradiction(one: Contender, other: Contender, same_level: bool) -> Clash | None:
    """Within a level, a chain of rules and a longer command's exception are both meant."""
    clash = _clash(one, other, same_level)
    return clash if clash and may_overlap(one.scope, other.scope) else None


def _clash(one: Contender, other: Contender, same_level: bool) -> Clash | None:
    if one.check.watches_conduct or other.check.watches_conduct:
        ours, theirs = one.behaviour, other.behaviour
        meet = ours and theirs and ours.may_meet(theirs)
        return clash_in_conduct(ours, theirs) if meet and ours and theirs else None
    if one.families and other.families and one.families.isdisjoint(other.families):
        return None
    cures = dict(other.pairs)
    if any(cures.get(right) == wrong != right for wrong, right in one.pairs):
        return Clash.OPPOSITE
    if _replace_differently(one, other, same_level):
        return Clash.OTHER_CURE
    flagged = [
        not a.mistake_words.isdisjoint(b.cure_words) and a.flags_the_cure_of(b)
        for a, b in ((one, other), (other, one))
    ]
    if all(flagged):
        return Clash.OPPOSITE
    return Clash.FLAGS_OUR_CURE if any(flagged) and not same_level else None


def _replace_differently(one: Contender, other: Contender, same_level: bool) -> bool:
    if one.check.swap and other.check.swap and not same_level:
        (old, new), (longer, cure) = sorted((one.pairs[0], other.pairs[0]))
        if longer.startswith(f"{old} ") and new.split()[:1] != cure.split()[:1]:
            return True
    ours, theirs = (
        dict(each.check.replacements if each.check.runs and not each.check.swap else each.pairs)
        for each in (one, other)
    )
    same_places = (
        one.check.swap
        or not (one.check.runs and other.check.runs)
        or (_conditions(one.check) == _conditions(other.check))
    )
    return bool(same_places) and any(theirs.get(old, new) != new for old, new in ours.items())


def _conditions(check: Check) -> list[object]:
    return [(each.rule, each.constraints) for each in check.syntax_rules]


def _only_in(text: str, other: str) -> set[str]:
    words, signs = ({*kind.findall(text)} - {*kind.findall(other)} for kind in (_WORD, _SIGN))
    # Where a cure only adds, as `git push --dry-run` does, the whole mistake is its mark.
    return words or signs or {*_WORD.findall(text)}
