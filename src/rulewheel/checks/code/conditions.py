"""What can be said about a match, in terms that ast-grep can check."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ast_grep_py import SgNode

from rulewheel.checks.code.condition_clauses import GIVES_A_VALUE, clause_for, word_regex
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.syntax.kinds import is_block, is_comment, is_string
from rulewheel.syntax.node_sorts import is_a, sort_of

_DEEPEST = 3
_JUMP = re.compile("(return|raise|throw|break|continue)_statement")
# Code that holds one of these cannot be moved or rewrapped as freely as other code.
_BINDING_WORDS = re.compile(r"\b(break|continue|yield|await|this|arguments)\b", re.ASCII)


class Fact(NamedTuple):
    relation: str
    terms: tuple[str, ...] = ()


class Condition(NamedTuple):
    """A match must have one of these facts, or must have none. They are all of one sort."""

    facts: tuple[Fact, ...]
    wanted: bool


def facts_of(node: SgNode, holes: Sequence[str], words: Sequence[str]) -> set[Fact]:
    """`words` are the lesson's own: no other text is looked at."""
    facts = {*_below(node, ()), *_around(node), *_beside(node), *_worded(node, words)}
    for name in holes:
        if held := node.get_match(name):
            facts.update(_held(name, held))
    return facts


def _around(node: SgNode) -> Iterator[Fact]:
    ancestors = node.ancestors()
    kinds = [sort_of(outer.kind()) for outer in ancestors]
    yield from (Fact("inside", (kind,)) for kind in kinds[:-1] if not is_block(kind))
    function = next((outer for outer in ancestors if is_a(outer.kind(), "function")), None)
    if function and node.kind() == "return_statement" and re.search(GIVES_A_VALUE, function.text()):
        yield Fact("function gives a value")
    if kinds and not is_block(kinds[0]):
        yield Fact("parent", (kinds[0],))
        if kinds[0] == "loop":
            yield from (
                Fact("parent uses", (w,)) for w in _BINDING_WORDS.findall(ancestors[0].text())
            )
    elif len(kinds) > 1:
        yield Fact("in body of", (kinds[0], kinds[1]))


def _beside(node: SgNode) -> Iterator[Fact]:
    earlier, later = _neighbour(node, SgNode.prev), _neighbour(node, SgNode.next)
    if (parent := node.parent()) and is_block(parent.kind()):
        yield Fact("after", (earlier.kind(),)) if earlier else Fact("first")
        yield from [Fact("last")] * (later is None)
    if (token := node.prev()) and not token.is_named() and token.text()[-1:].isalpha():
        yield Fact("after keyword", (token.text().split()[-1],))
    if earlier and parent and not is_block(parent.kind()) and (jump := _last_jump(earlier)):
        yield Fact("after ending", (jump,))


def _last_jump(node: SgNode) -> str | None:
    """The `return` or the like that ends a branch: a statement, a block, or a clause with one."""
    for inner in [node, *_code(node.children())[-1:]]:
        if is_a(inner.kind(), "block"):
            node = (_code(inner.children()) or [inner])[-1]
            break
    return node.kind() if _JUMP.fullmatch(node.kind()) else None


def _worded(node: SgNode, words: Sequence[str]) -> Iterator[Fact]:
    text, later = node.text(), _neighbour(node, SgNode.next)
    yield from [Fact("one line")] * ("\n" not in text)
    yield from (Fact("uses", (word,)) for word in _BINDING_WORDS.findall(text))
    for word in words:
        if is_string(node.kind()) and word[-1] == '"':  # a prefix, such as `u"`
            yield from [Fact("opens", (word,))] * text.replace("'", '"').startswith(word)
        elif re.search(word_regex(word), text):
            yield Fact("says", (word,))
        if later and re.search(word_regex(word), later.text()):
            yield Fact("next says", (word,))


def _held(name: str, held: SgNode) -> Iterator[Fact]:
    kind = held.kind()
    yield Fact("hole", (name, sort_of(kind)))
    if is_a(kind, "literal"):
        yield Fact("hole literal", (name,))
    if held.is_leaf() and not is_string(kind):
        yield Fact("hole says", (name, held.text()))
    called = _code(held.children()) if "call" in kind else []
    if len(called) == 2 and (callee := re.search(r"(?:^|[.:])(\w+)$", called[0].text())):
        yield Fact("hole calls", (name, kind, callee[1]))


def _neighbour(node: SgNode, step: Callable[[SgNode], SgNode | None]) -> SgNode | None:
    other = step(node)
    while other and not _code([other]):
        other = step(other)
    return other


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


def constrained(rule: SyntaxRule, condition: Condition) -> SyntaxRule:
    relation, terms = condition.facts[0]
    clauses = [clause_for(*fact, rule.language) for fact in condition.facts]
    clause = clauses[0] if len(clauses) == 1 else {"any": clauses}
    clause = clause if condition.wanted else {"not": clause}
    if relation.startswith("hole"):
        earlier = rule.constraints.get(terms[0])
        both = {"all": [earlier, clause]} if earlier else clause
        return replace(rule, constraints=rule.constraints | {terms[0]: both})
    return replace(rule, rule=rule.rule | {"all": [*rule.rule.get("all", []), clause]})


def describe(condition: Condition) -> str | None:
    """In words, for the conditions that a reader of the rule needs to know."""
    relation, wanted = condition.facts[0].relation, condition.wanted
    terms = [fact.terms[-1] for fact in condition.facts if fact.terms]
    kinds = " or ".join(map(with_article, terms))
    if terms == ["expression_statement"] and relation == "parent":
        return "as a statement of its own" if wanted else None
    if relation in ("inside", "parent"):
        return f"{'inside' if wanted else 'outside'} {kinds}"
    if relation == "in body of" and wanted:
        return f"in the body of {kinds}"
    if relation == "function gives a value":
        return f"in a function that returns {'a value elsewhere' if wanted else 'no value'}"
    if relation == "reassigned":
        return "where it is never assigned again"
    if relation == "one line" and wanted:
        return "on one line"
    if relation in ("uses", "parent uses") and not wanted:
        return f"where there is no `{terms[0]}`"
    if relation == "after ending" and wanted:
        return f"after a block that ends in {kinds}"
    if relation == "after keyword" and wanted:
        return "after " + " or ".join(f"`{term}`" for term in terms)
    return "at the end of a block" if relation == "last" and wanted else None


def with_article(kind: str) -> str:
    words = re.sub("s$", " list", kind) if kind in ("arguments", "parameters") else kind
    return f"{'an' if kind[0] in 'aeio' else 'a'} {words.replace('_', ' ')}"
