"""Sorting a lesson's sites by shape. Each shape gets a pattern of its own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from rulewheel.learning.splitting.tokens import WordRole, role_of
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.templates import is_clause, is_list, items_of, parts_of
from rulewheel.syntax.tree import Node

_ANYTHING = "_"
# One or two examples never justify a wildcard in place of a removed name.
_ENOUGH_NAMES = 3


class Shared(NamedTuple):
    """The `words` stand at every site. Strings are varied if nearly each edit has its own."""

    words: set[str]
    has_varied_strings: bool

    @classmethod
    def by(cls, sites: Sequence[Site]) -> "Shared":
        words = [{leaf.text for node in site.nodes for leaf in node.leaves()} for site in sites]
        strings = {frozenset(n.key for n in site.delta.removed if n.is_string) for site in sites}
        return cls(
            set.intersection(*words).union(*_few_callees(sites).values()),
            len(strings - {frozenset()}) >= max(_ENOUGH_NAMES, len(sites) * 2 / 3),
        )


def _few_callees(sites: Sequence[Site]) -> dict[Site, tuple[str, ...]]:
    """The functions called at each site, where the lesson keeps coming back to a few."""
    called = {
        site: tuple(
            dict.fromkeys(
                node.callee.leaves()[-1].text
                for top in site.nodes
                for node in top.walk()
                if node.callee
                and node.callee.leaves()[-1] not in site.touched
                and node.parent
                and not site.touched.isdisjoint(islice(node.parent.lineage(), 2))
            )
        )
        for site in sites
    }
    few = all(called.values()) and len(set(called.values())) <= (len(sites) + 1) / 2
    return called if few else {}


def by_shape(sites: Sequence[Site]) -> list[list[Site]]:
    """The commonest shape first."""
    counts = Counter(mark for site in sites for mark in {_mark(n) for n in site.delta.removed})
    common = {mark for mark, count in counts.items() if count > max(1, len(sites) / 3)}
    groups: list[list[Site]] = []
    callees = _few_callees(sites)
    for group in _grouped(sites, lambda s: (callees.get(s), _Outline(s, common, False).whole)):
        exact = _grouped(group, lambda s: _Outline(s, common, exact=True).whole)
        named = any(_mark(n) in common for n in group[0].delta.removed if not n.children)
        groups += [group] if named and len(exact) >= _ENOUGH_NAMES else exact
    return sorted(groups, key=lambda group: -len(group))


def _grouped(sites: Sequence[Site], key: Callable[[Site], object]) -> list[list[Site]]:
    groups: dict[object, list[Site]] = defaultdict(list)
    for site in sites:
        groups[key(site)].append(site)
    return list(groups.values())


def _mark(node: Node) -> str:
    return node.kind if node.children else node.text


class _Outline:
    """What the edit touched, without the details that differ from one place to the next."""

    def __init__(self, site: Site, common: set[str], exact: bool) -> None:
        self._site, self._common, self._exact = site, common, exact
        slots = [
            node.key
            for top in site.nodes
            for node in top.walk()
            if node.named and node not in site.touched and node.parent in site.touched
        ]
        repeated = (key for key, count in Counter(slots).items() if count > 1)
        self._repeated = {key: number for number, key in enumerate(repeated)}
        self.whole = tuple(self.of(node, False) for node in site.nodes)

    def of(self, node: Node, nested: bool) -> object:
        if not node.named:
            return node.text
        if node not in self._site.touched or (nested and not self._is_telling(node)):
            return self._of_untouched(node)
        if not node.children:
            return self._of_leaf(node)
        if not is_list(node):
            return node.kind, *(self.of(child, nested) for child in parts_of(node))
        items = [item for n in items_of(node) if (item := self.of(n, True)) != _ANYTHING]
        return node.kind, *(items if self._exact else dict.fromkeys(items))

    def _of_untouched(self, node: Node) -> object:
        if node.key in self._repeated:
            return self._repeated[node.key]
        if is_clause(node):
            return node.kind, len(node.children)
        shaping = node.callee or node.is_callee or node in self._site.nodes
        return node.kind if shaping else _ANYTHING

    def _of_leaf(self, leaf: Node) -> object:
        role = role_of(leaf)
        if role is WordRole.TEXT or role is WordRole.VARIABLE or leaf.text in self._site.own_names:
            return role
        return leaf.text if self._exact or leaf.text in self._common else role

    def _is_telling(self, node: Node) -> bool:
        if node in self._site.change.old_parent.lineage():
            return True
        if self._site.replacement != [] and any(n in self._site.delta.kept for n in node.walk()):
            return True  # it holds code that the fix needs
        leaves = [leaf for leaf in node.leaves() if role_of(leaf) is not WordRole.PUNCTUATION]
        return any(leaf.text in self._common for leaf in leaves)
