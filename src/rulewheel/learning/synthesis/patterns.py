"""From templates to an ast-grep rule that matches their sites."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulewheel.checks.code.condition_clauses import Rule, escaped
from rulewheel.checks.code.soundness import SURROUNDINGS
from rulewheel.checks.code.syntax_rule import SyntaxRule, matching_nodes
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.structure import by_structure, outline
from rulewheel.learning.synthesis.templates import (
    Branch,
    Hole,
    Spelled,
    Template,
    has_block,
    holes_of,
    is_list,
    is_parenthesized,
    metavariable,
    render,
)
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.node_sorts import of_sort, sort_of
from rulewheel.syntax.source import Source, span
from rulewheel.syntax.tree import Node


def anchor_of(site: Site) -> int:
    """Which of a run of statements is flagged: a repeat, one that outlives the edit, the first."""
    if len({node.kind for node in site.nodes}) == 1 and len(site.replacement or ()) == 1:
        return len(site.nodes) - 1
    surviving = {node.kind for node in site.replacement or ()} - {"expression_statement"}
    return next((i for i, node in enumerate(site.nodes) if node.kind in surviving), 0)


def syntax_rules(
    forms: Sequence[Sequence[Template]], sites: Sequence[Site]
) -> tuple[SyntaxRule, ...]:
    """One rule for each form, spelled alike, that together match every site. Or none."""
    language = sites[0].case.before.language
    assert language is not None
    columns = []
    for index, templates in enumerate(zip(*forms, strict=True)):
        nodes = [site.nodes[index] for site in sites]
        options = zip(*(_spellings(template, nodes[0]) for template in templates), strict=False)
        own = _constraints(templates[:1], language)
        fitting = (
            o for o in options if _matches_all(SyntaxRule(language, {"any": list(o)}, own), nodes)
        )
        if (option := next(fitting, None)) is None:
            return ()
        columns.append(option)
    anchor = anchor_of(sites[0])
    kinds = _constraints(forms[0], language)
    return tuple(
        SyntaxRule(
            language,
            run[anchor]
            | _chain("follows", run[:anchor][::-1])
            | _chain("precedes", run[anchor + 1 :]),
            kinds,
        )
        for run in map(list, zip(*columns, strict=True))
    )


def _constraints(templates: Sequence[Template], language: str) -> Rule:
    return {h.name: _constraint(h, language) for t in templates for h in holes_of(t) if h.kind}


def _constraint(hole: Hole, language: str) -> Rule:
    if hole.string is not None:
        return {"kind": hole.kind, "regex": f"^{escaped(hole.string)}$"}
    regex = r"^.[A-Za-z_]\w*.$" if hole.is_name else hole.opening and f"^{escaped(hole.opening)}"
    return of_sort(sort_of(str(hole.kind)), language) | ({"regex": regex} if regex else {})


def _chain(relation: str, rules: list[Rule]) -> Rule:
    return {relation: rules[0] | _chain(relation, rules[1:])} if rules else {}


def _matches_all(rule: SyntaxRule, nodes: Sequence[Node]) -> bool:
    try:
        return all(
            any(
                found.kind() == node.kind and span(found) == (node.start, node.end)
                for found in matching_nodes(rule, node.source)
            )
            for node in nodes
        )
    except RuntimeError:  # ast-grep cannot read this spelling
        return False


def _spellings(template: Template, node: Node) -> Iterator[Rule]:
    """Ways to say the same thing to ast-grep, the plainest first."""
    if isinstance(template, Hole):
        yield {"pattern": metavariable(template), "kind": node.kind}
        return
    text = render(template)
    # Without its semicolon, a pattern also fits code that is written with none.
    bare = text.removesuffix(";")
    patterns: list[Any] = [bare, text]
    for surrounding in (*SURROUNDINGS, *_own_surroundings(node)):
        for code in dict.fromkeys((bare, text)):
            context = surrounding.format(code)
            if not Source(context.replace("$", "_"), node.source.language).syntax_errors:
                patterns.append({"context": context, "selector": node.kind})
    # A pattern also matches a statement that goes on, with an `else`, a line or a value.
    keyword = isinstance(template, Branch) and not any(child.named for child in node.children)
    closed = {"all": [outline(template)]} if keyword or has_block(template) else {}
    for pattern in patterns:
        yield {"pattern": pattern} | closed
    yield by_structure(template)


def _own_surroundings(node: Node) -> Iterator[str]:
    """The node's ancestors, emptied of all else, as format strings."""
    mark = "\0"
    template: Template = Spelled(node, mark)
    for inner in list(node.lineage())[:6]:
        outer = inner.parent
        if outer is None or is_list(outer):
            parts: tuple[Template, ...] = (template,)
        else:
            parts = tuple(template if n is inner else _emptied(n) for n in outer.children)
        if outer is not None:
            template = Branch(outer, parts)
            yield render(template).replace("{", "{{").replace("}", "}}").replace(mark, "{}")


def _emptied(node: Node) -> Template:
    if is_list(node):
        suite = is_block(node.kind) and not node.is_bracketed
        return Branch(node, (Spelled(node, "_"),) * (suite or is_parenthesized(node)))
    if node.kind.endswith("_clause"):
        return Spelled(node, "")
    return Spelled(node, "_" if node.named else node.text)
