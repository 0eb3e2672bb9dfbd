"""A syntax tree without its layout, built only where it is looked at."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ast_grep_py import SgNode

from rulewheel.limits import MAX_SYNTAX_DEPTH
from rulewheel.syntax.kinds import is_block, is_comment, is_import, is_string
from rulewheel.syntax.source import Source, span

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
_ACCESSORS = frozenset({".", "?.", "::", "->", "&."})


class TooDeepError(Exception):
    """The code nests past MAX_SYNTAX_DEPTH."""


class Node:
    """Strings are leaves. Comments and trailing commas are not children."""

    def __init__(self, raw: SgNode, source: Source, parent: Node | None, index: int) -> None:
        self.raw = raw
        self.source = source
        self.parent = parent
        self.index = index
        self.kind = raw.kind()
        self.named = raw.is_named()
        self.start, self.end = span(raw)
        self.depth: int = parent.depth + 1 if parent else 0
        if self.depth > MAX_SYNTAX_DEPTH:
            raise TooDeepError

    @classmethod
    def root_of(cls, source: Source) -> Node:
        return cls(source.root, source, None, 0)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def is_string(self) -> bool:
        return self.named and is_string(self.kind)

    @cached_property
    def children(self) -> list[Node]:
        if self.is_string:
            return []
        raws = [raw for raw in self.raw.children() if not _is_layout(raw)]
        if len(raws) > 2 and raws[-2].kind() == "," and raws[-1].kind() in CLOSERS:
            del raws[-2]
        return [Node(raw, self.source, self, index) for index, raw in enumerate(raws)]

    @cached_property
    def comments(self) -> list[Node]:
        raws = [raw for raw in self.raw.children() if is_comment(raw.kind())]
        return [Node(raw, self.source, self, -1) for raw in raws]

    @cached_property
    def key(self) -> int:
        """Equal for code that differs only in layout. Good within one process only."""
        if self.children:
            return hash((self.kind, *[child.key for child in self.children]))
        return hash(self.text.replace("'", '"') if self.is_string else self.text)

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if not node.children]

    def lineage(self) -> Iterator[Node]:
        """This node, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def sibling(self, step: int) -> Node | None:
        index = self.index + step
        if self.parent and 0 <= index < len(self.parent.children):
            return self.parent.children[index]
        return None

    @property
    def is_statement(self) -> bool:
        return self.parent is not None and is_block(self.parent.kind) and self.named

    @property
    def is_bracketed(self) -> bool:
        nodes = self.children
        return bool(nodes) and nodes[0].kind in OPENERS and nodes[-1].kind in CLOSERS

    @property
    def is_arguments(self) -> bool:
        """The bracketed list of a call, or of a macro."""
        return self.is_bracketed and self.callee is not None

    @property
    def callee(self) -> Node | None:
        """For the arguments of a call: the node that is called."""
        if not self.children or self.children[0].kind != "(" or "parameter" in self.kind:
            return None
        before = self.sibling(-1)
        if before and before.kind in {"!", "type_arguments"}:
            before = before.sibling(-1)
        return before if before and before.named else None

    @property
    def is_callee(self) -> bool:
        return any((n := self.sibling(step)) and n.callee is self for step in (1, 2))

    @property
    def is_member(self) -> bool:
        """The `b` of `a.b`."""
        before = self.sibling(-1)
        return before is not None and before.kind in _ACCESSORS

    @property
    def is_receiver(self) -> bool:
        """The `a` of `a.b`."""
        after = self.sibling(1)
        return after is not None and after.kind in _ACCESSORS

    @property
    def is_label(self) -> bool:
        """The name of a keyword argument, or a key."""
        after, parent = self.sibling(1), self.parent
        if self.index or after is None or after.kind not in {"=", ":", "=>"} or parent is None:
            return False
        return parent.parent is not None and parent.parent.is_bracketed and not parent.is_statement

    @property
    def enclosing_import(self) -> Node | None:
        return next((node for node in self.lineage() if is_import(node.kind)), None)


def _is_layout(raw: SgNode) -> bool:
    kind = raw.kind()
    if is_comment(kind) or kind == "line_continuation":
        return True
    return raw.is_leaf() and not raw.text().strip()


def common_ancestor(nodes: list[Node]) -> Node:
    start, end = min(n.start for n in nodes), max(n.end for n in nodes)
    depth = min(n.depth for n in nodes)
    return next(
        n for n in nodes[0].lineage() if n.start <= start and end <= n.end and n.depth <= depth
    )
