"""JavaScript's rules that a fix can break unseen, since its grammar does not enforce them."""

import re

from ast_grep_py import SgNode

from rulewheel.syntax.source import span

_DECLARATIONS = ("variable_declaration", "lexical_declaration")
_SCOPES = ("statement_block", "program", "for_statement")
_DECLARING = re.compile(r"declarator$|declaration$|parameters?$|pattern$|^(catch_clause|for_in_)")


def opens_a_block(node: SgNode, replacement: str, captures: list[tuple[int, int]]) -> bool:
    """An object that lands straight after an arrow would be read as the function's body."""
    landed = (replacement[s:e] for s, e in captures if replacement[:s].rstrip().endswith("=>"))
    opening = [text for text in landed if text.startswith("{")]
    body = node.field("body") if opening else None
    return any(body is None or text != body.text() for text in opening)


def breaks_a_declaration(node: SgNode, replacement: str) -> bool:
    """Whether `let` or `const` in this declaration's place would be an error."""
    keyword = re.match(r"(let|const)\s", replacement)
    if keyword is None or node.kind() not in _DECLARATIONS:
        return False
    declarators = [part for part in node.children() if part.kind() == "variable_declarator"]
    if keyword[1] == "const" and not all(part.field("value") for part in declarators):
        return True
    if not node.text().startswith("var"):
        return False
    block = node.parent()
    if block is None or block.kind() not in _SCOPES:
        return True
    targets = (target for part in declarators if (target := part.field("name")))
    names = (leaf for target in targets for leaf in target.find_all(regex=r"^[\w$]+$"))
    return any(_needs_hoisting(name, block) for name in names)


def _needs_hoisting(name: SgNode, block: SgNode) -> bool:
    """It is declared twice, or mentioned earlier or outside its block, as only `var` allows."""
    around = name.ancestors()
    function = next((n for n in around if re.search("function|^method_", n.kind())), around[-1])
    start, end = span(name)[0], span(block)[1]
    for mention in function.find_all(kind="identifier", regex=f"^{re.escape(name.text())}$"):
        at, holder = span(mention)[0], mention.parent()
        if at != start and (not start < at < end or (holder and _declares(holder, mention))):
            return True
    return False


def _declares(holder: SgNode, mention: SgNode) -> bool:
    value = holder.field("value") or holder.field("right")
    return bool(_DECLARING.search(holder.kind())) and not (value and span(value) == span(mention))
