"""Names where they are declared, and whether anything uses them, as far as syntax can tell."""

import re
from dataclasses import dataclass

from ast_grep_py import SgNode

from rulewheel.learning.splitting.delta import Delta, leaves_of
from rulewheel.learning.splitting.tokens import SELVES
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.node_sorts import is_a
from rulewheel.syntax.source import span
from rulewheel.syntax.tree import Node

_DECLARING = re.compile(
    r"assignment|variable_declarator|let_declaration|catch_clause|as_pattern"
    r"|for_(in_)?(statement|expression)"
)
_AS_MODULE = re.compile(r"\s*(\.|::|= require\()")
_FIELDS = ("left", "name", "parameter", "pattern", "alias")


@dataclass(frozen=True)
class Binding:
    """`path` leads from the name up to `declaration`, which holds it in `field`."""

    name: Node
    path: tuple[str, ...]
    declaration: Node
    field: str | None = None

    @property
    def is_import(self) -> bool:
        return self.name.enclosing_import is not None

    @property
    def has_own_scope(self) -> bool:
        """A loop's variable is for its body."""
        return any(is_block(child.kind) for child in self.declaration.children)

    @property
    def scope(self) -> Node | None:
        """None at the top of a file or a class, where other files may use the name."""
        around = list(self.declaration.lineage())
        if self.is_import:
            return around[-1]
        functions = (node for node in around if is_a(node.kind, "function"))
        return self.declaration if self.has_own_scope else next(functions, None)

    @property
    def is_unused(self) -> bool:
        if (scope := self.scope) is None:
            return False
        mentions = scope.raw.find_all(regex=_exactly(self.name.text))
        return all(span(one)[0] == self.name.start or _is_unread(one) for one in mentions)


def _is_unread(mention: SgNode) -> bool:
    """It is a member of something else, or is being assigned."""
    before, after = mention.prev(), mention.next()
    return bool((before and before.kind() == ".") or (after and after.kind() == "="))


def binding_of(leaf: Node) -> Binding | None:
    if "identifier" not in leaf.kind or leaf.text in SELVES:
        return None
    if statement := leaf.enclosing_import:
        return Binding(leaf, (), statement) if _is_imported(leaf, statement) else None
    path: list[str] = []
    top = leaf
    while top.parent and is_a(top.parent.kind, "unpacking"):
        top = top.parent
        path.append(top.kind)
    holder = top.parent
    if holder and holder.kind.endswith("parameters") and "type" not in holder.kind:
        return Binding(leaf, tuple(path), holder)
    for field in _FIELDS if holder and _DECLARING.fullmatch(holder.kind) else ():
        assert holder is not None
        if (held := holder.raw.field(field)) and span(held) == (top.start, top.end):
            return Binding(leaf, tuple(path), holder, field)
    return None


def _is_imported(leaf: Node, statement: Node) -> bool:
    """It is no part of a module's path, and gets no other name."""
    later = statement.source.text[leaf.end : statement.end]
    return not leaf.is_member and not re.match(r"\s*(\.|::|as\b|import\b)", later)


def unused_binding(delta: Delta) -> Binding | None:
    """The declaration, if all that the edit does is to drop or mute a name that nothing uses."""
    if any(n.named and not n.text.startswith("_") for n in leaves_of(delta.added)):
        return None
    if any(is_block(node.kind) for node in delta.removed):
        return None
    bindings = [found for leaf in leaves_of(delta.removed) if (found := binding_of(leaf))]
    return bindings[0] if bindings and all(one.is_unused for one in bindings) else None


def renamed_binding(delta: Delta) -> Binding | None:
    """The declaration, if all that the edit does is to give it another name."""
    old, new = delta.change.old, delta.change.new
    lone = len(old) == len(new) == 1 and not (old[0].children or new[0].children)
    return binding_of(old[0]) if lone and not old[0].enclosing_import else None


def is_module(leaf: Node) -> bool:
    """Outside imports, the file only ever writes it before a dot: `os`, `console`, `fmt`."""
    if not leaf.is_receiver or leaf.text in SELVES:
        return False
    text = leaf.source.text
    for use in leaf.source.root.find_all(kind=leaf.kind, regex=_exactly(leaf.text)):
        start, end = span(use)
        imported = any("import" in outer.kind() for outer in use.ancestors())
        if not (imported or text[start - 1 : start] == "." or _AS_MODULE.match(text, end)):
            return False
    return True


def _exactly(name: str) -> str:
    return f"^{name.replace('$', '[$]')}$"
