"""Templates as ast-grep's kinds and positions, for what a pattern cannot say."""

from rulewheel.checks.code.condition_clauses import Rule, escaped, nth
from rulewheel.learning.synthesis.templates import (
    Branch,
    Hole,
    Spelled,
    Template,
    has_block,
    is_clause,
    items_of,
    pieces,
)
from rulewheel.syntax.kinds import is_block


def by_structure(template: Template, open_ended: bool = False) -> Rule:
    """With `open_ended`, any clauses may follow where the edit left the clauses alone."""
    if isinstance(template, Hole):
        return {"pattern": f"${template.name}"}
    if isinstance(template, Spelled):
        kind = {"kind": template.node.kind} if template.node.named else {}
        return kind | {"regex": f"^{escaped(template.text)}$"}
    conditions, position, counted = [], 0, True
    for part in template.parts:
        if _is_many(part) or (open_ended and _is_spare_clause(part)):
            counted = False
        elif isinstance(part, Hole) or part.node.named:
            position += 1
            place = nth(position, template.node.source.language) if counted else {}
            conditions.append({"has": by_structure(part, open_ended) | place})
        elif part.node.text not in "()[]{},;:":
            conditions.append({"has": by_structure(part)})
    conditions += [_at_most(position, template)] * counted
    return _of_kind(template, conditions)


def outline(template: Template) -> Rule:
    """How many parts each compound statement and each block has."""
    assert isinstance(template, Branch)
    named = [part for part in template.parts if isinstance(part, Hole) or part.node.named]
    inner = [outline(part) for part in named if has_block(part)]
    conditions = [{"has": rule} for rule in inner if len(rule) > 1]
    if not any(map(_is_many, named)) and not is_clause(template.node):
        conditions.append(_at_most(len(named), template))
    return _of_kind(template, conditions)


def has_spare_clause(template: Template) -> bool:
    return any(map(_is_spare_clause, pieces(template)))


def _of_kind(branch: Branch, conditions: list[Rule]) -> Rule:
    node = branch.node
    items = items_of(node) if is_block(node.kind) else []
    if conditions and items and (holder := items[0].parent) and holder is not node:
        conditions = [{"has": {"kind": holder.kind, "all": conditions}}]
    return {"kind": node.kind, "all": conditions} if conditions else {"kind": node.kind}


def _at_most(count: int, branch: Branch) -> Rule:
    return {"not": {"has": nth(count + 1, branch.node.source.language)}}


def _is_many(part: Template) -> bool:
    return isinstance(part, Hole) and part.many


def _is_spare_clause(part: Template) -> bool:
    return isinstance(part, Branch) and not part.touched and is_clause(part.node)
