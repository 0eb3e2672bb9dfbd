"""Composing the three levels, for the hook, `check`, MCP and `sync` alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_args

from rulewheel.learning.comparing.scope_overlap import excluded, included, lies_within
from rulewheel.levels.contender import LONGEST_START, Contender, contradiction

R = TypeVar("R")
Level = Literal["project", "pack", "personal"]
_SHORT_ID = 8


@dataclass
class Placed(Generic[R]):
    """A rule that gives way to another has a `conflict`, and holds only in `scope`, if at all."""

    rule: R
    level: Level
    scope: tuple[str, ...]
    in_force: bool = True
    conflict: str | None = None
    gives_way_to: tuple[tuple[str, str], ...] = ()  # each rule's id, and why


def compose(
    project: Iterable[R],
    packs: Iterable[R],
    personal: Iterable[R],
    fields: Callable[[R], Mapping[str, Any]],
    trusted: bool = True,
) -> list[Placed[R]]:
    """Every rule, in order. A project's rule wins over a pack's, and both over a person's.

    Within a level, one gives way only where both would rewrite or block. A repository that
    is not `trusted` may be a stranger's, and cannot lift what the person forbids an agent to do.
    """
    levels: dict[Level, Iterable[R]] = {"project": project, "pack": packs, "personal": personal}
    entries = [
        (Placed(rule, level, one.scope), one)
        for level, rules in levels.items()
        for rule in rules
        for one in [Contender(fields(rule))]
    ]
    is_alone = len({placed.level for placed, _ in entries}) == 1
    contending = [entry for entry in entries if entry[1].acts or not is_alone]
    ranked = sorted(contending, key=lambda entry: entry[1].strength)[::-1]
    ranked.sort(key=lambda entry: _rank(entry[0].level, entry[1], trusted))
    standing = defaultdict[tuple[Level, bool], _Standing](_Standing)  # by level, and if they act
    for number, (placed, one) in enumerate(ranked):
        rivals = set[int]()
        for (level, acts), some in standing.items():
            if level != placed.level or (one.acts and acts):
                rivals |= some.rivals_of(one, level == placed.level)
        for winner, other in (ranked[n] for n in sorted(rivals)):
            if placed.in_force:
                _settle(placed, one, other, winner.level)
        if placed.in_force:
            standing[placed.level, one.acts].add(number, one)
    return [placed for placed, _ in entries]


def _rank(level: Level, one: Contender, trusted: bool) -> int:
    is_a_safeguard = level == "personal" and one.blocks and one.check.watches_conduct
    return -1 if is_a_safeguard and not trusted else get_args(Level).index(level)


def _settle(placed: Placed[R], one: Contender, winner: Contender, level: Level) -> None:
    if not (clash := contradiction(one, winner, level == placed.level)):
        return
    whole = lies_within(one.scope, winner.scope) or bool(excluded(winner.scope))
    where = "" if whole else f" in {' '.join(winner.scope)}"
    placed.in_force = not whole
    if not whole:
        one.scope = placed.scope = (*placed.scope, *(f"!{g}" for g in included(winner.scope)))
    if level == "personal" != placed.level:
        where += ", until you run `rulewheel trust`"
    placed.gives_way_to += ((winner.id, clash.mutual),)
    placed.conflict = (
        f"{placed.level.capitalize()} rule {one.id[:_SHORT_ID]} gives way to "
        f"{level} rule {winner.id[:_SHORT_ID]}{where}: {clash.mutual}."
    )


class _Standing:
    """One level's rules that have their place, indexed so that thousands need not all meet."""

    def __init__(self) -> None:
        self._rules: defaultdict[tuple[str, object], set[int]] = defaultdict(set)

    def add(self, number: int, one: Contender) -> None:
        keys: dict[str, Iterable[object]] = {
            "mistake": one.mistake_words,
            "cure": one.cure_words,
            "mended": one.mended,
            "opposite": [(right, wrong) for wrong, right in one.pairs],
            "start": one.command_starts,
            "watches": ["conduct"] * one.check.watches_conduct + ["command"] * bool(one.check.swap),
        }
        for name, texts in keys.items():
            for text in texts:
                self._rules[name, text].add(number)

    def rivals_of(self, one: Contender, same_level: bool) -> set[int]:
        """All that `contradiction` could find fault with."""
        watched = ["conduct"] * bool(one.check.swap)
        if one.check.watches_conduct:
            watched = ["conduct", "command"]
        found = self._under("mended", one.mended) | self._under("watches", watched)
        found |= self._under("opposite", one.pairs)
        flagging = self._under("mistake", one.cure_words)
        if same_level:
            return found | (flagging and flagging & self._under("cure", one.mistake_words))
        nested = self._under("mended", one.command_starts) | self._under("start", one.mended)
        nested |= self._under("start", one.command_starts[LONGEST_START - 1 :])  # both are longer
        return found | nested | flagging | self._under("cure", one.mistake_words)

    def _under(self, name: str, texts: Iterable[object]) -> set[int]:
        return set[int]().union(*(self._rules.get((name, text), ()) for text in texts))
