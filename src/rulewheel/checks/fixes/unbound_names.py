"""The names that a fix would leave with nothing to refer to, as far as one file can show."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from ast_grep_py import SgNode

from rulewheel.checks.fixes.predeclared_names import LANGUAGES, Names
from rulewheel.syntax.kinds import is_block, is_import
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.source import Source, span
from rulewheel.text.fixed_pattern import fixed

WORD = fixed(r"[\w$]+")
_MOST_SPELLED = 50
_MEMBER_SIGNS = frozenset({".", "?.", "->", "::"})
_LABELLED = fixed(r"argument$|^jsx_(opening|closing|self)|^element_value_pair$|label")
_GROUP = fixed(r"pattern(_list|_target)?$|^(expression_list|tuple)$")
_DECLARING = fixed(
    r"declarat|definition|parameter|_item$|_spec$|assignment|^for|_for_|^range_|catch|function"
    r"|^class$|lambda|^named_expression$|^let_|^match_arm$|^resource$|^enum_variant$|^var_"
)
_BARE_DECLARING = fixed(r"parameters?$|^(typed_parameter|variable_declaration|variable_list)$")
_FUNCTION = fixed(
    r"^(arrow_|generator_|anonymous_|local_)?(function|method|constructor|func|lambda|closure)"
    r"(_(definition|declaration|expression|item|literal|statement))?$"
    r"|comprehension$|^generator_expression$"
)
_BRACED = fixed(r"^(for|for_in|enhanced_for)_statement$|^catch_clause$")
# What these guard is not there when the module is imported.
_NOT_AT_RUN_TIME = fixed(r"(typing\.)?TYPE_CHECKING|__name__ == .__main__.")


class _Binding(NamedTuple):
    at: int
    scope: tuple[int, int]
    owner: tuple[int, int]  # the function or the class that it belongs to, else the file
    reaches_inward: bool


def newly_unbound(before: Source, after: Source, words: Collection[str]) -> list[str]:
    """`words` are those of the code that was taken out and put in."""
    names = LANGUAGES.get(family_of(after.language or ""))
    if names is None or not (now := _unbound(after, names, words)):
        return []
    then = _unbound(before, names, now)
    # Where another file can define a name, this one's use of it shows that one does.
    is_closed = after.language == "python" and "import *" not in after.text
    return sorted(n for n in now if now[n] > then[n] and (is_closed or not then[n]))


def newly_unused(before: Source, after: Source, words: Collection[str]) -> list[str]:
    """The imports that are left idle, where that does not compile."""
    if after.language != "go":
        return []
    then, now = (_uses_and_bindings(each, LANGUAGES["go"], words)[0] for each in (before, after))
    return sorted(name for name in then.keys() - now.keys() if name in _imported(after))


def _unbound(source: Source, names: Names, words: Collection[str]) -> Counter[str]:
    uses, bindings = _uses_and_bindings(source, names, words)
    imported = _imported(source) if uses and not names.reads_imports else set()
    is_lazy = "from __future__ import annotations" in source.text
    if "*" in imported:
        return Counter()
    return Counter(
        name
        for name, nodes in uses.items()
        if name not in imported
        for node in nodes
        if not (is_lazy and bindings[name] and _is_annotation(node))
        and not _is_reached(node, bindings[name], source.language == "python")
    )


def _uses_and_bindings(
    source: Source, names: Names, words: Collection[str]
) -> tuple[dict[str, list[SgNode]], defaultdict[str, dict[tuple[int, int], _Binding]]]:
    """Of each name's bindings, the first in each scope."""
    wanted = {word for word in words if word not in names.predeclared}
    uses: dict[str, list[SgNode]] = {}
    bindings: defaultdict[str, dict[tuple[int, int], _Binding]] = defaultdict(dict)
    spelled = "|".join(word.replace("$", r"\$") for word in wanted)
    regex = f"^({spelled})$" if len(wanted) <= _MOST_SPELLED else "."
    kinds: Any = [{"kind": kind} for kind in names.kinds]
    for node in source.root.find_all(any=kinds, regex=regex) if wanted else ():
        if (name := node.text()) not in wanted or (parent := node.parent()) is None:
            continue
        if statement := next((n for n in node.ancestors() if is_import(n.kind())), None):
            if _is_imported_as(node, parent, statement):
                found = _binding(node, parent, source)
                bindings[name].setdefault(found.scope, found)
        elif _is_member(node, parent):
            continue
        elif _is_declared(node, parent, source):
            found = _binding(node, parent, source)
            bindings[name].setdefault(found.scope, found)
        elif names.needs_binding.match(source.text, span(node)[0]):
            uses.setdefault(name, []).append(node)
    return uses, bindings


def _is_reached(use: SgNode, bindings: dict[tuple[int, int], _Binding], in_order: bool) -> bool:
    around = use.ancestors()
    owner = _owner(around)
    for binding in filter(None, (bindings.get(span(node)) for node in around)):
        if binding.owner != span(owner):
            if binding.reaches_inward:
                return True
        elif (
            not in_order
            or binding.at < span(use)[0]
            or "comprehension" in owner.kind()
            or owner.kind() == "generator_expression"
        ):
            return True
    return False


def _binding(node: SgNode, parent: SgNode, source: Source) -> _Binding:
    around = node.ancestors()
    is_title = _opens_a_scope(parent) and _is_field(parent, node, "name")
    around = around[1:] if is_title and "expression" not in parent.kind() else around
    scope = owner = _owner(around)
    if source.language == "python":
        if owner.kind() != "module" and _is_global(node.text(), owner):
            return _Binding(0, span(source.root), span(source.root), True)
        guards = (n for n in around if n.kind() == "if_statement" and _guards(n, node))
        scope = next(guards, owner)
    elif source.language != "php" and not any(n.text().startswith("var ") for n in around[1:2]):
        inner = (n for n in around if is_block(n.kind()) or _BRACED.search(n.kind()))
        block = next(inner, owner)
        scope = min(owner, block, key=lambda n: span(n)[1] - span(n)[0])
    is_hidden = source.language == "python" and owner.kind() == "class_definition"
    return _Binding(span(node)[0], span(scope), span(owner), not is_hidden)


def _guards(statement: SgNode, node: SgNode) -> bool:
    condition, body = statement.field("condition"), statement.field("consequence")
    is_within = body is not None and span(node)[0] < span(body)[1]
    return bool(is_within and condition and _NOT_AT_RUN_TIME.fullmatch(condition.text()))


def _is_global(name: str, function: SgNode) -> bool:
    body = function.field("body")
    first = body.named_children()[:3] if body else []
    return any(n.kind() == "global_statement" and name in WORD.findall(n.text()) for n in first)


def _owner(around: list[SgNode]) -> SgNode:
    return next((node for node in around if _opens_a_scope(node)), around[-1])


def _opens_a_scope(node: SgNode) -> bool:
    return bool(_FUNCTION.search(node.kind())) or node.kind() == "class_definition"


def _is_member(node: SgNode, parent: SgNode) -> bool:
    """Or the label of an argument, or a tag. None of those is looked up in a scope."""
    if (sign := node.prev()) and sign.text() in _MEMBER_SIGNS:
        return True
    is_label = _LABELLED.search(parent.kind()) and _is_field(parent, node, "name", "key", "label")
    return bool(is_label and not (parent.kind().startswith("jsx") and node.text()[0].isupper()))


def _is_annotation(node: SgNode) -> bool:
    return any(outer.kind() == "type" for outer in node.ancestors())


def _is_declared(node: SgNode, parent: SgNode, source: Source) -> bool:
    while _GROUP.search(parent.kind()) and (outer := parent.parent()):
        if parent.kind() not in ("expression_list", "tuple"):
            is_source = parent.kind() == "as_pattern" and not node.prev()
            return not (is_source or _is_field(parent, node, "right", "type"))
        node, parent = parent, outer
    kind = parent.kind()
    if _is_field(parent, node, "value", "right", "type", "body"):
        return kind == "match_arm" and _is_field(parent, node, "pattern")
    if _BARE_DECLARING.search(kind) or kind == "global_statement":
        return True
    if "assignment" in kind and source.language not in ("python", "php", "lua"):
        return False
    fields = ("name", "left", "pattern", "parameter", "declarator")
    is_named = _is_field(parent, node, *fields) or (kind.endswith("_spec") and bool(node.prev()))
    return is_named and bool(_DECLARING.search(kind)) and not kind.startswith("augmented")


def _is_imported_as(node: SgNode, parent: SgNode, statement: SgNode) -> bool:
    """`import a.b` binds `a`, and `from a import b as c` binds `c`."""
    if parent.kind() == "dotted_name":
        if node.prev() or _is_field(statement, parent, "module_name"):
            return False
        node, parent = parent, parent.parent() or statement
    is_renamed = parent.field("alias") and not _is_field(parent, node, "alias")
    return not is_renamed and parent.kind() != "relative_import"


def _imported(source: Source) -> set[str]:
    """Every word of the imports. `*` stands for one that brings names that it does not show."""
    return {w for text in _imports(source.root) for w in re.findall(r"\w+|\*", text)}


def _imports(root: SgNode) -> Iterator[str]:
    for node in root.named_children():
        if is_import(node.kind()) or node.kind() in ("import_list", "import_or_export"):
            yield node.text()
        elif node.text().startswith("#[macro_use]"):
            yield "*"


def _is_field(parent: SgNode, node: SgNode, *fields: str) -> bool:
    return any((found := parent.field(f)) and span(found) == span(node) for f in fields)
