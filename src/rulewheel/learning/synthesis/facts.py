"""What can be said about a match, in terms that ast-grep can check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ast_grep_py import SgNode

from rulewheel.checks.kinds import SyntaxRule
from rulewheel.learning.synthesis.structure import escaped, not_comment, nth
from rulewheel.syntax.kinds import is_block, is_comment, is_string

_DEEPEST = 3


class Fact(NamedTuple):
    relation: str
    terms: tuple[str, ...] = ()


class Condition(NamedTuple):
    """A match must have one of these facts, or must have none. They are all of one sort."""

    facts: tuple[Fact, ...]
    wanted: bool


def facts_of(node: SgNode, holes: Sequence[str], words: Sequence[str]) -> set[Fact]:
    """`words` are the lesson's own: no other text is looked at."""
    facts = set(_below(node, ()))
    ancestors = [outer.kind() for outer in node.ancestors()[:-1] if not is_block(outer.kind())]
    facts.update(Fact("inside", (kind,)) for kind in ancestors)
    if (parent := node.parent()) and not is_block(parent.kind()):
        facts.add(Fact("parent", (parent.kind(),)))
    earlier, later = (_code(siblings)[:1] for siblings in (node.prev_all(), node.next_all()))
    if not later and parent and is_block(parent.kind()):
        facts.add(Fact("last"))
    if (token := node.prev()) and not token.is_named() and token.text()[-1:].isalpha():
        facts.add(Fact("after keyword", (token.text().split()[-1],)))
    for sibling in earlier:
        if is_block(sibling.kind()) and (last := _code(sibling.children())[-1:]):
            facts.add(Fact("after ending", (sibling.kind(), last[0].kind())))
    for name in holes:
        if held := node.get_match(name):
            facts.add(Fact("hole", (name, held.kind())))
            if held.is_leaf() and not is_string(held.kind()):
                facts.add(Fact("hole says", (name, held.text())))
    for word in words:
        if re.search(_regex(word), node.text()):
            facts.add(Fact("says", (word,)))
        if later and re.search(_regex(word), later[0].text()):
            facts.add(Fact("next says", (word,)))
    return facts


def _code(nodes: list[SgNode]) -> list[SgNode]:
    return [node for node in nodes if node.is_named() and not is_comment(node.kind())]


def _below(node: SgNode, path: tuple[str, ...]) -> Iterator[Fact]:
    children = [] if is_string(node.kind()) else _code(node.children())
    if is_block(node.kind()) and len(children) > 1:
        yield Fact("several", path)
    for child in children:
        yield Fact("has", (*path, child.kind()))
        if len(path) + 1 < _DEEPEST:
            yield from _below(child, (*path, child.kind()))


def _regex(word: str) -> str:
    edges = (r"\b" if re.match(r"\w", end) else "" for end in (word[0], word[-1]))
    return escaped(word).join(edges)


def constrained(rule: SyntaxRule, condition: Condition) -> SyntaxRule:
    relation, terms = condition.facts[0]
    clauses = [_clause(fact, rule.language) for fact in condition.facts]
    clause = clauses[0] if len(clauses) == 1 else {"any": clauses}
    clause = clause if condition.wanted else {"not": clause}
    if relation.startswith("hole"):
        earlier = rule.constraints.get(terms[0])
        both = {"all": [earlier, clause]} if earlier else clause
        return replace(rule, constraints=rule.constraints | {terms[0]: both})
    return replace(rule, rule=rule.rule | {"all": [*rule.rule.get("all", []), clause]})


def _clause(fact: Fact, language: str) -> dict[str, Any]:
    relation, terms = fact
    is_code = {"pattern": "$_"} | not_comment(language)
    last = nth(1, language, reverse=True)
    match relation:
        case "inside":
            return {"inside": {"kind": terms[0], "stopBy": "end"}}
        case "parent":
            return {"inside": {"kind": terms[0]}}
        case "last":
            return last
        case "after ending":
            block = {"kind": terms[0], "has": {"kind": terms[1]} | last}
            return {"follows": block | {"stopBy": is_code}}
        case "hole":
            return {"kind": terms[1]}
        case "hole says":
            return {"regex": f"^{escaped(terms[1])}$"}
        case "after keyword":
            return {"follows": {"regex": rf"^(\w+ )?{terms[0]}$"}}
        case "says":
            return {"regex": _regex(terms[0])}
        case "next says":
            return {"precedes": {"regex": _regex(terms[0]), "stopBy": is_code}}
    clause = {"has": nth(2, language)} if relation == "several" else {}
    for kind in reversed(terms):
        clause = {"has": {"kind": kind} | clause}
    return clause


def describe(condition: Condition) -> str | None:
    """In words, for the conditions that a reader of the rule needs to know."""
    relation, wanted = condition.facts[0].relation, condition.wanted
    terms = [fact.terms[-1] for fact in condition.facts if fact.terms]
    kinds = " or ".join(map(_with_article, terms))
    if terms == ["expression_statement"] and relation == "parent":
        return "as a statement of its own" if wanted else None
    if relation in ("inside", "parent"):
        return f"{'inside' if wanted else 'outside'} {kinds}"
    if relation == "after ending" and wanted:
        return f"after a block that ends in {kinds}"
    if relation == "after keyword" and wanted:
        return "after " + " or ".join(f"`{term}`" for term in terms)
    return "at the end of a block" if relation == "last" and wanted else None


def _with_article(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind.replace('_', ' ')}"
