"""A case: one edit, made alone, with the place that a check has to flag."""

from dataclasses import dataclass
from functools import cached_property, reduce

from rulewheel.domain.corrections import Content
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import Example
from rulewheel.learning.splitting.alignment import Change, align
from rulewheel.learning.splitting.delta import Delta, leaves_of
from rulewheel.learning.splitting.edits import changed_files
from rulewheel.learning.splitting.features import own_names, texts_of
from rulewheel.learning.splitting.tokens import SELVES, WordRole, role_of
from rulewheel.limits import MAX_EDIT_CHARS
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.source import Source
from rulewheel.syntax.tree import Node, common_ancestor
from rulewheel.text.sequences import common_ends, differences

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Case:
    edit: Edit
    before: Source
    after: Source

    @classmethod
    def of_example(cls, example: Example, language: str | None) -> "Case":
        wrong, right = example.wrong, example.right
        edit = Edit(
            form="code" if language else "text",
            family="example",
            signature="",
            features={},
            gist="",
            wrong=wrong,
            right=right,
            path=example.path,
            old_span=(0, len(wrong)),
        )
        return cls(edit, Source(wrong, language), Source(right, language))

    @classmethod
    def within(cls, edit: Edit, content: Content) -> "Case | None":
        """None for an edit that was spoken."""
        if not (file := next((f for f in changed_files(content) if f.path == edit.path), None)):
            return None
        before = Source.of_file(file.path, file.before)
        return cls(edit, before, before.edited(*edit.old_span, file.after[slice(*edit.new_span)]))

    @cached_property
    def differing(self) -> tuple[Span, Span]:
        """The characters that differ, before and after. An insertion keeps its surroundings."""
        start, old_end = self.edit.old_span
        new_end = old_end + len(self.after.text) - len(self.before.text)
        old, new = self.before.text[start:old_end], self.after.text[start:new_end]
        head, tail = common_ends(old, new)
        if head + tail == len(old):
            head = tail = 0
        return (start + head, old_end - tail), (start + head, new_end - tail)


class Site:
    """A code case on its syntax tree.

    `nodes` is what the pattern must match: one node, or a run of statements. `replacement`
    is what stands there afterwards, or None where the edit reaches beyond those nodes.
    """

    def __init__(self, case: Case, change: Change, in_place: bool = False) -> None:
        """With `in_place`, a string is matched together with the code that it stands in."""
        self.case = case
        self.change = change
        self.delta = Delta(change)
        self.touched = {*self.delta.removed, *change.old_parent.lineage()} - self._repeats()
        self.own_names = own_names(change.old, change.new, change.old_parent)
        self.nodes: list[Node] = []
        self.replacement: list[Node] | None = None
        if is_block(change.old_parent.kind):
            self._among_statements()
        else:
            self._within_statement(in_place)

    @classmethod
    def of(cls, case: Case, in_place: bool = False) -> "Site | None":
        changes = align(Node.root_of(case.before), Node.root_of(case.after)).changes
        if not changes:
            return None
        if (whole := reduce(Change.joined, changes)).is_vast:
            return None
        in_header = _starts_in_header(changes, whole)
        site = cls(case, changes[0] if in_header else whole, in_place)
        site.replacement = None if in_header else site.replacement
        # A pattern spells out all its nodes, and one changed item may stand in a vast list.
        is_usable = site.nodes and site.nodes[-1].end - site.nodes[0].start <= MAX_EDIT_CHARS
        return site if is_usable else None

    def _repeats(self) -> set[Node]:
        """The second `x` of `x if x else y` was removed, but only as a copy of the first."""
        kept = {node.key for top in self.delta.kept for node in top.walk()}
        copies = [node for node in self.delta.removed if node.key in kept and node.named]
        copies += self._interpolated()
        whole = [n for n in copies if n.children or role_of(n) is WordRole.VARIABLE]
        whole = [node for node in whole if node.text not in SELVES]
        return {inner for node in whole if not node.is_bracketed for inner in node.walk()}

    def _interpolated(self) -> list[Node]:
        """What moved into a string was not removed either."""
        strings = [node.raw for node in self.delta.added if node.is_string]
        inner = {raw.text() for string in strings for raw in string.find_all(pattern="$_")}
        return [n for n in self.delta.removed if n.named and not n.is_string and n.text in inner]

    def _among_statements(self) -> None:
        change = self.change
        if not change.old:  # a statement was missing: after the one before it, or at the top
            siblings = change.old_parent.children[: change.gap.old_start]
            outer = [n for n in change.old_parent.lineage() if n.is_statement]
            self.nodes = ([n for n in siblings if n.named][-1:] or outer)[:1]
            return
        self.nodes, self.replacement = change.old, change.new
        if len(change.old) == 1 < len(change.new) and self.dropped:
            around = common_ancestor(self.dropped).lineage()
            focus = next((n for n in around if n.kind.endswith("_clause") or n.is_statement), None)
            if focus and not focus.is_statement:  # the rest of the statement only moved
                self.nodes, self.replacement = [focus], None

    def _within_statement(self, in_place: bool) -> None:
        change = self.change
        placed = bool(texts_of(self.case.edit.features, "@", WordRole.NAME))
        while in_place and change.old_parent.parent and _is_only_text(change.old):
            change = change.lifted()
        if self._only_brackets() and change.old_parent.parent:
            change = change.lifted()  # they are wanted or not because of what stands around them
        while change.old_parent.parent and (
            len(change.old) != 1 or _is_fragment(change.old[0], placed)
        ):
            placed = placed and not any(node.is_arguments for node in change.old)
            change = change.lifted()
        self.nodes, self.replacement = change.old, change.new

    def _only_brackets(self) -> bool:
        changed = [node for node in self.delta.removed + self.delta.added if node.named]
        grouping = all(is_block(n.kind) or n.kind.startswith("parenthesized") for n in changed)
        return bool(changed) and grouping and len(self.change.old) == len(self.change.new) == 1

    @cached_property
    def _displaced(self) -> list[Node]:
        """The tokens and kept subtrees that do not stay where they were."""
        old = sorted(self.delta.kept + leaves_of(self.delta.removed), key=lambda n: n.start)
        added = set(self.delta.added)
        new = [
            node
            for top in self.change.new
            for node in top.walk()
            if (not node.children if node in added else node is top or node.parent in added)
        ]
        gaps = differences([n.key for n in old], [n.key for n in new])
        return [node for gap in gaps for node in old[gap.old_start : gap.old_stop]]

    @property
    def dropped(self) -> list[Node]:
        words = (node for node in self._displaced if node.named or node.text[0].isalpha())
        return [node for node in words if node in self.touched]

    @property
    def moved(self) -> list[Node]:
        return [node for node in self._displaced if node not in self.touched]


def _starts_in_header(changes: list[Change], whole: Change) -> bool:
    """A header changed, and its body got a statement to match: the mistake is in the header."""
    first, *others = changes
    way = [n for n in first.old_parent.lineage() if n.depth >= whole.old_parent.depth]
    inserts = any(not change.old and change.new[0].is_statement for change in others)
    return bool(first.old) and inserts and not any(is_block(node.kind) for node in way)


def _is_only_text(nodes: list[Node]) -> bool:
    return all(leaf.is_string or not leaf.named for node in nodes for leaf in node.leaves())


def _is_fragment(node: Node, placed: bool) -> bool:
    """It means nothing without the node around it."""
    parent = node.parent
    if node.is_string and not placed:
        return False
    if not node.named or node.is_member or node.is_label or is_block(node.kind):
        return True
    if node.is_arguments or "parameter" in node.kind or node.kind.endswith("_list"):
        return True
    # A class is the same class whether it is called, caught or named. A function is called.
    if node.is_callee and (
        node.children[-1].is_member if node.children else node.text[0].islower()
    ):
        return True
    if placed and parent and (parent.is_arguments or parent.children[0].is_label):
        return True
    return not node.children and role_of(node) is not WordRole.NAME
