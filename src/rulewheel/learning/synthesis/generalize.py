"""The most specific template that fits every site of one shape (anti-unification)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from rulewheel.learning.splitting.bindings import is_module
from rulewheel.learning.splitting.features import texts_of
from rulewheel.learning.splitting.tokens import WordRole, role_of
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.shapes import Shared
from rulewheel.learning.synthesis.templates import (
    Branch,
    Hole,
    Spelled,
    Template,
    has_words,
    is_clause,
    is_list,
    is_parenthesized,
    items_of,
    parts_of,
)
from rulewheel.syntax.kinds import is_block, is_constant
from rulewheel.syntax.node_sorts import sort_of
from rulewheel.syntax.tree import Node
from rulewheel.text.redaction.values import REDACTED, is_generated

# Fewer sites than this share a word by chance too easily.
_ENOUGH = 3
_MOST_VISITS = 1000


class TooWideError(Exception):
    """The template would have far more pieces than a pattern may."""


class Generalizer:
    """`shared` is about all sites of the lesson, whatever their shape."""

    def __init__(self, sites: Sequence[Site], shared: Shared) -> None:
        self._sites = sites
        self._shared = shared
        self._holes: dict[object, Hole] = {}
        self._visits = 0

    def templates(self) -> list[Template]:
        """One for each of a site's nodes."""
        return [self._node(nodes) for nodes in zip(*(s.nodes for s in self._sites), strict=True)]

    def _touched(self, nodes: Sequence[Node]) -> bool:
        return any(node in site.touched for node, site in zip(nodes, self._sites, strict=True))

    def _node(self, nodes: Sequence[Node]) -> Template:
        first, self._visits = nodes[0], self._visits + 1
        if self._visits > _MOST_VISITS:
            raise TooWideError
        if not first.children:
            same = all(node.key == first.key for node in nodes)
            if not (same and self._stays(nodes)):
                return replace(self._hole(nodes), is_name=all(map(_unquotes, self._sites, nodes)))
            if first.kind == "string":
                return replace(self._hole(nodes), kind=first.kind, string=first.text)
            return Spelled(first, first.text)
        if any(node.kind != first.kind or is_list(node) != is_list(first) for node in nodes):
            return self._hole(nodes)
        known = dict(self._holes)
        if is_list(first):
            branch = Branch(first, tuple(self._items(nodes)))
            if first.is_arguments or is_block(first.kind) or "parameter" in first.kind:
                return branch
            if is_parenthesized(first) and first.parent and "statement" in first.parent.kind:
                return branch
        elif len({tuple(c.named or c.text for c in self._parts(node)) for node in nodes}) == 1:
            columns = zip(*map(self._parts, nodes), strict=True)
            branch = Branch(first, tuple(map(self._node, columns)), self._touched(nodes))
        else:
            return self._hole(nodes)
        # No metavariable parses as a clause, so a clause is always spelled out.
        if self._touched(nodes) or has_words(branch) or is_clause(first):
            return branch
        self._holes = known
        return self._hole(nodes)

    def _parts(self, node: Node) -> list[Node]:
        on_semicolons = [n.text for n in self._sites[0].delta.removed] == [";"]
        return node.children if on_semicolons else parts_of(node)

    def _stays(self, leaves: Sequence[Node]) -> bool:
        """Whether a word that all sites have is part of the lesson."""
        leaf, site = leaves[0], self._sites[0]
        if not leaf.named:
            return True
        is_short = len(re.sub(r"\W", "", leaf.text)) <= 2  # a separator, or a mode such as "rb"
        # A string that nobody touched is no part of the mistake, and a rule is public.
        if leaf.is_string and (is_private(leaf) or not (self._touched(leaves) or is_short)):
            return False
        if self._touched(leaves) and leaf.is_string and len(leaves) < _ENOUGH:
            return not self._shared.has_varied_strings
        if self._touched(leaves):
            own = leaf.text in site.own_names and not (
                leaf.is_member and leaf.text in self._shared.words
            )
            return not own or role_of(leaf) not in (WordRole.VARIABLE, WordRole.NAME)
        if leaf.text in texts_of(site.case.edit.features, "@", WordRole.NAME):
            return True
        if len(leaves) < _ENOUGH and leaf.text not in self._shared.words:
            return False
        if role_of(leaf) is WordRole.VARIABLE:
            # Nothing is known of a secret but its place, so every name there counts.
            hides = any(node.is_string and is_private(node) for node in site.delta.removed)
            return hides or all(is_module(one) for one in leaves)
        return not (leaf.parent and leaf.parent.is_statement and role_of(leaf) is WordRole.NAME)

    def _items(self, lists: Sequence[Node]) -> list[Template]:
        rows = [items_of(node) for node in lists]
        marks = [
            [index for index, item in enumerate(row) if item in site.touched]
            for row, site in zip(rows, self._sites, strict=True)
        ]
        if len({len(row) for row in marks}) > 1 or self._is_discarded(rows):
            return [self._hole_for_many(rows)]
        if not marks[0] and self._is_unwrapped(lists, rows):
            return [self._named(len(self._holes), rows, False, rows[0][0].kind)]
        loose = self._is_loose(lists, rows, marks)
        if (
            not loose
            and marks[0]
            and len({len(row) for row in rows}) == 1
            and not is_block(lists[0].kind)
        ):
            return [self._node(column) for column in zip(*rows, strict=True)]
        parts: list[Template] = []
        starts = [0] * len(rows)
        for stops in [*zip(*marks, strict=True), None]:
            ends = stops or [len(row) for row in rows]
            runs = [row[a:b] for row, a, b in zip(rows, starts, ends, strict=True)]
            statements = is_block(lists[0].kind) and any(runs)
            if loose or statements or len({len(run) for run in runs}) > 1:
                parts.append(self._hole_for_many(runs))
            else:
                parts += [self._node(column) for column in zip(*runs, strict=True)]
            if stops:
                parts.append(self._node([row[i] for row, i in zip(rows, stops, strict=True)]))
                starts = [stop + 1 for stop in stops]
        return parts

    def _is_unwrapped(self, blocks: Sequence[Node], rows: list[list[Node]]) -> bool:
        """Braces went, each from around a single statement of the same kind."""
        pairs = zip(blocks, self._sites, strict=True)
        gone = all(is_block(n.kind) and [n] == site.change.old for n, site in pairs)
        kinds = {tuple(item.kind for item in row) for row in rows}
        return gone and len(rows) >= _ENOUGH and len(kinds) == len(rows[0]) == 1

    def _is_discarded(self, rows: list[list[Node]]) -> bool:
        """The arguments of a statement that was deleted, and that have nothing in common."""
        words = [{leaf.text for n in row for leaf in n.leaves() if leaf.named} for row in rows]
        deleted = all(site.replacement == [] for site in self._sites)
        return deleted and len(rows) > 1 and not set.intersection(*words)

    def _is_loose(
        self, lists: Sequence[Node], rows: list[list[Node]], marks: list[list[int]]
    ) -> bool:
        """Whether the number of untouched items is beside the point."""
        if is_block(lists[0].kind) or is_parenthesized(lists[0]):
            return False
        if marks[0]:
            items = [rows[0][index] for index in marks[0]]
            return all(_is_labelled(n) and n.children[0].text in self._shared.words for n in items)
        site, keys = self._sites[0], [item.key for item in rows[0]]
        if lists[0] not in site.touched:
            return any(rows)
        if not site.change.old:
            return any(_is_labelled(node) for node in site.change.new)
        afterwards = [n for top in site.replacement or () for n in top.walk() if is_list(n)]
        afterwards = [node for node in afterwards if not is_parenthesized(node)]
        return bool(keys) and any(_holds(items_of(node), keys) for node in afterwards)

    def _hole(self, nodes: Sequence[Node]) -> Hole:
        # What the edit consumed, or a literal that it moved, is of its kind for a reason.
        pairs = list(zip(nodes, self._sites, strict=True))
        consumed = all(node in site.touched and not node.children for node, site in pairs)
        moved = len(nodes) >= _ENOUGH and all(
            node in site.moved and _is_literal(node) for node, site in pairs
        )
        one_kind = len({sort_of(node.kind) for node in nodes}) == 1
        typed = one_kind and (moved or (consumed and _is_literal(nodes[0])))
        taken_apart = all(
            n in site.touched and n.children and site.replacement for n, site in pairs
        )
        kind = nodes[0].kind if typed or (one_kind and taken_apart) else None
        return self._named(tuple(node.key for node in nodes), [[n] for n in nodes], False, kind)

    def _hole_for_many(self, runs: list[list[Node]]) -> Hole:
        return self._named(len(self._holes), runs, True, None)

    def _named(self, key: object, runs: list[list[Node]], many: bool, kind: str | None) -> Hole:
        """Places that hold the same code at every site share one name."""
        turn, letter = divmod(len(self._holes), len(ascii_uppercase))
        name = f"{ascii_uppercase[letter]}{turn or ''}"
        return self._holes.setdefault(key, Hole(name, tuple(map(tuple, runs)), many, kind))


def is_private(string: Node) -> bool:
    return REDACTED in string.text or is_generated(string.text)


def _unquotes(site: Site, string: Node) -> bool:
    """JavaScript's `x["name"]` is the same as `x.name`. Elsewhere that depends on `x`."""
    names = [node.text for node in site.delta.added if node.kind == "property_identifier"]
    return string.is_string and string.text[1:-1] in names


def _is_literal(node: Node) -> bool:
    return sort_of(node.kind) == "string" or (
        not node.children
        and (role_of(node) in (WordRole.TEXT, WordRole.NUMBER) or is_constant(node.kind))
    )


def _is_labelled(item: Node) -> bool:
    return bool(item.children) and item.children[0].is_label


def _holds(items: list[Node], keys: list[int]) -> bool:
    present = [item.key for item in items]
    return any(present[i : i + len(keys)] == keys for i in range(len(present)))
