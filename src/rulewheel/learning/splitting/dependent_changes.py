"""Which changes depend on one another, and so make one edit."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from rulewheel.checks.fixes.add_imports import is_importing
from rulewheel.learning.splitting.alignment import Change
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.tree import Node

_NEAR_LINES = 3
_LOOK_BACK = 6


@dataclass
class Group:
    """One edit's change, and the import statements that were added for it."""

    change: Change
    imports: list[str] = field(default_factory=list)

    @cached_property
    def lost(self) -> set[str]:
        return set(_words(self.change.old) - _words(self.change.new))

    @cached_property
    def gained(self) -> set[str]:
        return set(_words(self.change.new) - _words(self.change.old))


def group_changes(changes: list[Change]) -> list[Group]:
    imports: list[Group] = []
    groups: list[Group] = []
    for change in changes:
        if _is_import(change):
            imports.append(Group(change))
            continue
        group = Group(change)
        while partners := [
            back
            for back in range(1, min(len(groups), _LOOK_BACK) + 1)
            if _dependent(groups[-back], group)
        ]:
            for _ in range(partners[-1]):
                group = Group(groups.pop().change.joined(group.change))
        groups.append(group)
    return [*(one for one in imports if not _attach(one, groups)), *groups]


def _words(nodes: list[Node]) -> Counter[str]:
    return Counter(word for node in nodes for word in re.findall(r"\w+", node.text))


def _dependent(first: Group, second: Group) -> bool:
    a, b = first.change, second.change
    if a.old_span[1] > b.old_span[1] or (b.old and a.old and b.old[0].start < a.old[-1].end):
        return True  # joining lifted one of them over the other
    if (first.lost, first.gained) == (second.lost, second.gained) and first.lost | first.gained:
        return False  # the same lesson twice
    if _share_code(first, second) and _lines_between(a, b) <= _NEAR_LINES:
        return True
    return _in_one_expression(a, b)


def _lines_between(a: Change, b: Change) -> int:
    """A docstring, however long, puts no distance between a function's header and its body."""
    source, start, end = a.old_parent.source, a.old_span[1], b.old_span[0]
    before = b.old_parent.children[: b.gap.old_start][-1:]
    prose = [n for n in before if n.start >= start and all(x.is_string for x in n.leaves())]
    return source.text.count("\n", start, end) - sum(n.text.count("\n") for n in prose)


def _share_code(first: Group, second: Group) -> bool:
    """Code moved from one to the other, or one adds or drops a name that the other uses."""
    if first.lost & second.gained or first.gained & second.lost:
        return True
    a, b = first.change, second.change
    if bool(a.new) != bool(b.new) and first.lost & second.lost:
        return True
    return bool(a.old) != bool(b.old) and bool(first.gained & second.gained)


def _in_one_expression(a: Change, b: Change) -> bool:
    top = a.joined(b).old_parent
    paths = [[n for n in c.old_parent.lineage() if n.depth >= top.depth] for c in (a, b)]
    if any(is_block(node.kind) for path in paths for node in path):
        return False
    if a.old and a.new and b.old and b.new and any(child.kind == "," for child in top.children):
        return False
    depths = [len(path) for path in paths]
    return max(depths) <= 2 or (sum(depths) <= 5 and not top.is_statement)


def _is_import(change: Change) -> bool:
    return all(node.enclosing_import or is_importing(node.raw) for node in change.old + change.new)


def _attach(imported: Group, groups: list[Group]) -> bool:
    """An import belongs to the edits that start or stop using its names."""
    keywords = {"import", "from", "use", "using", "as", "static"}
    keywords |= {"const", "let", "var", "require"}
    gained, lost = imported.gained - keywords, imported.lost - keywords
    users = [group for group in groups if group.gained & gained or group.lost & lost]
    for group in users:
        added = [n for n in imported.change.new if _words([n]).keys() & group.gained & gained]
        group.imports += [import_of(node) for node in added]
    return bool(users)


def import_of(node: Node) -> str:
    """The import statement with this item alone in it."""
    statement = node.enclosing_import
    if statement is None:  # a `require`
        return next(outer for outer in node.lineage() if outer.is_statement).text
    text = node.source.text
    for item in node.lineage():
        if item is statement or item.parent is None:
            break
        holder = item.parent
        if holder.is_bracketed and holder.children[0].kind == "(":
            return f"{text[statement.start : holder.start]}{item.text}"
        peers = [n for n in holder.children if n.named and _is_listed(n)]
        if item in peers:
            closer = holder.children[-1].kind == ")"
            head = text[statement.start : peers[0].start].rstrip("( \t\n" if closer else "")
            tail = "" if closer else text[peers[-1].end : statement.end]
            return " ".join(f"{head}{' ' * closer}{item.text}{tail}".split())
    return statement.text


def _is_listed(node: Node) -> bool:
    return any((n := node.sibling(step)) is not None and n.kind == "," for step in (-1, 1))
