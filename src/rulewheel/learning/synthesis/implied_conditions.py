"""Conditions that follow from the edits themselves, whatever accepted code looks like."""

from collections.abc import Iterator, Sequence

from rulewheel.checks.code.conditions import Condition, Fact
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.templates import Template, holes_of

_IMMUTABLE = frozenset({"const", "final"})


def implied_conditions(templates: Sequence[Template], sites: Sequence[Site]) -> list[Condition]:
    if len(templates) > 1:
        return []
    conditions = list(_on_items(templates[0], sites))
    if all(map(_makes_constant, sites)):
        conditions.append(Condition((Fact("reassigned"),), False))
    return conditions


def _on_items(template: Template, sites: Sequence[Site]) -> Iterator[Condition]:
    """If the edit took apart every item of a list, and all were of one kind, it is about those."""
    for hole in holes_of(template):
        items = [(n, site) for run, site in zip(hole.runs, sites, strict=True) for n in run]
        rewritten = all(n in site.touched and n.children and site.replacement for n, site in items)
        if hole.many and all(hole.runs) and rewritten and len({n.kind for n, _ in items}) == 1:
            item, top = items[0][0], sites[0].nodes[0]
            path = [node.kind for node in item.lineage() if node.depth > top.depth]
            yield Condition((Fact("has", tuple(path[::-1])),), True)


def _makes_constant(site: Site) -> bool:
    """That would break a variable that is assigned again."""
    declares = any(child.kind == "variable_declarator" for child in site.nodes[0].children)
    return declares and any(node.text in _IMMUTABLE for node in site.delta.added)
