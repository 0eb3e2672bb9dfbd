"""What a site became, written with the holes of its pattern."""

from collections.abc import Callable, Sequence

from rulewheel.learning.splitting.tokens import WordRole, role_of
from rulewheel.learning.synthesis.templates import (
    Branch,
    Hole,
    Spelled,
    Template,
    is_clause,
    is_list,
    items_of,
    metavariable,
    render,
)
from rulewheel.syntax.tree import Node


class FixWriter:
    """For the site at `index`. With `known` given, other strings and variables become `…`."""

    def __init__(self, holes: Sequence[Hole], index: int, known: set[str] | None = None) -> None:
        self._known = known
        self._single = {h.runs[index][0].key: h for h in reversed(holes) if not h.many}
        runs = [([n.key for n in h.runs[index]], h) for h in holes if h.many and h.runs[index]]
        self._runs = sorted(runs, key=lambda run: -len(run[0]))
        self._unplaced = [h for h in holes if h.many and not h.runs[index]]

    def written(self, nodes: Sequence[Node], spell: Callable[[Hole], str] = metavariable) -> str:
        """A run of statements, or of a list's items."""
        between = "\n" if all(node.is_statement or is_clause(node) for node in nodes) else ", "
        return between.join(
            render(part, spell) for part in self.items([n for n in nodes if n.kind != ","])
        )

    def items(self, nodes: Sequence[Node]) -> list[Template]:
        parts: list[Template] = []
        keys, at = [node.key for node in nodes], 0
        while at < len(nodes):
            run = next((r for r in self._runs if keys[at : at + len(r[0])] == r[0]), None)
            parts.append(run[1] if run else self._node(nodes[at]))
            at += len(run[0]) if run else 1
        return parts

    def _node(self, node: Node) -> Template:
        if node.named and node.key in self._single:
            return self._single[node.key]
        if not node.children:
            return Spelled(node, self._spelled(node))
        if not is_list(node):
            return Branch(node, tuple(self.items([child])[0] for child in node.children))
        parts = self.items(items_of(node))
        # A hole that was empty here stays beside the ones that were not.
        if self._unplaced and any(isinstance(part, Hole) and part.many for part in parts):
            last = max(part.name for part in parts if isinstance(part, Hole))
            parts = [h for h in self._unplaced if h.name < last] + parts
            parts += [h for h in self._unplaced if h.name > last]
        return Branch(node, tuple(parts))

    def _spelled(self, leaf: Node) -> str:
        if self._known is None or leaf.text in self._known:
            return leaf.text
        if leaf.is_string:
            quote = next((c for c in leaf.text if c in "\"'`"), '"')
            prefix, quote = leaf.text.partition(quote)[0][:2], quote.replace("'", '"')
            return f"{prefix}{quote}…{quote}"
        masked = role_of(leaf) in (WordRole.VARIABLE, WordRole.NUMBER) and not leaf.is_receiver
        return "…" if masked else leaf.text
