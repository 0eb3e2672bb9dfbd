"""Adding the imports that a fix needs."""

import re
from collections import Counter
from collections.abc import Iterable

from ast_grep_py import SgNode

from rulewheel.syntax.kinds import is_comment, is_import, is_string
from rulewheel.syntax.source import Source, span
from rulewheel.text.fixed_pattern import fixed

_NAMED_IMPORT = fixed(
    r"(?P<head>from \S+ import |import \{ ?)(?P<names>\w[\w, ]*(?<=\w))(?P<tail>( ?\} from \S+)?)"
)
_NAME = fixed(r"[\w$]+")
_REQUIRE = fixed(r"(?:const|let|var) (?P<names>[\w${}, ]+) = require\([^()]+\);?")


def is_importing(node: SgNode) -> bool:
    """An import, or CommonJS's way of writing one."""
    kind = node.kind()
    return is_import(kind) or (
        kind.endswith("_declaration") and bool(_REQUIRE.fullmatch(node.text()))
    )


def with_imports(source: Source, statements: Iterable[str]) -> Source:
    for statement in dict.fromkeys(statements):
        top = source.root.named_children()
        if (required := _REQUIRE.fullmatch(statement)) and _declares(top, required["names"]):
            continue
        if not any(is_importing(node) and _provides(node.text(), statement) for node in top):
            source = _extended(source, statement, top) or _inserted(source, statement, top)
    return source


def _declares(top: list[SgNode], names: str) -> bool:
    """To declare a name twice is an error, wherever the first came from."""
    parts = [part for node in top for part in (node, *node.named_children())]
    targets = [p if p.kind() == "import_clause" else p.field("name") for p in parts]
    declared = {name for target in targets if target for name in _NAME.findall(target.text())}
    return not declared.isdisjoint(_NAME.findall(names))


def _provides(present: str, wanted: str) -> bool:
    have, need = (re.findall(r"[\w./@-]+", text) for text in (present, wanted))
    # By count, as `from datetime import UTC` does not provide `from datetime import datetime`.
    is_within = Counter(need) <= Counter(have)
    return have[:1] == need[:1] and is_within and ("as" in have) == ("as" in need)


def _extended(source: Source, statement: str, top: list[SgNode]) -> Source | None:
    """Add the name to a one-line import from the same module, if there is one."""
    wanted = _NAMED_IMPORT.fullmatch(statement)
    for node in top if wanted else ():
        present = _NAMED_IMPORT.fullmatch(node.text()) if is_importing(node) else None
        if wanted and present and _module(present) == _module(wanted):
            end = span(node)[0] + present.end("names")
            return source.edited(end, end, f", {wanted['names']}")
    return None


def _module(found: re.Match[str]) -> list[str]:
    return re.findall(r"[\w./@-]+", found["head"] + found["tail"])


def _inserted(source: Source, statement: str, top: list[SgNode]) -> Source:
    """After the imports at the top, or else after the header: comments, docstring, package."""
    header = []
    for node in top:
        if not (is_importing(node) or _is_header(node)):
            break
        header.append(node)
    anchors = [n for n in header if is_importing(n)] or [
        n for n in header if not is_comment(n.kind()) or n.text().startswith("#!")
    ]
    newline = "\r\n" if "\r\n" in source.text else "\n"
    if not anchors:
        return source.edited(0, 0, statement + newline)
    line_end = fixed(r"\r?\n|\Z").search(source.text, span(anchors[-1])[1])
    assert line_end is not None
    return source.edited(line_end.start(), line_end.start(), newline + statement)


def _is_header(node: SgNode) -> bool:
    kind, inner = node.kind(), node.named_children()
    docstring = kind == "expression_statement" and len(inner) == 1 and is_string(inner[0].kind())
    return docstring or is_comment(kind) or kind.startswith(("package", "hash_bang", "inner_attr"))
