"""What a change removed, added and kept."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rulewheel.learning.splitting.alignment import Change
from rulewheel.syntax.tree import Node


class Delta:
    """`removed` and `added` hold every node, inner ones too, outside the code that was kept."""

    def __init__(self, change: Change) -> None:
        self.change = change
        olds = [node for top in change.old for node in top.walk()]
        news = [node for top in change.new for node in top.walk()]
        kept_old, kept_new = _match(olds, news)
        self.removed = [node for node in olds if node not in kept_old]
        self.added = [node for node in news if node not in kept_new]
        self.kept = [n for n in olds if n in kept_old and n.parent not in kept_old]


def _match(olds: list[Node], news: list[Node]) -> tuple[set[Node], set[Node]]:
    """Pair equal subtrees, the largest first."""
    waiting: dict[int, list[Node]] = defaultdict(list)
    for node in reversed(news):
        if node.named:
            waiting[node.key].append(node)
    size: Counter[Node] = Counter()
    for node in reversed(olds):
        size[node] = 1 + sum(size[child] for child in node.children)
    kept_old: set[Node] = set()
    kept_new: set[Node] = set()
    for node in sorted(olds, key=lambda n: -size[n]):
        twins = waiting.get(node.key, []) if node.named and node not in kept_old else []
        while twins and twins[-1] in kept_new:
            twins.pop()
        if twins:
            kept_old.update(node.walk())
            kept_new.update(twins.pop().walk())
    return kept_old, kept_new


def leaves_of(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if not node.children]
