"""Composing the three levels, for the hook, `check`, MCP and `sync` alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_args

from rulewheel.learning.comparing.scope_overlap import excluded, included, lies_within
from rulewheel.levels.contender import Contender, contradiction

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
    standing = _Standing()
    for placed, one in sorted(ranked, key=lambda entry: _rank(entry[0].level, entry[1], trusted)):
        for level, other in standing.rivals_of(one):
            if placed.in_force and (level != placed.level or (one.acts and other.acts)):
                _settle(placed, one, other, level)
        if placed.in_force:
            standing.add(placed.level, one)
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
    """The rules that have their place, indexed so that thousands need not all meet."""

    def __init__(self) -> None:
        self._rules: list[tuple[Level, Contender]] = []
        self._by_mistake: defaultdict[str, list[int]] = defaultdict(list)
        self._by_cure: defaultdict[str, list[int]] = defaultdict(list)
        self._by_mended: defaultdict[str, list[int]] = defaultdict(list)
        self._on_conduct: list[int] = []
        self._on_commands: list[int] = []

    def add(self, level: Level, one: Contender) -> None:
        number = len(self._rules)
        self._rules.append((level, one))
        for word in one.mistake_words:
            self._by_mistake[word].append(number)
        for text in one.mended:
            self._by_mended[text].append(number)
        for word in one.cure_words:
            self._by_cure[word].append(number)
        if one.check.watches_conduct or one.check.swap:
            (self._on_commands if one.check.swap else self._on_conduct).append(number)

    def rivals_of(self, one: Contender) -> list[tuple[Level, Contender]]:
        found = {n for word in one.cure_words for n in self._by_mistake[word]}
        found.update(n for text in one.mended for n in self._by_mended[text])
        found.update(n for word in one.mistake_words for n in self._by_cure[word])
        if one.check.watches_conduct or one.check.swap:
            found.update(self._on_conduct)
        if one.check.watches_conduct:
            found.update(self._on_commands)
        return [self._rules[number] for number in sorted(found)]
