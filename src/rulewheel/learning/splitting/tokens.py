"""The tokens of code and text, each with its role and how much it says about a lesson."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from rulewheel.syntax.kinds import is_constant, is_number
from rulewheel.syntax.tree import Node


class WordRole(StrEnum):
    NAME = "name"
    KEYWORD = "keyword"
    OPERATOR = "operator"
    NUMBER = "number"
    VARIABLE = "variable"
    TEXT = "text"
    PUNCTUATION = "punctuation"
    KIND = "kind"


WEIGHTS = {
    WordRole.NAME: 1.0,
    WordRole.KEYWORD: 0.8,
    WordRole.OPERATOR: 0.7,
    WordRole.NUMBER: 0.5,
    WordRole.KIND: 0.5,
    WordRole.VARIABLE: 0.4,
    WordRole.TEXT: 0.4,
    WordRole.PUNCTUATION: 0.15,
}
SELVES = frozenset({"self", "this", "cls"})
_TEXT_TOKEN = re.compile(r"[%\\]\w|\w+|[^\w\s]")
_STRING_PREFIX = re.compile(r"([A-Za-z$@]{0,2})(['\"`])")


class Token(NamedTuple):
    text: str
    role: WordRole
    weight: float


def token(text: str, role: WordRole, factor: float = 1.0) -> Token:
    return Token(text, role, WEIGHTS[role] * factor)


def text_tokens(text: str, factor: float = 1.0) -> Iterator[Token]:
    for piece in _TEXT_TOKEN.findall(text):
        if piece[-1].isalnum() or piece[-1] == "_":
            yield token(piece, WordRole.TEXT, factor)
        else:
            yield token(piece, WordRole.PUNCTUATION, factor)


def leaf_tokens(leaf: Node, factor: float) -> Iterator[Token]:
    if not leaf.is_string:
        yield token(leaf.text, role_of(leaf), factor)
        return
    prefix = prefix_of(leaf) or ""
    if prefix:
        yield token(prefix, WordRole.KEYWORD, factor)
    yield from text_tokens(re.sub("['\"`]", " ", leaf.text[len(prefix) :]), factor)


def prefix_of(leaf: Node) -> str | None:
    """How a string opens, unless with a plain quote: `f"`, `r"` or a backtick."""
    opening = _STRING_PREFIX.match(leaf.text) if leaf.is_string else None
    return opening[0].replace("'", '"') if opening and (opening[1] or opening[2] == "`") else None


def role_of(leaf: Node) -> WordRole:
    if leaf.is_string:
        return WordRole.TEXT
    if leaf.named and is_number(leaf.kind):
        return WordRole.NUMBER
    if leaf.named and not is_constant(leaf.kind):
        return WordRole.VARIABLE if _is_variable(leaf) else WordRole.NAME
    if leaf.text[0].isalpha():
        return WordRole.KEYWORD
    return WordRole.PUNCTUATION if leaf.text in set("()[]{},;.:=") else WordRole.OPERATOR


def _is_variable(leaf: Node) -> bool:
    """A name that the code's author chose, as far as syntax can tell."""
    if not leaf.kind.endswith("identifier") or leaf.kind.startswith(("type", "package")):
        return leaf.kind in SELVES
    if leaf.is_callee or leaf.is_member or leaf.is_label or leaf.enclosing_import:
        return False
    return not leaf.text[0].isupper()
